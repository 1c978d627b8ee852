from patroni import Status
from readiness import Readiness
from tests.fakes import PodTest, Reply

REPLICA: Status = {"role": "replica", "state": "running"}
LAG = "shop-1 GET /replica?lag=16MB"


class ReadinessTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.serve("shop-1 GET /patroni", Reply({}))
        self.readiness = Readiness(7)

    def is_ready_after(self, seconds: int, streaming: bool, now: Status = REPLICA) -> bool:
        self.clock += seconds
        self.readiness.update(now, streaming, delaying=False, ttl=30)
        return self.readiness.ready

    def test_lag_counts_only_at_first(self) -> None:
        self.serve(LAG, Reply(status=503), Reply(), Reply(status=503))
        self.assertEqual([self.is_ready_after(40, streaming=True) for _ in range(3)], [False, True, True])
        self.assertEqual(self.configured("tags"), {"tags": {"ready": True}})

    def test_a_replica_stays_ready_for_the_ttl_without_streaming(self) -> None:
        self.serve(LAG, Reply())
        self.is_ready_after(0, streaming=True)
        self.assertEqual([self.is_ready_after(20, streaming=False) for _ in range(2)], [True, False])

    def test_a_replica_without_a_primary_waits_for_the_election(self) -> None:
        alone: Status = {**REPLICA, "cluster_unlocked": True}
        self.assertEqual([self.is_ready_after(20, False, alone) for _ in range(2)], [False, True])
