import losses
import member
import patroni
from facts import Facts
from tests.fakes import PodTest

ALONE: patroni.Status = {"database_system_identifier": "7", "timeline": 2, "xlog": {"location": 0x500}}
REPLICA: patroni.Status = {"database_system_identifier": "7", "timeline": 3}


class LossesTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        (member.DATA / "postgresql.conf").write_text("port = '5432'\n")

    def lost(self, *as_primary: patroni.Status, fork: str = "2\t0/400", replica: patroni.Status = REPLICA) -> str:
        (member.DATA / "pg_wal").mkdir(exist_ok=True)
        (member.DATA / "pg_wal/00000003.history").write_text(f"1\t0/100\tx\n{fork}\tx\n")
        for now in as_primary:
            losses.Losses(Facts()).as_primary(now, commits_wait=True)
        facts = Facts()
        losses.Losses(facts).as_replica(replica)
        return facts.lost

    def test_wal_beyond_the_fork_is_reported_once(self) -> None:
        self.assertIn("at least 256 bytes", self.lost(ALONE))
        self.assertEqual(self.lost(), "")

    def test_so_is_a_whole_timeline_that_the_successor_never_had(self) -> None:
        self.assertIn("at least 1024 bytes", self.lost(ALONE, fork=""))

    def test_a_switchover_loses_nothing(self) -> None:
        self.assertEqual(self.lost(ALONE, fork="2\t0/500"), "")

    def test_what_waited_for_a_standby_was_never_acknowledged(self) -> None:
        (member.DATA / "postgresql.conf").write_text("port = '5432'\nsynchronous_standby_names = 'shop-0'\n")
        self.assertEqual(self.lost(ALONE), "")

    def test_a_member_that_has_yet_to_reach_the_new_timeline_waits(self) -> None:
        self.assertEqual(self.lost(ALONE, replica={**REPLICA, "timeline": 2}), "")
        self.assertIn("256", self.lost())

    def test_another_database_is_no_successor(self) -> None:
        self.assertEqual(self.lost(ALONE, replica={**REPLICA, "database_system_identifier": "8"}), "")
        self.assertFalse(losses.REACHED.exists())
