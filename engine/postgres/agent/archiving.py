"""Reports the condition Archiving, and what can be restored. Only the primary does."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path

import credentials
import member
import program
from facts import Facts
from patroni import Status, is_primary

CONDITION = "Archiving"
STATUS_FILES = member.DATA / "pg_wal" / "archive_status"
# wal.sh leaves the cause of its last failure here.
LAST_ERROR = member.RUN / "archive-fault"
# While this exists, no backup leads to this timeline. push.sh has written why, and takes one.
GAP = member.beside_data("gap")
# Seconds for which one segment may wait: after a push has failed, and without any answer.
FAILING, HANGING = 15, 120
# Seconds between readings of the repository. An idle server pushes nothing, and would never notice a revoked key.
SURVEY, RETRY = 120, 10
# Looking for gaps lists every segment, so it waits this long unless the backups or the timeline change.
GAP_SEARCH = 3600
# Seconds between heartbeats. owner.sh counts on this being well within a lease.
HEARTBEAT = 60


def beat(now: Status) -> None:
    """Show that this cluster still writes to its archive, so that no other copy of it resumes from there."""
    if is_primary(now):
        program.run(str(member.FILES / "survey.sh"), "beat")


def modified(path: Path) -> float:
    """PostgreSQL renames and removes its status files at any time."""
    with suppress(FileNotFoundError):
        return path.stat().st_mtime
    return 0


def has_ended(log: Path) -> bool:
    """take-backup.sh ends a backup's log, which can be long, with its exit status."""
    with suppress(FileNotFoundError), log.open("rb") as text:
        text.seek(max(0, log.stat().st_size - 16))
        return b"\nexit " in text.read()
    return False


class Survey:
    """Reads the repository. It has a thread to itself, since a store may hang."""

    def __init__(self) -> None:
        self.ends: list[int] | None = None
        self.since: int | None = None
        self.searched: tuple[list[int], int, bool, bool, float] | None = None
        self.error = ""
        self.failures = self.gaps_in_a_row = 0
        self.due = self.changed = 0.0

    def read(self, now: Status) -> None:
        script = str(member.FILES / "survey.sh")
        ends = [int(end) for end in program.run(script, "ends").split()]
        state = (ends, now.get("timeline", 0), GAP.exists(), LAST_ERROR.exists(), time.monotonic() // GAP_SEARCH)
        # A new timeline is out of reach until its first segment is archived, so that answer is never kept.
        if state != self.searched or self.since is None:
            since = program.run(script, "since", timeout=600) if ends else ""
            self.since, self.searched = int(since) if since else None, state
        self.gaps_in_a_row = self.gaps_in_a_row + 1 if ends and self.since is None else 0
        self.ends = ends

    def update(self, now: Status) -> None:
        if not is_primary(now):
            self.ends, self.error, self.failures, self.due = None, "", 0, 0
            return
        changed = max(map(modified, [credentials.COPIES, *filter(has_ended, member.RUN.glob("backups/*"))]))
        if time.monotonic() < self.due and changed == self.changed:
            return
        self.changed = changed
        try:
            self.read(now)
            self.error, self.failures = "", 0
        except OSError as error:
            self.failures += 1
            self.error = str(error) if self.failures > 1 else ""
        self.due = time.monotonic() + (RETRY if self.failures == 1 else SURVEY)


class Archiving:
    def __init__(self, facts: Facts, survey: Survey) -> None:
        self.facts, self.survey = facts, survey
        self.waiting, self.since = "", 0.0
        self.archived = 0.0

    def why_stuck(self) -> str:
        """A long queue that moves is no error, so only the time that one file has been first counts."""
        first = min(STATUS_FILES.glob("*.ready"), default=None)
        if first is None or first.name != self.waiting:
            self.waiting, self.since = first.name if first else "", time.time()
            return ""
        waited = time.time() - self.since
        has_failed = modified(LAST_ERROR) >= modified(first) > 0
        if has_failed and waited > FAILING:
            return f"{first.stem} cannot be archived: {LAST_ERROR.read_text(errors='replace')}"
        return f"{first.stem} has waited for over {HANGING} seconds" if waited > HANGING else ""

    def update(self, now: Status) -> None:
        ends = self.survey.ends
        if not is_primary(now):
            self.waiting, self.archived = "", 0
            self.facts.forget(CONDITION)
            self.facts.set_backups()
            return
        if stuck := self.why_stuck():
            self.facts.set(CONDITION, "False", "PushFailing", stuck)
        elif self.survey.error:
            self.facts.set(CONDITION, "False", "RepositoryUnreadable", self.survey.error)
        elif GAP.exists():
            self.facts.set(CONDITION, "False", "ArchiveGap", GAP.read_text(errors="replace").strip())
        elif ends and self.survey.gaps_in_a_row > 2:
            self.facts.set(CONDITION, "False", "ArchiveGap", "no backup leads to the end of the archive: take one")
        elif ends is not None:
            self.facts.set(CONDITION, "True", "Archiving", "the repository answers, and takes the WAL")
        self.set_backups(now, ends or [], None if GAP.exists() else self.survey.since)

    def set_backups(self, now: Status, ends: list[int], since: int | None) -> None:
        if not ends:
            self.facts.set_backups()
        elif since is None:
            self.facts.set_backups(latest=ends[-1])
        else:
            # Each has the time at which its segment was closed. Those of earlier timelines were made on a replica.
            done = STATUS_FILES.glob(f"{now.get('timeline', 0):08X}{'?' * 16}.done")
            self.archived = max([self.archived, *map(modified, done)])
            # A backup's end is known to the second, so only the next second is sure to follow it.
            until = max(since + 1, ends[-1], self.archived)
            self.facts.set_backups(latest=ends[-1], restorableFrom=since + 1, restorableUntil=until)
