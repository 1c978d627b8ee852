"""The cluster's own roles. Run as a program, this calls ensure."""

import fcntl
import hmac
import json
import os
from pathlib import Path

import credentials
import member
import passwords
import program
import psql

MONITOR = "podwright_monitor"
SECRETS = "SELECT json_object_agg(rolname, coalesce(rolpassword, '')) FROM pg_authid WHERE rolname IN ({})"


def ensure() -> None:
    """Give the primary at PGHOST the cluster's roles, their passwords in force, and the owner's database."""
    owner, database = os.environ["PODWRIGHT_OWNER"], os.environ["PODWRIGHT_DATABASE"]
    variables = {"postgres": credentials.SUPERUSER, "replicator": credentials.REPLICATION, owner: credentials.OWNER}
    # Under the lock, the last to write has read the newest values.
    with (member.RUN / "passwords.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        stored = json.loads(psql.query(SECRETS.format(", ".join(map(psql.literal, variables)))))
        missing = [f"CREATE ROLE {psql.name(role)} LOGIN;" for role in variables if role not in stored]
        psql.query("".join(missing) + "ALTER ROLE replicator REPLICATION")
        for role, variable in variables.items():
            passwords.send(role, credentials.in_force(variable), stored.get(role, ""))
        if not psql.query(f"SELECT true FROM pg_database WHERE datname = {psql.literal(database)}"):
            psql.query(f"CREATE DATABASE {psql.name(database)} OWNER {psql.name(owner)}", 0)


def monitor_password() -> str:
    """Every member comes to the same password, which gives nothing away about the one that it comes from."""
    return hmac.digest(os.fsencode(credentials.in_force(credentials.REPLICATION)), MONITOR.encode(), "sha256").hex()


def give_exporter_its_password() -> None:
    target = Path(os.environ["PODWRIGHT_MONITOR_DIR"], "pgpass")
    program.write_private(target, credentials.password_line(MONITOR, monitor_password()))


if __name__ == "__main__":
    program.main(ensure, ends_container=False)
