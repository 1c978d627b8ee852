"""Has a replica copied again when the WAL that it needs is gone. This runs on the primary.

A copy deletes the replica's data, so that must be an earlier state of the primary's, and nothing more.
"""

import time

import patroni
import psql
from patroni import Peer, Status
from program import log
from timelines import parse_forks

# The name of a segment is its timeline in 8 digits, and then its position.
IS_GONE = """SELECT substr(pg_walfile_name('0/0'::pg_lsn + {0} + 1), 9) < min(substr(name, 9) COLLATE "C")
  FROM pg_ls_waldir() WHERE name ~ '^[0-9A-F]{{24}}$'"""


def end_of_wal(replica: Status) -> int:
    xlog = replica.get("xlog", {})
    return max(xlog.get("received_location") or 0, xlog.get("replayed_location") or 0)


def is_earlier_state(replica: Status, primary: Status) -> bool:
    if replica.get("database_system_identifier") != primary["database_system_identifier"]:
        return False
    ends = {primary["timeline"]: primary["xlog"]["location"]}
    if replica.get("timeline") not in ends:
        lines = psql.query(f"SELECT pg_read_file('pg_wal/{primary['timeline']:08X}.history', 0, 1 << 24, true)")
        ends = parse_forks(lines)
    return end_of_wal(replica) <= ends.get(replica.get("timeline", 0), 0)


class Recopy:
    def __init__(self) -> None:
        self.stalled: dict[str, tuple[int, float]] = {}

    def update(self, now: Status, missing: list[Peer], ttl: int) -> None:
        """Missing are the replicas that should stream and do not. One that reads the archive moves, and is let be."""
        before, self.stalled = self.stalled, {}
        if not patroni.is_primary(now) or now.get("pause"):
            return
        for peer in missing:
            replica = patroni.status_of(peer) if peer.get("state") in ("running", "in archive recovery") else {}
            position = end_of_wal(replica)
            if replica.get("role") != "replica" or not position or replica["xlog"].get("paused"):
                continue
            name = peer["name"]
            last, since = before.get(name, (0, 0.0))
            self.stalled[name] = (position, since if position == last else time.monotonic())
            is_overdue = time.monotonic() - self.stalled[name][1] > 2 * ttl
            if is_overdue and psql.query(IS_GONE.format(position)) == "t" and is_earlier_state(replica, now):
                log(f"copying {name} again, since the WAL that it needs is gone")
                patroni.Client(name, peer["host"]).request("POST", "/reinitialize", {})
