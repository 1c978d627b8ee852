"""Frees the pool of connections to a server whose node is dead or cut off.

Keepalives do not cover a connection on which a query has been sent. The kernel tries that for a quarter of an hour,
and meanwhile it has one of the pool's places. tcp_user_timeout would end it, but also each client that is slow to read.
"""

import time
from pathlib import Path

import pool_console
import psql
from program import log

ESTABLISHED = "01"
# The kernel doubles its wait from 0.2 seconds, so these take about 13. A peer that is only busy causes none.
RETRANSMISSIONS = 6


def silent_ports(retransmissions: int = RETRANSMISSIONS) -> set[int]:
    """Return the local ports of the Pod's connections whose peer's kernel has stopped answering."""
    tables = [table.read_text("ascii") for table in Path("/proc/self/net").glob("tcp*")]
    rows = [line.split() for table in tables for line in table.splitlines()[1:]]
    silent = [row[1] for row in rows if row[3] == ESTABLISHED and int(row[6], 16) >= retransmissions]
    return {int(address.partition(":")[2], 16) for address in silent}


def drop_connections() -> None:
    """PgBouncer can end a connection that is in use only with all others of its database, which that also pauses."""
    if not (ports := silent_ports()):
        return
    for database in sorted({row["database"] for row in pool_console.show("SERVERS") if int(row["local_port"]) in ports}):
        log(f"ending the connections to {database!r}, since a server is silent")
        # The idle connections of other databases would be the next to hang.
        pool_console.run(f"KILL {psql.name(database)};\nRESUME {psql.name(database)};\nRECONNECT")


def watch() -> None:
    while True:
        time.sleep(1)
        try:
            drop_connections()
        except OSError as error:
            log(f"could not end the connections to a silent server: {error}")
