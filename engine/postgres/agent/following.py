"""Reports the condition Following: whether a standby cluster gets its WAL, and how far it is behind."""

import os
import time

import member
import psql
from facts import Facts
from patroni import Status
from program import Failure, run
from timelines import parse_position

CONDITION = "Following"
HOST = os.environ.get("PODWRIGHT_SERVER_HOST", "")
PORT = os.environ.get("PODWRIGHT_SERVER_PORT", os.environ["PGPORT"])
# Seconds between listings of the other cluster's archive.
SURVEY = 60
MEGABYTE = 1 << 20


def replayed() -> int:
    return parse_position(psql.query("SELECT pg_last_wal_replay_lsn()"))


def spell(lag: int) -> str:
    """Round up to a power of two, since every change is a write to the API server."""
    return f"under {1 << (max(lag, 0) // MEGABYTE).bit_length()} MB"


class Following:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.last_healthy = time.monotonic()
        self.position = self.archived = self.lead = 0
        self.due = 0.0

    def by_stream(self) -> tuple[str, str]:
        end = parse_position(psql.identify_system(host=HOST, port=PORT))
        if psql.query("SELECT status FROM pg_stat_wal_receiver") != "streaming" and end != replayed():
            raise Failure(f"{HOST} answers, and no WAL streams from it: see this member's log")
        return "Streaming", f"{spell(end - replayed())} behind {HOST}"

    def by_archive(self) -> tuple[str, str]:
        if time.monotonic() > self.due:
            position = replayed()
            self.archived = int(run(str(member.FILES / "survey.sh"), "source-end", timeout=600))
            self.lead = position - self.archived
            self.due = time.monotonic() + SURVEY
        before, self.position = self.position, replayed()
        size = int(psql.query("SELECT setting FROM pg_settings WHERE name = 'wal_segment_size'"))
        # Part of one segment may have come by an earlier stream.
        if self.lead > size:
            raise Failure("the archive ends before this replay, as after a restore: make the standby anew")
        lag = self.archived - self.position
        # The last record of a segment may go on in one that is not archived yet.
        if self.position == before and lag > size:
            raise Failure(f"replay stands still, {spell(lag)} behind the archive")
        return "Replaying", f"{spell(lag)} behind the archive"

    def update(self, now: Status, ttl: int) -> None:
        if now.get("role") != "standby_leader":
            self.last_healthy = time.monotonic()
            self.facts.forget(CONDITION)
            return
        try:
            reason, message = self.by_stream() if HOST else self.by_archive()
        except OSError as error:
            if time.monotonic() - self.last_healthy > ttl:
                self.facts.set(CONDITION, "False", "NotFollowing", str(error))
            return
        self.last_healthy = time.monotonic()
        self.facts.set(CONDITION, "True", reason, message)
