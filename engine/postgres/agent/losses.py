"""Says what a former primary had written that its successor lacks. Only this member can know that."""

import time

import member
import patroni
from facts import Facts
from program import log, utc, write_private
from timelines import parse_forks

# How far this member had come as a primary that waited for no standby.
# In the data directory, pg_rewind would remove it.
REACHED = member.beside_data("reached")
SAID_FOR = 24 * 3600


def names_a_standby() -> bool:
    """Commits wait for as long as Patroni leaves this setting in place, even for a standby that has gone."""
    return "\nsynchronous_standby_names = " in (member.DATA / "postgresql.conf").read_text(errors="replace")


class Losses:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.said_at = facts, 0.0

    def as_primary(self, now: patroni.Status, commits_wait: bool) -> None:
        waits = commits_wait and names_a_standby()
        if not waits and "timeline" in now and "xlog" in now:
            reached = f"{now['database_system_identifier']} {now['timeline']} {now['xlog']['location']}"
            write_private(REACHED, reached.encode())

    def as_replica(self, now: patroni.Status) -> None:
        """Run once it streams, and so has its primary's history."""
        if time.monotonic() - self.said_at > SAID_FOR:
            self.facts.lost = ""
        # A loss of power can leave the file empty.
        reached = REACHED.read_text().split() if REACHED.exists() else []
        if not reached or "timeline" not in now:
            return
        system, timeline, position = reached[0], int(reached[1]), int(reached[2])
        if system == now["database_system_identifier"]:
            if now["timeline"] <= timeline:
                return
            text = (member.DATA / "pg_wal" / f"{now['timeline']:08X}.history").read_text()
            # The successor may have left this member's past on an earlier timeline.
            forks = parse_forks(text)
            parted = max((fork for parent, fork in forks.items() if parent <= timeline), default=position)
            if (lost := position - parted) > 0:
                self.report(f"its successor lacks at least {lost} bytes of the WAL that it wrote as the primary")
        REACHED.unlink()

    def report(self, loss: str) -> None:
        self.facts.lost, self.said_at = f"{loss} until {utc(REACHED.stat().st_mtime)}", time.monotonic()
        log(self.facts.lost)
