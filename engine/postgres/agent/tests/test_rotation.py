import rotation
from facts import Facts
from tests.fakes import Exit, PodTest, Reply


class RotationTest(PodTest):
    def test_a_replica_sets_no_password(self) -> None:
        self.mount(PATRONI_RESTAPI_PASSWORD='"second"')
        self.outputs["pg_is_in_recovery"] = "t"
        rotation.apply()
        self.assertEqual(self.configured("password"), {"restapi": {"authentication": {"password": '"second"'}}})
        self.assertEqual(self.statements, ["SELECT pg_is_in_recovery()"])

    def test_secrets_that_the_server_has_not_taken_are_tried_again_and_reported(self) -> None:
        self.mount(OWNER_PASSWORD="second")
        self.outputs["psql"] = self.outputs["follow-secrets.sh"] = Exit("podwright: the server is down")
        with self.assertRaises(OSError):
            rotation.apply()
        self.serve("shop-1 GET /patroni", Reply({}))
        facts = Facts()
        rotation.Rotation(facts, 7).follow_secrets()
        message = "the changed Secrets are not in force: the server is down"
        self.assertEqual(
            facts.conditions["SecretsApplied"], {"status": "False", "reason": "NotApplied", "message": message}
        )

    def apply(self) -> str:
        rotation.apply()
        return ""

    def test_a_refused_secret_has_patroni_reload_only_once(self) -> None:
        self.mount(OWNER_PASSWORD="typed\n")
        self.outputs["follow-secrets.sh"] = Exit("podwright: must be one line")
        self.serve("shop-1 GET /patroni", Reply({}))
        watcher = rotation.Rotation(Facts(), 7)
        for _ in range(3):
            watcher.follow_secrets()
        self.assertEqual(self.kill.call_count, 1)
        self.mount(OWNER_PASSWORD="second")
        self.outputs["follow-secrets.sh"] = self.apply
        self.outputs["pg_is_in_recovery"] = "t"
        watcher.follow_secrets()
        self.assertEqual(self.kill.call_count, 2)
