"""The configuration that the spec asks for. Run as a program, this passes its two arguments to check."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import cast

import member
import program
import tolerance
from patroni import Config

# A replica must have at least the primary's value of each of these. The values are pg_controldata's names.
LIMITS = {
    "max_connections": "max_connections",
    "max_locks_per_transaction": "max_locks_per_xact",
    "max_prepared_transactions": "max_prepared_xacts",
    "max_wal_senders": "max_wal_senders",
    "max_worker_processes": "max_worker_processes",
}


def rendered() -> Config:
    return cast(Config, json.loads((member.FILES / "shared.json").read_bytes()))


def parameters() -> dict[str, str]:
    return rendered()["postgresql"]["parameters"]


def parameters_of(stored: Config) -> dict[str, str]:
    return stored["postgresql"]["parameters"] if "postgresql" in stored else {}


def to_store(stored: Config) -> Config:
    """Return what replaces the stored configuration. A pause that someone asked for stays, as does a suspension."""
    config = rendered()
    # Patroni would drop every slot that it does not know. slots.py drops those of former members.
    config["ignore_slots"] = [{"type": "logical"}, {"type": "physical"}]
    if stored.get("pause"):
        config["pause"] = stored["pause"]
    if member.IN_STANDBY_CLUSTER:
        source: dict[str, object] = {"restore_command": f"{member.FILES}/wal.sh get %f %p"}
        if host := os.environ.get("PODWRIGHT_SERVER_HOST"):
            source.update(host=host, port=int(os.environ.get("PODWRIGHT_SERVER_PORT") or os.environ["PGPORT"]))
        config["standby_cluster"] = {"create_replica_methods": ["copy"], **source}
        # It commits nothing. Patroni 3 would still refuse a switchover, for want of a synchronous standby.
        config["synchronous_mode"] = False
    return tolerance.suspend(config) if tolerance.is_suspended(stored) else config


def difference(old: Mapping[str, object], new: Mapping[str, object]) -> dict[str, object]:
    """Return the merge patch that leads from one to the other."""
    patch: dict[str, object] = dict.fromkeys(old.keys() - new.keys())
    for key, value in new.items():
        if (former := old.get(key)) != value:
            patch[key] = difference(former, value) if isinstance(former, dict) and isinstance(value, dict) else value
    return patch


def to_patch(stored: Config) -> dict[str, object]:
    """Return a patch that is right even if the lag tolerance has been suspended or resumed since stored was read."""
    config = to_store(stored)
    patch = difference(stored, config)
    if patch.keys() & tolerance.KEYS:
        # The primary resumes the new value once every replica streams.
        patch.update({key: value for key, value in tolerance.suspend(config).items() if key in tolerance.KEYS})
    return patch


def data_exceeds_limits() -> bool:
    """Return whether this member's data was last written under a higher limit than is wanted now."""
    # Data that cannot be read is left to Patroni, which can be told to copy it again.
    control = subprocess.run(["pg_controldata", member.DATA], capture_output=True, text=True, check=False).stdout
    recorded, wanted = dict(re.findall(r"(\w+) setting: +(\d+)", control)), parameters()
    return any(int(recorded.get(short, 0)) > int(wanted[name]) for name, short in LIMITS.items())


def check(file: Path = member.FILES / "settings.conf", origin: str = "spec.config") -> None:
    """Refuse with PostgreSQL's objections. Patroni would drop such a setting with only a warning."""
    command = ["postgres", "-C", "port", "-D", str(member.RUN), f"--config-file={file}"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode != 0:
        noise = re.compile(r"skipping missing configuration file|contains errors$")
        lines = [line for line in done.stderr.splitlines() if not noise.search(line)]
        objections = [re.sub(r'^.*\] (LOG|FATAL): +| in file ".*" line \d+$', "", line) for line in lines]
        raise program.Refusal(f"{origin}: " + "\n".join(objections))


if __name__ == "__main__":
    program.main(lambda: check(Path(sys.argv[1]), sys.argv[2]))
