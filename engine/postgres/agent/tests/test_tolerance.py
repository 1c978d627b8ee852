import stop
import tolerance
from tests.fakes import STATE, STORE, PodTest, Reply, state

IN_FORCE, SUSPENDED = {"maximum_lag_on_failover": 5}, {"maximum_lag_on_failover": 0, "podwright_lag_tolerance": 5}


class ToleranceTest(PodTest):
    def test_suspending_twice_keeps_the_configured_value(self) -> None:
        suspended = tolerance.suspend(tolerance.suspend({"maximum_lag_on_failover": 5}))
        self.assertEqual(suspended, SUSPENDED)
        self.assertEqual(tolerance.resume(suspended), IN_FORCE)

    def test_it_holds_only_while_every_replica_streams(self) -> None:
        self.serve(STORE, Reply({}))
        for stored, candidates_stream, writes in (
            (IN_FORCE, True, 0),
            (IN_FORCE, False, 1),
            (SUSPENDED, False, 0),
            (SUSPENDED, True, 1),
        ):
            self.requests.clear()
            self.serve("shop-1 GET /config", Reply(stored))
            self.serve(STATE, state(stored))
            tolerance.follow_replicas(candidates_stream)
            self.assertEqual(len(self.writes()), writes, (stored, candidates_stream))

    def test_a_missing_configuration_does_not_count_as_suspended(self) -> None:
        with self.assertRaises(OSError):
            tolerance.suspend({})

    def test_a_member_that_stops_suspends_it_unless_it_knows_that_it_is_a_replica(self) -> None:
        self.serve(STATE, state(IN_FORCE))
        self.serve(STORE, Reply({}))
        self.serve("shop-1 GET /patroni", Reply({"role": "replica"}), TimeoutError())
        stop.prepare()
        self.assertEqual((self.writes(), self.statements), ([], []))
        stop.prepare()
        self.assertEqual((self.writes(), self.statements), ([STORE], ["CHECKPOINT"]))

    def test_a_primary_writes_its_checkpoint_without_the_api_server(self) -> None:
        self.serve(STATE, Reply({}, 503))
        with self.assertRaises(OSError):
            stop.prepare()
        self.assertEqual(self.statements, ["CHECKPOINT"])
