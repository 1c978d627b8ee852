import copy
import json

import reconfigure
from program import Failure, Refusal
from tests.fakes import SHARED, Exit, PodTest, Reply

PATCH = "shop-0 PATCH /config"
SUSPENDED = {"maximum_lag_on_failover": 0, "podwright_lag_tolerance": 1000}


def limits(**changed: str) -> str:
    return json.dumps({**SHARED["postgresql"]["parameters"], **changed})


class ReconfigureTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.set_env(PODWRIGHT_MEMBERS="shop-1 shop-0")
        members = [
            {"name": f"shop-{i}", "role": role, "host": f"ip{i}", "port": 6000}
            for i, role in enumerate(("leader", "replica"))
        ]
        self.serve("shop-1 GET /patroni", Reply({}))
        self.serve("shop-1 GET /cluster", Reply({"members": members}))
        self.serve("shop-0 GET /config", Reply({"ttl": 5}))
        for route in (PATCH, "shop-0 POST /restart", "shop-1 POST /restart"):
            self.serve(route, Reply())
        self.outputs = {"SHOW ssl": "off", "pg_settings": limits(), "revision": "t", "pg_last_wal_replay_lsn": "t"}
        self.outputs |= {"pg_file_settings": "{}", "pg_replication_slots": "{}"}

    def test_it_stores_the_configuration_and_restarts_nobody(self) -> None:
        reconfigure.reconfigure()
        self.assertEqual((self.writes(), self.sent(PATCH)), ([PATCH], [{**SHARED, **SUSPENDED, "ttl": None}]))

    def test_it_fails_while_one_member_has_not_loaded_it(self) -> None:
        self.outputs["host='ip1' port='6000' SELECT current_setting"] = "f"
        with self.assertRaisesRegex(Failure, "shop-1 has not loaded the configuration"):
            reconfigure.reconfigure()

    def test_a_lowered_limit_restarts_the_primary_after_the_replicas_that_need_a_higher_one(self) -> None:
        self.outputs["pg_settings"] = limits(max_connections="200")
        reconfigure.reconfigure()
        self.assertEqual(self.writes(), [PATCH, "shop-0 POST /restart"])
        self.outputs["pg_settings"] = limits(max_connections="200", max_wal_senders="9")
        reconfigure.reconfigure()
        self.assertEqual(self.writes()[2:], [PATCH, "shop-1 POST /restart", "shop-0 POST /restart"])

    def test_a_held_primary_is_refused_before_anything_is_stored(self) -> None:
        self.set_env(PODWRIGHT_HOLD_PRIMARY="true")
        self.outputs["pg_settings"] = limits(max_connections="200")
        with self.assertRaisesRegex(Refusal, "lowering max_connections"):
            reconfigure.reconfigure()
        self.assertEqual(self.writes(), [])

    def test_tls_is_not_required_of_a_server_without_it(self) -> None:
        config = copy.deepcopy(SHARED)
        config["postgresql"]["pg_hba"] = ["hostssl all postgres all scram-sha-256"]
        self.render(config)
        with self.assertRaisesRegex(Refusal, "lock every client out"):
            reconfigure.reconfigure()
        self.assertEqual(self.writes(), [])

    def test_a_primary_that_admits_nobody_gets_the_configuration(self) -> None:
        self.outputs["psql"] = Exit("pg_hba.conf rejects connection")
        with self.assertRaisesRegex(Failure, "has not loaded"):
            reconfigure.reconfigure()
        self.assertEqual(self.writes(), [PATCH])

    def test_rejected_lines_are_never_stored(self) -> None:
        self.serve("shop-0 GET /config", Reply({"postgresql": {"pg_hba": []}}))
        self.outputs["pg_hba_file_rules"] = "line 7 of pg_hba.conf: invalid"
        with self.assertRaisesRegex(Refusal, "engine.postgres.hba: line 7"):
            reconfigure.reconfigure()
        self.assertEqual(self.writes(), [])

    def test_a_suspension_that_is_stored_meanwhile_is_not_written_over(self) -> None:
        stored = copy.deepcopy(SHARED)
        stored["postgresql"]["parameters"]["work_mem"] = "1MB"
        self.serve("shop-0 GET /config", Reply(stored))
        reconfigure.reconfigure()
        self.assertEqual(self.sent(PATCH), [{"postgresql": {"parameters": {"work_mem": None}}}])
