import signal
from unittest import mock

import member
import partition
import patroni
from tests.fakes import SHARED, STATE, STORE, PodTest, Reply, state

LOCK, RELEASE = "api GET configmaps/shop-ha-leader", "api PATCH configmaps/shop-ha-leader"
RECORD = "api GET configmaps/shop-ha-sync"
PRIMARY: patroni.Status = {
    "role": "primary",
    "state": "running",
    "replication": [{"application_name": "shop-0", "state": "streaming", "sync_state": "sync"}],
}
SUSPENDED = [mock.call(7, signal.SIGSTOP), mock.call(7, signal.SIGCONT)]


class PartitionTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.cut_off: set[str] = set()
        self.patch("socket.create_connection", self.connect)
        self.serve("shop-1 GET /patroni", Reply(PRIMARY))
        self.serve("shop-1 GET /config", Reply(SHARED))
        self.serve_members("sync_standby", "leader", "replica")
        self.serve(STATE, state(SHARED))
        self.serve(STORE, Reply({}))
        self.serve(LOCK, state(leader="shop-1"))
        self.serve(RELEASE, Reply({}))
        self.serve(RECORD, state(leader="shop-1"))
        self.config: patroni.Config = {"synchronous_mode": True}
        self.partition = partition.Partition(7)
        (member.DATA / "postmaster.pid").touch()

    def shutdowns(self) -> list[str]:
        return [word for command in self.commands for word in command.split() if word.startswith("--mode=")]

    def terminations(self) -> list[str]:
        return [statement for statement in self.statements if "pg_terminate_backend" in statement]

    def connect(self, address: tuple[str, int], _: int) -> None:
        raise TimeoutError if address[0] in self.cut_off else ConnectionRefusedError

    def serve_members(self, *roles: str) -> None:
        members = [{"name": f"shop-{i}", "host": f"shop-{i}", "port": 1, "role": role} for i, role in enumerate(roles)]
        self.serve("shop-1 GET /cluster", Reply({"members": members}))

    def cut(self, *names: str) -> None:
        self.cut_off = set(names)
        self.partition.update(PRIMARY, self.config, 30, 10)

    def test_a_silent_standby_is_dropped_if_most_members_answer(self) -> None:
        self.cut("shop-0")
        self.assertIn("IN (E'shop-0')", self.statements[0])
        self.kill.assert_not_called()

    def test_a_sender_that_outlives_the_first_signal_gets_another(self) -> None:
        self.outputs["pg_terminate_backend"] = iter("ft").__next__
        self.cut("shop-0")
        self.assertEqual(len(self.statements), 2)

    def test_one_of_two_members_goes_on_alone(self) -> None:
        self.serve_members("sync_standby", "leader")
        self.cut("shop-0")
        self.assertEqual((len(self.statements), self.kill.mock_calls), (1, []))

    def test_a_standby_that_is_only_slow_is_kept_beside_a_silent_replica(self) -> None:
        self.cut("shop-2")
        self.assertEqual((self.terminations(), self.writes(), self.kill.mock_calls), ([], [], []))

    def test_a_standby_whose_kernel_alone_answers_is_dropped_once_it_has_confirmed_nothing_for_long(self) -> None:
        self.outputs["flush_lsn"] = iter(["shop-0|0/1", "shop-0|0/2", "shop-0|0/2", "shop-0|0/2"]).__next__
        for _ in range(3):
            self.cut()
            self.clock += 10
        self.assertEqual(self.terminations(), [])
        self.cut()
        self.assertIn("IN (E'shop-0')", self.terminations()[0])

    def test_a_primary_that_thaws_after_a_failover_stops_and_gives_the_lock_back(self) -> None:
        self.serve(RECORD, state(leader="shop-1"), state(leader="shop-0"))
        self.partition.update({**PRIMARY, "replication": []}, self.config, 30, 10)
        self.assertEqual(self.shutdowns(), [])
        self.partition.update({**PRIMARY, "replication": []}, self.config, 30, 10)
        given = {"metadata": {"annotations": {"leader": "shop-0", "failsafe": None}, "resourceVersion": "1"}}
        self.assertEqual((self.shutdowns(), self.sent(RELEASE)), (["--mode=immediate"], [given]))
        self.assertEqual(self.kill.mock_calls, SUSPENDED)

    def test_the_minority_leaves_its_standby_time_once_and_then_goes_on_alone(self) -> None:
        self.cut("shop-0", "shop-2")
        self.assertEqual((self.statements, self.writes(), self.clock), ([], [], 1030))
        self.cut("shop-0", "shop-2")
        self.assertEqual((len(self.statements), self.kill.mock_calls), (1, []))

    def test_a_member_that_is_cut_off_from_everything_leaves_patroni_to_demote_it(self) -> None:
        self.serve(LOCK, TimeoutError())
        with self.assertRaises(OSError):
            self.cut("shop-0", "shop-2")
        self.assertEqual((self.statements, self.kill.mock_calls), ([], []))

    def test_a_primary_with_no_standby_or_a_paused_one_offers_nothing(self) -> None:
        self.cut_off = {"shop-0", "shop-2"}
        changes: list[patroni.Status] = [
            {"replication": [{"application_name": "shop-0", "sync_state": "async"}]},
            {"pause": True},
        ]
        for change in changes:
            self.partition.update({**PRIMARY, **change}, self.config, 30, 10)
        self.assertEqual((self.writes(), self.kill.mock_calls), ([], []))

    def test_a_primary_whose_commits_do_not_wait_stops_before_it_gives_way(self) -> None:
        self.config = {}
        self.serve("shop-0 GET /patroni", Reply({"tags": {"primary_is_stranded": "shop-1"}}), Reply(PRIMARY))
        self.cut()
        self.assertIn("pg_ctl stop --mode=fast", self.commands[0])
        self.assertEqual(self.sent(RELEASE), [{"metadata": {"annotations": {"leader": None}, "resourceVersion": "1"}}])

    def test_but_not_on_a_request_that_was_meant_for_its_predecessor(self) -> None:
        self.serve("shop-0 GET /patroni", Reply({"tags": {"primary_is_stranded": "shop-2"}}))
        self.partition.update(PRIMARY, {}, 30, 10)
        self.assertEqual((self.commands, self.kill.mock_calls), ([], []))

    def test_but_not_to_a_replica_that_lags(self) -> None:
        self.serve("shop-0 GET /patroni", Reply({"tags": {"primary_is_stranded": "shop-1"}}))
        self.partition.update({**PRIMARY, "xlog": {"location": 17 << 20}}, {}, 30, 10)
        self.assertEqual((self.commands, self.kill.mock_calls), ([], []))

    def test_and_does_not_wait_for_replicas_that_it_cannot_reach(self) -> None:
        local: patroni.PostgreSQL = {"pg_hba": [], "parameters": {"synchronous_commit": "local"}}
        configs: list[patroni.Config] = [{}, {"synchronous_mode": True, "postgresql": local}]
        for self.config in configs:
            self.partition, self.commands = partition.Partition(7), []
            self.serve(LOCK, state(leader="shop-1"))
            self.cut("shop-0", "shop-2")
            self.assertEqual(self.shutdowns(), ["--mode=immediate"])
        self.assertEqual(self.kill.mock_calls, 2 * SUSPENDED)
