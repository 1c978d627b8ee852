#!/usr/bin/env python3
"""Runs before Patroni is told to stop, so that no replica succeeds a primary without all of its WAL.

A primary's shutdown sends the last WAL to the replicas that stream, and Patroni then publishes where it ends.
"""

import time
from contextlib import suppress

import api_server
import exclusion
import patroni
import program
import psql
import tolerance
from replication import commits_alone


def require_standby() -> None:
    """A replica that has just begun to stream may not take over until Patroni's next turn has recorded it."""
    own, is_unrecorded = patroni.Client(), False
    with suppress(OSError):
        candidates = patroni.streaming_from(own.status()).difference(exclusion.excluded())
        peers = [peer for peer in own.members() if peer["name"] in candidates]
        is_unrecorded = bool(peers) and commits_alone(own.config(), peers)
    if is_unrecorded:
        raise program.Failure("Patroni has recorded no standby")


def prepare() -> None:
    # A member that cannot tell may be the primary.
    with suppress(OSError):
        if patroni.Client().status().get("role") == "replica":
            return
    try:
        api_server.edit_config(tolerance.suspend)
        # The replicas' Patroni must have read that before the lock is free.
        time.sleep(1)
        with suppress(program.Failure):
            program.retry(12, require_standby, "no replica may take over")
    finally:
        # Patroni does not renew the lock during a shutdown, so that must be left with little to write.
        # Clients still commit meanwhile, and a short grace period must not end in a kill, so the wait is brief.
        psql.query("CHECKPOINT", 10)


if __name__ == "__main__":
    try:
        prepare()
    except OSError as error:
        program.log(f"stopping unprepared: {error}")
