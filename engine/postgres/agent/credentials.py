"""Passwords and storage keys, which can change under a running container.

A member goes by a copy that has been checked, so that a mistyped or deleted Secret changes nothing. A Job goes by
the mounted files. Each file has the name of the variable that it overrides. Run as a program, this calls take.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

import member
import passwords
import program
from program import Refusal

SUPERUSER, REPLICATION, OWNER = "SUPERUSER_PASSWORD", "REPLICATION_PASSWORD", "OWNER_PASSWORD"
PATRONI = "PATRONI_RESTAPI_PASSWORD"
ENCRYPTION_KEYS = ("PODWRIGHT_REPOSITORY_ENCRYPTION_KEY", "PODWRIGHT_SECOND_ENCRYPTION_KEY")
IS_JOB = bool(os.environ.get("PODWRIGHT_TASK"))
COPIES = member.RUN / "secrets"


def read_directory(directory: str) -> dict[str, str]:
    """Leave out the kubelet's own entries. The directory may be missing, and its name empty."""
    return {file.name: os.fsdecode(file.read_bytes()) for file in Path(directory).glob("[!.]*")} if directory else {}


def mounted() -> dict[str, str]:
    return read_directory(os.environ.get("PODWRIGHT_SECRETS_DIR", ""))


def in_force(name: str) -> str:
    files = mounted() if IS_JOB else read_directory(str(COPIES))
    return files.get(name, os.environ.get(name, ""))


def have_changed() -> bool:
    return not mounted().items() <= read_directory(str(COPIES)).items()


def take() -> None:
    """Put the mounted values in force, or refuse them all, and let psql log in to any member."""
    files = mounted()
    new = {name: files.get(name, in_force(name)) for name in (SUPERUSER, REPLICATION, OWNER, PATRONI, *ENCRYPTION_KEYS)}
    for name in (SUPERUSER, REPLICATION, OWNER):
        passwords.check(new[name], "the Secret's " + name.lower().replace("_", "-"))
    # Patroni's client writes Latin-1 where its server expects UTF-8.
    if not re.fullmatch("[ -~]+", new[PATRONI]):
        raise Refusal("the Secret's patroni-password must be printable ASCII, and not empty")
    for name, value in files.items():
        # The tools would turn to another identity.
        if not value:
            raise Refusal(f"the Secret's key for {name} is empty")
    if any(new[name] != in_force(name) for name in ENCRYPTION_KEYS):
        raise Refusal("the repository's encryption key cannot change: put it back, or use a new archive")

    lines = password_line("postgres", new[SUPERUSER]) + password_line("replicator", new[REPLICATION])
    program.write_private(member.PASSWORD_FILE, lines)
    if not IS_JOB:
        COPIES.mkdir(exist_ok=True)
        for name, value in files.items():
            program.write_private(COPIES / name, os.fsencode(value))


def follow_in_job() -> None:
    """Let a Job that outlasts a change of the password log in again. The members refuse what take refuses."""
    with suppress(Refusal):
        take()


def password_line(role: str, password: str) -> bytes:
    escaped = password.replace("\\", "\\\\").replace(":", "\\:")
    return f"*:*:*:{role}:{escaped}\n".encode()


if __name__ == "__main__":
    program.main(take)
