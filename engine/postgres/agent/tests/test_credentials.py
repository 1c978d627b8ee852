import credentials
import member
from program import Refusal
from tests.fakes import PodTest

ACCESS_KEY = "PODWRIGHT_REPOSITORY_ACCESS_KEY"


class CredentialsTest(PodTest):
    def test_a_member_follows_a_secret_only_once_it_has_taken_it(self) -> None:
        self.mount(SUPERUSER_PASSWORD="a:b\\é")
        self.assertEqual(credentials.in_force(credentials.SUPERUSER), "first superuser")
        self.assertTrue(credentials.have_changed())
        credentials.take()
        self.assertEqual(credentials.in_force(credentials.SUPERUSER), "a:b\\é")
        self.assertFalse(credentials.have_changed())
        lines = "*:*:*:postgres:a\\:b\\\\é\n*:*:*:replicator:first replication\n"
        self.assertEqual(member.PASSWORD_FILE.read_bytes(), lines.encode())

    def test_a_deleted_secret_changes_nothing(self) -> None:
        self.mount(SUPERUSER_PASSWORD="second")
        credentials.take()
        self.mount()
        self.assertFalse(credentials.have_changed())
        credentials.take()
        self.assertIn("postgres:second\n", member.PASSWORD_FILE.read_text())

    def test_one_bad_value_keeps_all_out(self) -> None:
        self.set_env(**{credentials.ENCRYPTION_KEYS[0]: "first"})
        for name, value, words in (
            (credentials.OWNER, "typed\n", "the Secret's owner-password must be one line"),
            (credentials.REPLICATION, "SCRAM-SHA-256$4096:", "replication-password must be the password itself"),
            (credentials.PATRONI, "é", "printable ASCII"),
            (ACCESS_KEY, "", "is empty"),
            *((name, "another", "cannot change") for name in credentials.ENCRYPTION_KEYS),
        ):
            self.mount(SUPERUSER_PASSWORD="second", **{name: value})
            with self.subTest(name), self.assertRaisesRegex(Refusal, words):
                credentials.take()
            self.assertEqual(credentials.in_force(credentials.SUPERUSER), "first superuser")
            self.assertFalse(member.PASSWORD_FILE.exists())

    def test_a_storage_key_may_change_beside_the_same_encryption_key(self) -> None:
        self.set_env(**{credentials.ENCRYPTION_KEYS[0]: "first"})
        self.mount(**{ACCESS_KEY: "another", credentials.ENCRYPTION_KEYS[0]: "first"})
        credentials.take()
        self.assertEqual((member.RUN / "secrets" / ACCESS_KEY).read_text(), "another")

    def test_a_job_follows_a_good_password_and_keeps_it_over_a_bad_one(self) -> None:
        self.patch("credentials.IS_JOB", True)
        for password in ("second", "typed\n"):
            self.mount(SUPERUSER_PASSWORD=password)
            credentials.follow_in_job()
            self.assertIn("postgres:second\n", member.PASSWORD_FILE.read_text())
