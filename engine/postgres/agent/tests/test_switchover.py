import member
import switchover
from program import Failure
from tests.fakes import Exit, PodTest, Reply

HAND_OVER, SET_COUNT = "shop-1 POST /switchover", "shop-1 PATCH /config"


def led_by(name: str) -> Reply:
    return Reply({"members": [{"name": name, "role": "leader"}]})


def sending(state: str) -> Reply:
    return Reply({"replication": [{"application_name": "shop-1", "state": state}]})


class SwitchoverTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.set_env(PODWRIGHT_CANDIDATES="shop-1", PODWRIGHT_FROM="shop-0")
        self.serve("shop-1 GET /cluster", led_by("shop-0"))
        self.serve("shop-0 GET /patroni", sending("streaming"))
        self.serve("shop-1 GET /replica?lag=16MB", Reply())
        self.serve("shop-1 GET /config", Reply({}))
        self.serve("shop-1 GET /patroni", Reply({}))
        self.serve(HAND_OVER, Reply("done"))
        self.serve(SET_COUNT, Reply({}))

    def test_it_ends_once_the_candidate_has_been_promoted(self) -> None:
        self.serve("shop-1 GET /cluster", led_by("shop-0"), led_by("shop-1"))
        self.serve("shop-1 GET /patroni", *[Reply({"role": "replica"})] * 5, Reply({"role": "primary"}))
        switchover.switch_over()
        self.assertEqual(self.sent(HAND_OVER), [{"leader": "shop-0", "candidate": "shop-1"}])
        self.assertEqual(len(self.sent("shop-1 GET /patroni")), 6)

    def test_a_candidate_that_lacks_a_slot_gets_nothing(self) -> None:
        senders = [{"application_name": "shop-1", "state": "streaming"}]
        self.serve("shop-0 GET /patroni", Reply({"replication": senders, "tags": {"slots": "a b"}}))
        self.serve("shop-1 GET /patroni", Reply({"tags": {"slots": "a"}}))
        with self.assertRaisesRegex(Failure, "has its declared slots"):
            switchover.switch_over()
        self.assertEqual(self.writes(), [])

    def test_a_candidate_that_may_lack_wal_gets_nothing(self) -> None:
        self.serve("shop-0 GET /patroni", sending("catchup"), Reply({}), TimeoutError(), sending("streaming"))
        self.serve("shop-1 GET /replica?lag=16MB", Reply(), Reply(), Reply(), Reply(status=503))
        with self.assertRaisesRegex(Failure, "from shop-0 did not finish: no candidate streams from shop-0"):
            switchover.switch_over()
        self.assertEqual(self.writes(), [])

    def test_the_number_of_standbys_is_set_back_after_a_failure(self) -> None:
        widened = {"synchronous_mode": True, "synchronous_node_count": switchover.EVERYONE}
        self.serve("shop-1 GET /config", Reply({"synchronous_mode": True}), Reply(widened))
        with self.assertRaisesRegex(Failure, "no candidate has become a synchronous standby"):
            switchover.switch_over()
        counts = self.sent(SET_COUNT)
        self.assertEqual((counts[0], counts[-1]), ({"synchronous_node_count": 10000}, {"synchronous_node_count": 1}))
        self.assertEqual(self.sent(HAND_OVER), [])

    def test_a_primary_that_admits_nobody_still_hands_over_behind_a_pool(self) -> None:
        (member.FILES / "pool.ini").touch()
        self.outputs["psql"] = Exit("authentication failed")
        self.serve("shop-0 POST /switchover", Reply(status=401))
        with self.assertRaisesRegex(Failure, "^done$"):
            switchover.step(["shop-1"])
        self.assertEqual(self.writes(), ["shop-0 POST /switchover", HAND_OVER])
