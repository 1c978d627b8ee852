import passwords
from program import Refusal
from tests.fakes import PodTest

# PostgreSQL 15 stored these for "first owner" and for a password that SASLprep turns into "final word".
OF_OWNER = (
    "SCRAM-SHA-256$4096:XGS15q2kYvAXTNfjhyxMMw==$"
    "EUi4X/IpcxBANmJekjbqq9BZTC7mnR7tMeg+NGclHnw=:lMo1HmOSA/dgi6OnCJAs5w/Py3D8AYW3YBifXKmfNYk="
)
OF_LIGATURE = (
    "SCRAM-SHA-256$4096:+5t0uxouu6sg3qXRSODIrg==$"
    "VmmRemDjVf4iwPORPPiIXPXAHENUINaVQpzr3UDmH3A=:PLKoX+p6UY2b6kCysOKeXNJAYzd7wU/ql2R8Gm+Kys4="
)


class PasswordsTest(PodTest):
    def test_what_could_not_log_in_is_never_sent(self) -> None:
        for password in ("", "typed\n", "a\x00b", "caf\udce9", "md5" + "0" * 32, OF_OWNER):
            with self.subTest(ascii(password)), self.assertRaises(Refusal):
                passwords.send("app", password, "")
        self.assertEqual(self.commands, [])

    def test_a_stored_secret_is_recognised(self) -> None:
        self.assertTrue(passwords.matches(OF_OWNER, "first owner"))
        self.assertTrue(passwords.matches(OF_LIGATURE, "\ufb01nal\u00a0word"))
        self.assertFalse(passwords.matches(OF_OWNER, "first owner "))
        self.assertFalse(passwords.matches("md5" + "0" * 32, "first owner"))

    def test_a_password_keeps_its_salt(self) -> None:
        self.assertEqual((passwords.send("app", "first owner", OF_OWNER), self.commands), (False, []))

    def test_a_password_shows_in_no_process_list_log_or_statistics(self) -> None:
        self.assertTrue(passwords.send('a"b', "it's new", OF_OWNER))
        self.assertEqual(self.statements, ["ALTER ROLE \"a\"\"b\" PASSWORD E'it''s new'"])
        self.assertNotIn("new", self.commands[0])
        for setting in ("track_activities=off", "log_statement=none", "log_min_error_statement=panic"):
            self.assertIn(f"-c {setting}", self.commands[0])

    def test_a_password_that_the_server_would_convert_is_not_sent(self) -> None:
        self.outputs["getdatabaseencoding"] = "LATIN1"
        with self.assertRaisesRegex(OSError, "needs an ASCII name and password in LATIN1"):
            passwords.send("app", "é", "")
        self.assertNotIn("PASSWORD", "".join(self.statements))
