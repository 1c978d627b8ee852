from facts import Facts
from following import Following
from history import position_text
from tests.fakes import PodTest


class FollowingTest(PodTest):
    def test_an_archive(self) -> None:
        for reason, replayed, archived, wanted in (
            ("it has all", 160, 160, "True Replaying under 1 MB"),
            ("an earlier stream brought part of the next segment", 170, 160, "True Replaying"),
            ("it is stuck", 160, 320, "False NotFollowing replay stands still"),
            ("the other cluster went back in time", 320, 160, "False NotFollowing the archive ends before"),
        ):
            self.outputs = {
                "pg_last_wal_replay_lsn": position_text(replayed << 20),
                "source-end": str(archived << 20),
                "wal_segment_size": str(16 << 20),
            }
            following = Following(Facts())
            for _ in range(2):
                following.update({"role": "standby_leader"}, 30)
                self.clock += 31
            self.assertRegex(" ".join(following.facts.conditions["Following"].values()), f"^{wanted}", reason)
