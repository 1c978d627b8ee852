import json

import roles
from tests.fakes import Exit, PodTest
from tests.test_passwords import OF_OWNER


class RolesTest(PodTest):
    def test_a_new_database_gets_the_roles_before_their_passwords(self) -> None:
        self.outputs["pg_authid"] = '{"postgres": ""}'
        roles.ensure()
        self.assertEqual(
            [sql for sql in self.statements if not sql.startswith("SELECT")],
            [
                'CREATE ROLE "replicator" LOGIN;CREATE ROLE "app" LOGIN;ALTER ROLE replicator REPLICATION',
                "ALTER ROLE \"postgres\" PASSWORD E'first superuser'",
                "ALTER ROLE \"replicator\" PASSWORD E'first replication'",
                "ALTER ROLE \"app\" PASSWORD E'first owner'",
                'CREATE DATABASE "app" OWNER "app"',
            ],
        )

    def test_what_is_right_is_left_alone(self) -> None:
        self.outputs["pg_authid"] = json.dumps({"postgres": "", "replicator": "", "app": OF_OWNER})
        self.outputs["pg_database"] = "t"
        roles.ensure()
        self.assertNotRegex("".join(self.statements), 'CREATE|ROLE "app"')

    def test_nothing_is_written_if_the_roles_cannot_be_read(self) -> None:
        self.outputs["pg_authid"] = Exit("no connection")
        with self.assertRaises(OSError):
            roles.ensure()
        self.assertEqual(len(self.statements), 1)

    def test_the_monitors_password_is_that_of_every_release(self) -> None:
        self.assertEqual(roles.monitor_password(), "656173a9b86571ffa151f7e312a4acb292b7312b530f271d8602b9fdf9ca93ba")
