"""Frees the pool of connections to a server whose node is dead or cut off.

Keepalives do not cover a connection that has data to deliver. The kernel tries that for a quarter of an hour, and
meanwhile it has one of the pool's places. tcp_user_timeout would end it, but also each client that is slow to read.
"""

import time
from pathlib import Path

import pool_console
import psql
from program import log

# As /proc/net/tcp writes a connection's state, and its timer while the peer has no room for more data.
ESTABLISHED, PROBING = "01", "04:"
# The kernel doubles its wait from 0.2 seconds, so these take about 13. A peer that is only busy answers each.
RETRANSMISSIONS, PROBES = 6, 3


def is_silent(row: list[str]) -> bool:
    state, timer, retransmissions, probes = row[3], row[5], int(row[6], 16), int(row[8])
    gets_no_answer = probes >= PROBES if timer.startswith(PROBING) else retransmissions >= RETRANSMISSIONS
    return state == ESTABLISHED and gets_no_answer


def silent_ports() -> set[int]:
    """Return the local ports of the Pod's connections whose peer's kernel has stopped answering."""
    tables = [table.read_text("ascii") for table in Path("/proc/self/net").glob("tcp*")]
    rows = [line.split() for table in tables for line in table.splitlines()[1:]]
    return {int(row[1].partition(":")[2], 16) for row in rows if is_silent(row)}


class Sweeper:
    """PgBouncer ends a connection that is in use only with all others of its database, which it then leaves paused."""

    def __init__(self) -> None:
        # An earlier keeper may have been stopped in between.
        self.may_be_paused = True

    def sweep(self) -> None:
        ports = silent_ports()
        servers = pool_console.show("SERVERS") if ports else []
        for database in sorted({row["database"] for row in servers if int(row["local_port"]) in ports}):
            log(f"ending the connections to {database!r}, since a server is silent")
            self.may_be_paused = True
            # The idle connections of other databases would be the next to hang.
            pool_console.run(f"KILL {psql.name(database)};\nRECONNECT")
        if self.may_be_paused:
            for row in pool_console.show("DATABASES"):
                if row["paused"] == "1":
                    pool_console.run(f"RESUME {psql.name(row['name'])}")
            self.may_be_paused = False

    def run(self) -> None:
        while True:
            time.sleep(1)
            try:
                if pool_console.is_listening():
                    self.sweep()
            except OSError as error:
                log(f"could not look for a silent server: {error}")
