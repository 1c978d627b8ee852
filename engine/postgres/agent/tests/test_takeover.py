import json
import time

import member
import patroni
import takeover
from tests.fakes import PODS, PodTest, Reply, pods, state

LOCK, TAKE = "api GET configmaps/shop-ha-leader", "api PATCH configmaps/shop-ha-leader"
RECORD, FENCE = "api GET configmaps/shop-ha-sync", "api PATCH configmaps/shop-ha-sync"


class TakeoverTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.cut_off: set[str] = set()
        self.roles = ["leader", "sync_standby", "replica"]
        self.config: patroni.Config = {"synchronous_mode": True, "loop_wait": 10}
        self.patch("socket.create_connection", self.connect)
        labels = {"role_label": "role", "leader_label_value": "master"}
        (member.RUN / "patroni/member.yaml").write_text(json.dumps({"kubernetes": labels}))
        self.serve("shop-1 GET /patroni", Reply({"state": "running"}))
        self.serve(PODS, pods("shop-0", "shop-1"))
        self.serve(LOCK, state(leader="shop-0"))
        self.serve(RECORD, state(version="7", leader="shop-0", sync_standby="shop-1"))
        self.serve(FENCE, Reply({}))
        self.serve(TAKE, Reply({}))

    def connect(self, address: tuple[str, int], _: int) -> None:
        raise TimeoutError if address[0] in self.cut_off else ConnectionRefusedError

    def cut(self, *names: str) -> None:
        self.cut_off = set(names)
        members: list[patroni.Peer] = [
            {"name": f"shop-{i}", "host": f"shop-{i}", "port": 1, "role": role} for i, role in enumerate(self.roles)
        ]
        self.serve("shop-1 GET /cluster", Reply({"members": members}))
        takeover.update(self.config)

    def test_the_record_is_fenced_before_the_lock_is_taken(self) -> None:
        self.cut("shop-0")
        self.assertEqual((self.writes(), self.clock), ([FENCE, TAKE], 1000))
        fence = {"annotations": {"podwright.dev/fence": "7"}, "resourceVersion": "7"}
        take = {"annotations": {"leader": "shop-1"}, "resourceVersion": "1"}
        self.assertEqual(self.sent(FENCE) + self.sent(TAKE), [{"metadata": fence}, {"metadata": take}])

    def test_a_primary_that_is_only_slow_keeps_its_lock(self) -> None:
        self.cut("shop-2")
        self.assertEqual(self.writes(), [])
        self.assertAlmostEqual(int((member.RUN / "is-standby").read_text()), time.time(), delta=60)

    def test_a_standby_stays_one_through_its_promotion_and_not_beside_another(self) -> None:
        self.cut()
        for self.roles in (["replica", "sync_standby"], ["replica", "leader"]):
            self.cut()
            self.assertTrue(takeover.IS_STANDBY.exists())
        self.roles = ["leader", "replica", "sync_standby"]
        self.cut()
        self.assertFalse(takeover.IS_STANDBY.exists())

    def test_a_standby_that_has_been_struck_out_takes_nothing(self) -> None:
        self.serve(RECORD, state(leader="shop-0", sync_standby="shop-10"))
        self.cut("shop-0")
        self.assertEqual(self.writes(), [])

    def test_nor_does_one_that_is_down_or_paused_or_must_never_lead(self) -> None:
        for own in ({"state": "stopped"}, {"pause": True}, {"tags": {"nofailover": True}}):
            self.serve("shop-1 GET /patroni", Reply({"state": "running", **own}))
            self.cut("shop-0")
        self.assertEqual(self.writes(), [])

    def test_nor_does_one_that_is_struck_out_meanwhile(self) -> None:
        self.serve(FENCE, Reply(status=409))
        self.serve(RECORD, state(leader="shop-0", sync_standby="shop-1"), state(leader="shop-0"))
        self.cut("shop-0")
        self.assertEqual(self.writes(), [FENCE])

    def test_a_standby_beside_a_majority_takes_a_lock_that_is_still_renewed(self) -> None:
        self.serve(LOCK, *[state(version=version, leader="shop-0") for version in "123"])
        self.serve(TAKE, Reply(status=409), Reply({}))
        self.cut("shop-0")
        self.assertEqual(self.writes(), [FENCE, TAKE, FENCE, TAKE])
        taken = {"annotations": {"leader": "shop-1"}, "resourceVersion": "3"}
        self.assertEqual(self.sent(TAKE)[-1], {"metadata": taken})

    def test_a_standby_that_may_be_cut_off_itself_waits_for_a_missed_renewal(self) -> None:
        for count, silent in ((3, ("shop-0", "shop-2")), (2, ("shop-0",))):
            del self.roles[count:]
            self.serve(LOCK, state(leader="shop-0"), state(version="2", leader="shop-0"))
            self.cut(*silent)
            self.assertEqual(self.writes(), [])
        self.cut("shop-0")
        self.assertEqual((self.writes(), self.clock), ([FENCE, TAKE], 1036))

    def test_a_primary_whose_commits_do_not_wait_is_left_until_its_lock_expires(self) -> None:
        off: patroni.PostgreSQL = {"pg_hba": [], "parameters": {"synchronous_commit": "OFF"}}
        configs: list[patroni.Config] = [{}, {"synchronous_mode": True, "postgresql": off}]
        for self.config in configs:
            self.cut("shop-0")
        self.assertEqual((self.requests, (member.RUN / "is-standby").exists()), ([], False))
