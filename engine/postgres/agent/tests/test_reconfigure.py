import copy
import json

import reconfigure
from program import Failure, Refusal
from tests.fakes import SHARED, Exit, PodTest, Reply

PUT = "shop-0 PUT /config"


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
        self.serve("shop-1 GET /cluster", Reply({"members": members}))
        self.serve("shop-0 GET /config", Reply({"ttl": 5}))
        for route in (PUT, "shop-0 POST /restart", "shop-1 POST /restart"):
            self.serve(route, Reply())
        self.outputs = {"SHOW ssl": "off", "pg_settings": limits(), "revision": "t", "pg_last_wal_replay_lsn": "t"}

    def test_it_stores_the_configuration_and_restarts_nobody(self) -> None:
        reconfigure.reconfigure()
        self.assertEqual((self.writes(), self.sent(PUT)), ([PUT], [SHARED]))

    def test_it_fails_while_one_member_has_not_loaded_it(self) -> None:
        self.outputs["host='ip1' port='6000'"] = "f"
        with self.assertRaisesRegex(Failure, "shop-1 has not loaded the configuration"):
            reconfigure.reconfigure()

    def test_a_lowered_limit_restarts_the_primary_after_the_replicas_that_need_a_higher_one(self) -> None:
        self.outputs["pg_settings"] = limits(max_connections="200")
        reconfigure.reconfigure()
        self.assertEqual(self.writes(), [PUT, "shop-0 POST /restart"])
        self.outputs["pg_settings"] = limits(max_connections="200", max_wal_senders="9")
        reconfigure.reconfigure()
        self.assertEqual(self.writes()[2:], [PUT, "shop-1 POST /restart", "shop-0 POST /restart"])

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
        self.outputs["SHOW ssl"] = Exit("pg_hba.conf rejects connection")
        reconfigure.reconfigure()
        self.assertEqual(self.writes(), [PUT])

    def test_rejected_lines_are_taken_back(self) -> None:
        self.outputs["pg_hba_file_rules"] = "line 7 of pg_hba.conf: invalid"
        with self.assertRaisesRegex(Refusal, "engine.postgres.hba: line 7"):
            reconfigure.reconfigure()
        self.assertEqual(self.sent(PUT), [SHARED, {"ttl": 5}])
