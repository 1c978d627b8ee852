import stop
from tests.fakes import SHARED, STATE, STORE, PodTest, Reply, state


class StopTest(PodTest):
    def test_a_primary_waits_for_a_streaming_replica_to_be_recorded(self) -> None:
        senders = [{"application_name": "shop-0", "state": "streaming"}]
        self.serve("shop-1 GET /patroni", Reply({"role": "primary", "replication": senders}))
        self.serve("shop-1 GET /config", Reply({"synchronous_mode": True}))
        roles = ("replica", "replica", "sync_standby")
        self.serve("shop-1 GET /cluster", *(Reply({"members": [{"name": "shop-0", "role": role}]}) for role in roles))
        self.serve(STATE, state(SHARED))
        self.serve(STORE, Reply({}))
        stop.prepare()
        self.assertEqual((self.clock, self.statements), (1003, ["CHECKPOINT"]))
