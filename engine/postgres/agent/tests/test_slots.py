import copy
import json

import slots
import watch
from facts import Facts
from patroni import Status
from tests.fakes import SHARED, PodTest, Reply

PRIMARY: Status = {"role": "primary", "state": "running"}
REPLICA: Status = {"role": "replica", "state": "running", "replication_state": "streaming"}


class SlotsTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.config = copy.deepcopy(SHARED)
        self.config["postgresql"]["parameters"]["wal_level"] = "logical"
        self.config["slots"] = {"cdc": {"type": "logical", "database": "app", "plugin": "pgoutput"}}
        self.serve("shop-1 GET /config", Reply(self.config))
        self.serve("shop-1 GET /patroni", Reply(REPLICA))
        self.serve("shop-1 GET /replica?lag=16MB", Reply())
        self.leader_has("cdc")
        self.outputs["pg_replication_slots"] = '{"cdc": false}'
        slots.DIRECTORY.mkdir()

    def leader_has(self, names: str) -> None:
        leader = {"name": "shop-0", "role": "leader", "tags": {"slots": names}}
        self.serve("shop-1 GET /cluster", Reply({"members": [leader, {"name": "shop-1"}]}))

    def condition_as_primary(self) -> str:
        """Each call has a new watcher, as after a restart."""
        facts = Facts()
        watcher = slots.Slots(facts, 7)
        watcher.follow(PRIMARY, self.config, False)
        watcher.report(PRIMARY, self.config)
        return " ".join(facts.conditions["SlotsKept"].values())

    def test_a_replica_is_ready_once_it_has_the_slots_that_its_primary_has(self) -> None:
        watcher = watch.Watcher(7)
        watcher.observe()
        self.assertFalse(watcher.readiness.ready)
        (slots.DIRECTORY / "cdc").mkdir()
        watcher.observe()
        self.assertTrue(watcher.readiness.ready)
        self.assertRegex(self.condition_as_primary(), "^True")

    def test_a_slot_that_the_primary_cannot_create_keeps_no_replica_unready(self) -> None:
        self.leader_has("")
        watcher = watch.Watcher(7)
        watcher.observe()
        self.assertTrue(watcher.readiness.ready)

    def test_a_slot_that_is_made_anew_at_a_failover_is_reported_until_it_leaves_the_list(self) -> None:
        watch.Watcher(7).observe()
        (slots.DIRECTORY / "cdc").mkdir()
        for _ in range(2):
            self.assertRegex(self.condition_as_primary(), "^False Recreated the slot cdc")
        self.config["slots"], self.outputs["pg_replication_slots"] = {}, "{}"
        self.assertRegex(self.condition_as_primary(), "^True")

    def test_what_else_is_reported(self) -> None:
        self.leader_has("")
        for live, reason in (('{"cdc": true}', "Invalidated"), ("{}", "NotCreated"), ('{"cdc": false}', "NotCopied")):
            self.outputs["pg_replication_slots"] = live
            self.assertRegex(self.condition_as_primary(), f"^False {reason} the slot cdc")

    def test_only_the_abandoned_slot_of_a_former_member_is_dropped(self) -> None:
        names = ("shop_0", "shop_2", "shop_3", "shop_backup")
        for name in names:
            (slots.DIRECTORY / name).mkdir()
        self.outputs["NOT active"] = lambda: json.dumps({**dict.fromkeys(names, "0/1"), "shop_3": str(self.clock)})
        sweeper = slots.Sweeper()
        for minutes, dropped in ((0, []), (30, []), (2, ["SELECT pg_drop_replication_slot(E'shop_2')"])):
            self.clock += 60 * minutes
            sweeper.update(PRIMARY)
            self.assertEqual([sql for sql in self.statements if "drop" in sql], dropped)
