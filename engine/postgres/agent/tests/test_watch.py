import member
import watch
from tests.fakes import SHARED, STATE, STORE, PodTest, Reply, state


class WatchTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        senders = [{"application_name": "shop-0", "state": "streaming"}]
        self.serve("shop-1 GET /patroni", Reply({"role": "primary", "state": "running", "replication": senders}))
        self.serve("shop-1 GET /cluster", Reply({"members": [{"name": f"shop-{i}"} for i in range(3)]}))
        self.serve("shop-1 GET /config", Reply(SHARED))
        self.serve(STATE, state(SHARED))
        self.serve(STORE, Reply({}))
        self.watcher = watch.Watcher(7)
        self.watcher.observe()

    def replicating_after(self, seconds: int) -> str:
        self.clock += seconds
        self.watcher.follow_replication()
        return " ".join(self.watcher.facts.conditions["Replicating"].values())

    def test_a_missing_replica_suspends_the_tolerance_at_once_and_is_reported_later(self) -> None:
        self.assertEqual(self.replicating_after(0), "Unknown Joining waiting for shop-2 to stream")
        self.assertEqual(self.writes(), [STORE])
        self.assertEqual(self.replicating_after(61), "False NotStreaming no WAL streams to shop-2")

    def test_a_member_that_never_leads_need_not_stream(self) -> None:
        (member.FILES / "never-primary").write_text("shop-2\n")
        self.assertEqual((self.replicating_after(0), self.writes()), ("True Streaming every replica streams", []))

    def test_only_the_lost_slot_of_a_missing_member_is_made_again(self) -> None:
        self.outputs["wal_status = 'lost'"] = "shop_0\nshop_2\nby_hand"
        self.replicating_after(0)
        self.assertEqual(self.log.getvalue().count("invalidated slot"), 1)
        self.assertIn("pg_drop_replication_slot('shop_2')", self.statements[-1])
