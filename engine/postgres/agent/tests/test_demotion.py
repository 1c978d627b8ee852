import json

from demotion import Demotion
from tests.fakes import PodTest, Reply, state

OWN_POD = "api GET pods/shop-1"


class DemotionTest(PodTest):
    def publish(self, role: str, server: str = "running") -> None:
        self.serve(OWN_POD, state(status=json.dumps({"role": role, "state": server})))

    def test_only_a_replica_that_runs_as_demoted_is_restarted(self) -> None:
        for role, server, own, restarts in (
            ("demoted", "running", "replica", 1),
            ("demoted", "starting", "replica", 0),
            ("demoted", "running", "primary", 0),
            ("replica", "running", "replica", 0),
        ):
            self.requests.clear()
            self.publish(role, server)
            self.serve("shop-1 GET /patroni", Reply({"role": own}))
            self.serve("shop-1 POST /restart", Reply())
            Demotion().update(streaming=True)
            self.assertEqual(len(self.writes()), restarts, (role, server, own))

    def test_a_replica_is_looked_at_once_each_time_that_it_begins_to_stream(self) -> None:
        demotion = Demotion()
        self.publish("replica")
        for streaming in (True, True, False, True, True):
            demotion.update(streaming)
        self.assertEqual(len(self.sent(OWN_POD)), 2)
