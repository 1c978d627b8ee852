from contextlib import suppress
from unittest import mock

import member
import patroni
import stranded
import takeover
from tests.fakes import PODS, PodTest, Reply, state

LOCK = "api GET configmaps/shop-ha-leader"
READY, SILENT = {"status": "True"}, {"status": "False"}


class StrandedTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.config: patroni.Config = {}
        self.serve(LOCK, state(leader="shop-0"))
        self.serve("shop-1 GET /patroni", Reply({}))

    def asks(self, now: patroni.Status, passes: int) -> bool:
        witness = stranded.Witness(7)
        for _ in range(passes):
            with suppress(OSError):
                witness.update(now, self.config, True, 30, 10)
            self.clock += 10
        return (member.RUN / "patroni/stranded.yaml").exists()

    def serve_pods(self, *readiness: dict[str, str]) -> None:
        conditions = [[{"type": "ContainersReady", **READY}, {"type": "Ready", **ready}] for ready in readiness]
        items = [{"metadata": {"name": f"shop-{i}"}, "status": {"conditions": c}} for i, c in enumerate(conditions)]
        self.serve(PODS + "&resourceVersion=0", Reply({"items": items}))

    def test_a_silent_kubelet_counts_only_beside_a_live_one_and_when_seen_twice(self) -> None:
        self.serve_pods(SILENT, SILENT)
        self.assertFalse(self.asks({}, 5))
        self.serve_pods({**SILENT, "reason": "ReadinessGatesNotReady"}, READY)
        self.assertFalse(self.asks({}, 5))
        self.serve_pods(SILENT, READY)
        self.assertFalse(self.asks({}, 1))
        self.assertTrue(self.asks({}, 2))
        self.assertEqual(self.configured("stranded"), {"tags": {"primary_is_stranded": "shop-0"}})

    def test_only_a_lock_that_is_seen_unchanged_for_long_counts(self) -> None:
        failsafe: patroni.Status = {"failsafe_mode_is_active": True}
        held, renewed = state(leader="shop-0"), state(version="2", leader="shop-0")
        self.serve(LOCK, held, *[TimeoutError()] * 12, held, held, renewed)
        self.assertFalse(self.asks(failsafe, 17))
        self.assertTrue(self.asks(failsafe, 3))

    def test_where_commits_wait_the_standby_takes_the_lock_and_no_other_replica_acts(self) -> None:
        self.config, take_lock = {"synchronous_mode": True}, mock.Mock()
        self.patch("takeover.take_lock", take_lock)
        self.serve_pods(SILENT, READY)
        self.assertFalse(self.asks({}, 2))
        take_lock.assert_not_called()
        takeover.confirm_standby()
        self.assertFalse(self.asks({}, 2))
        take_lock.assert_called_once_with(mock.ANY, "its kubelet is silent")
