"""Notices that the kubelet has brought changed Secrets, and reports the condition SecretsApplied.

Run as a program, by follow-secrets.sh, this puts them in force in a running member.
"""

from __future__ import annotations

import os
from pathlib import Path

import credentials
import member
import patroni
import program
import psql
import roles
from facts import Facts

CONDITION = "SecretsApplied"
TLS = os.environ.get("PODWRIGHT_TLS_DIR", "")
API_TLS = os.environ.get("PODWRIGHT_API_TLS", "")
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
        # What was in force at Patroni's last reload. An earlier watcher may have ended just before one.
        self.reloaded: dict[str, str] | None = None
        self.api_certificates: dict[str, str] = {}

    def follow_certificates(self) -> None:
        # Patroni answers while PostgreSQL is down, so it goes first.
        if (current := credentials.read_directory(API_TLS)) != self.api_certificates:
            # Patroni passes over a new certificate if its own files have changed too, so one reload may not do.
            if patroni.shows(current["tls.crt"]):
                self.api_certificates = current
            else:
                patroni.reload(self.patroni_pid)
        if (current := credentials.read_directory(TLS)) != self.certificates:
            program.run("pg_ctl", "reload")
            self.certificates = current

    def reload_patroni(self) -> None:
        current = credentials.read_directory(str(credentials.COPIES))
        current["Patroni's own"] = "".join(map(Path.read_text, member.RUN.glob("patroni/password.yaml")))
        if current != self.reloaded:
            patroni.reload(self.patroni_pid)
            self.reloaded = current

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
                self.reload_patroni()
            program.log("the changed Secrets are in force")
        self.facts.set(CONDITION, "True", "Applied", "the Secrets are in force")


if __name__ == "__main__":
    program.main(apply, ends_container=False)
