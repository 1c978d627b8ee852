import base64
import json

import declared
import member
from facts import Facts
from tests.fakes import STATE, STORE, Exit, PodTest, Reply, state
from tests.test_passwords import OF_OWNER

WEB: declared.Role = {"name": "web", "login": True, "password": {"name": "login", "key": "password"}}
LIVE_WEB: declared.LiveRole = {
    "secret": OF_OWNER,
    "follows": False,
    "limit": -1,
    "attributes": [True] + [False] * 5,
    "grants": [],
}


class DeclaredTest(PodTest):
    def setUp(self) -> None:
        super().setUp()
        self.serve(STATE, state(None, "1", **{"podwright.dev/used-drops": "[]"}))
        self.serve(STORE, Reply({}))

    def condition_of(self, wanted: declared.Declarations, password: bytes = b"first owner") -> str:
        live: declared.Cluster = {"recovering": False, "databases": {"old": "web"}, "roles": {"web": LIVE_WEB}}
        self.outputs["pg_authid"] = json.dumps(live)
        self.serve("api GET secrets/login", Reply({"data": {"password": base64.b64encode(password).decode()}}))
        (member.FILES / "declared.json").write_text(json.dumps(wanted))
        facts = Facts()
        declared.Declared(facts).update({"role": "primary", "state": "running"}, 30)
        return " ".join(facts.conditions["Declared"].values())

    def test_what_is_as_declared_or_not_named_is_left_alone(self) -> None:
        self.assertRegex(self.condition_of({"roles": [WEB]}), "^True")
        self.assertEqual(self.statements, [declared.CLUSTER])

    def test_a_changed_password_is_sent(self) -> None:
        self.condition_of({"roles": [WEB]}, b"second")
        self.assertEqual(self.statements[1:], ["ALTER ROLE \"web\" PASSWORD E'second'"])

    def test_a_bad_password_is_reported_and_the_last_good_one_stays(self) -> None:
        for password in (b"md5" + b"0" * 32, b"caf\xe9", b""):
            self.assertRegex(
                self.condition_of({"roles": [WEB]}, password), "^False .* password of the Secret login must"
            )
        self.assertNotIn("PASSWORD", "".join(self.statements))

    def test_one_error_holds_up_nothing_else(self) -> None:
        self.outputs["DROP database"] = Exit("ERROR:  it is in use")
        databases: list[declared.Database] = [
            {"name": "old", "owner": "web", "drop": True},
            {"name": "new", "owner": "web"},
        ]
        self.assertIn(
            'False NotApplied cannot drop database "old": it is in use', self.condition_of({"databases": databases})
        )
        self.assertEqual(self.statements[-1], 'CREATE database "new" OWNER "web"')
        self.assertEqual(self.writes(), [], "a drop that has failed is not used up")

    def test_nothing_is_dropped_without_the_list_of_used_requests(self) -> None:
        for answer, condition in ((state(), "^True DropUsed"), (Reply({}, 503), "^False NotApplied")):
            self.serve(STATE, answer)
            self.assertRegex(self.condition_of({"roles": [{"name": "web", "drop": True}]}), condition)
        self.assertNotIn("DROP", "".join(self.statements))
