"""Notices that the kubelet has brought changed Secrets, and reports the condition SecretsApplied.

Run as a program, by follow-secrets.sh, this puts them in force in a running member.
"""

import os

import credentials
import member
import patroni
import program
import psql
import roles
from facts import Facts

CONDITION = "SecretsApplied"
TLS = os.environ.get("PODWRIGHT_TLS_DIR", "")
# While this exists, the copies may be ahead of the server.
PENDING = member.RUN / "secrets.pending"


def apply() -> None:
    PENDING.touch()
    credentials.take()
    patroni.configure_password()
    # A replica gets the roles' passwords from its primary.
    if not psql.is_in_recovery():
        roles.ensure()
    PENDING.unlink()


class Rotation:
    def __init__(self, facts: Facts, patroni_pid: int) -> None:
        self.facts, self.patroni_pid = facts, patroni_pid
        # They may have changed since the servers read them, so the first look reloads them too.
        self.certificates: dict[str, str] = {}

    def follow_certificates(self) -> None:
        current = credentials.read_directory(TLS)
        if current != self.certificates:
            program.run("pg_ctl", "reload")
            if "PODWRIGHT_API_TLS" in os.environ:
                patroni.reload(self.patroni_pid)
            self.certificates = current

    def follow_secrets(self) -> None:
        if "PODWRIGHT_SECRETS_DIR" not in os.environ:
            self.facts.set(CONDITION, "Unknown", "NotMounted", "this Pod has the Secrets that it started with")
            return
        if PENDING.exists() or credentials.have_changed():
            try:
                # Another process runs the newest scripts, and can be given a time limit.
                program.run(str(member.FILES / "follow-secrets.sh"))
            except OSError as error:
                self.facts.set(CONDITION, "False", "NotApplied", f"the changed Secrets are not in force: {error}")
                return
            finally:
                patroni.reload(self.patroni_pid)
            program.log("the changed Secrets are in force")
        self.facts.set(CONDITION, "True", "Applied", "the Secrets are in force")


if __name__ == "__main__":
    program.main(apply, ends_container=False)
