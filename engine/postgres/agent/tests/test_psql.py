import psql
from tests.fakes import Exit, PodTest


class PsqlTest(PodTest):
    def test_quoting(self) -> None:
        self.assertEqual(psql.name('a"; --'), '"a""; --"')
        self.assertEqual(psql.literal("a\\'; --"), "E'a\\\\''; --'")

    def test_the_name_of_a_database_is_no_setting(self) -> None:
        self.assertIn(r"dbname='x\' host=\\'", psql.command({"dbname": "x' host=\\"})[-1])

    def test_an_error_is_the_servers_own_words(self) -> None:
        self.outputs["psql"] = Exit("NOTICE: noise\nERROR:  no such\n table\n")
        with self.assertRaisesRegex(OSError, "^no such table$"):
            psql.query("TABLE t")

    def test_a_replicas_login_asks_for_no_setting_of_the_superusers(self) -> None:
        self.outputs["IDENTIFY_SYSTEM"] = "7|1|0/3000000|"
        self.assertEqual(psql.identify_system(host="east"), "0/3000000")
        self.assertIn("options=''", self.commands[0])
