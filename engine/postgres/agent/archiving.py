"""Reports the condition Archiving, and what can be restored. Only the primary does."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import credentials
import member
import program
from facts import Facts
from patroni import Status, is_primary

CONDITION = "Archiving"
HAS_SECOND = "PODWRIGHT_SECOND_TYPE" in os.environ
STATUS_FILES = member.DATA / "pg_wal" / "archive_status"
# Seconds for which one segment may wait: after a push has failed, and without any answer.
FAILING, HANGING = 15, 120
# Seconds between readings of the repository. An idle server pushes nothing, and would never notice a revoked key.
SURVEY, RETRY = 120, 10
# Looking for gaps lists every segment, so it waits this long unless the backups or the timeline change.
GAP_SEARCH = 3600
# Seconds between heartbeats. owner.sh counts on this being well within a lease.
HEARTBEAT = 60


class Repository:
    """What the scripts note of one repository, and what the primary does for it besides archiving."""

    def __init__(self, location: str = "REPOSITORY") -> None:
        self.location = location
        suffix = ".second" if location == "SECOND" else ""
        # wal.sh leaves the cause of its last failure here.
        self.last_error = member.RUN / f"archive-fault{suffix}"
        # While this exists, no backup leads to this timeline. push.sh has written why, and takes one.
        self.gap = member.beside_data(f"gap{suffix}")
        self.missed = member.beside_data(f"missed{suffix}")

    def first_missed(self) -> str:
        """Return the oldest file that only the other repository has."""
        return min((file.name for file in self.missed.glob("*")), default="") if HAS_SECOND else ""

    def lacks_wal(self) -> bool:
        # A catch-up that fails writes the gap before it forgets what was missed.
        return bool(self.first_missed()) or self.gap.exists()

    def beat(self, now: Status) -> None:
        """Show that this cluster still writes to its archive, so that no other copy of it resumes from there."""
        if is_primary(now):
            program.run(str(member.FILES / "survey.sh"), "beat", self.location)

    def catch_up(self, now: Status) -> None:
        if HAS_SECOND and is_primary(now) and self.lacks_wal():
            program.run(str(member.FILES / "two-repositories.sh"), "catch-up", self.location, timeout=600)


def modified(path: Path) -> float:
    """PostgreSQL renames and removes its status files at any time."""
    with suppress(FileNotFoundError):
        return path.stat().st_mtime
    return 0


def read(note: Path) -> str:
    with suppress(FileNotFoundError):
        return note.read_text(errors="replace").strip()
    return ""


def has_ended(log: Path) -> bool:
    """take-backup.sh ends a backup's log, which can be long, with its exit status."""
    with suppress(FileNotFoundError), log.open("rb") as text:
        text.seek(max(0, log.stat().st_size - 16))
        return b"\nexit " in text.read()
    return False


class Survey:
    """Reads the repository. It has a thread to itself, since a store may hang."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.ends: list[int] | None = None
        self.since: int | None = None
        self.searched: tuple[list[int], int, bool, bool, float] | None = None
        self.error = ""
        self.failures = self.gaps_in_a_row = 0
        self.due = 0.0
        self.changed = (0.0, False)

    def read(self, now: Status) -> None:
        script, location = str(member.FILES / "survey.sh"), self.repository.location
        lacks_wal, has_failed = self.repository.lacks_wal(), self.repository.last_error.exists()
        ends = [int(end) for end in program.run(script, "ends", location).split()]
        state = (ends, now.get("timeline", 0), lacks_wal, has_failed, time.monotonic() // GAP_SEARCH)
        # A new timeline is out of reach until its first segment is archived, so that answer is never kept.
        if state != self.searched or self.since is None:
            since = program.run(script, "since", location, timeout=600) if ends and not lacks_wal else ""
            self.since, self.searched = int(since) if since else None, state
        self.gaps_in_a_row = self.gaps_in_a_row + 1 if ends and self.since is None and not lacks_wal else 0
        self.ends = ends

    def update(self, now: Status) -> None:
        if not is_primary(now):
            self.ends, self.error, self.failures, self.due = None, "", 0, 0
            return
        news = max(map(modified, [credentials.COPIES, *filter(has_ended, member.RUN.glob("backups/*"))]))
        changed = (news, self.repository.lacks_wal())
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

    def trouble(self) -> tuple[str, str] | None:
        """Return the reason and the message of a condition, if something is wrong with this repository."""
        if missed := self.repository.first_missed():
            cause = read(self.repository.last_error) or self.error or "it is slow, or catching up"
            return "RepositoryBehind", f"WAL from {missed} on is only in the other repository: {cause}"
        if self.error:
            return "RepositoryUnreadable", self.error
        if self.repository.gap.exists():
            return "ArchiveGap", read(self.repository.gap)
        if self.ends and self.gaps_in_a_row > 2:
            return "ArchiveGap", "no backup leads to the end of the archive: take one"
        return None


class Archiving:
    def __init__(self, facts: Facts, survey: Survey, second: Survey | None = None) -> None:
        self.facts, self.survey, self.second = facts, survey, second
        self.waiting, self.since = "", 0.0
        self.archived = 0.0

    def why_stuck(self) -> str:
        """A long queue that moves is no error, so only the time that one file has been first counts."""
        first = min(STATUS_FILES.glob("*.ready"), default=None)
        if first is None or first.name != self.waiting:
            self.waiting, self.since = first.name if first else "", time.time()
            return ""
        waited = time.time() - self.since
        last_error = self.survey.repository.last_error
        has_failed = modified(last_error) >= modified(first) > 0
        if has_failed and waited > FAILING:
            return f"{first.stem} cannot be archived: {read(last_error)}"
        return f"{first.stem} has waited for over {HANGING} seconds" if waited > HANGING else ""

    def trouble(self) -> tuple[str, str] | None:
        if stuck := self.why_stuck():
            return "PushFailing", stuck
        if not self.second:
            return self.survey.trouble()
        first, second = self.survey.trouble(), self.second.trouble()
        if not second and self.survey.ends and self.second.ends == []:
            second = "NoBackup", "it has no backup of this cluster yet"
        named = {"spec.backup.repository": first, "spec.backup.secondRepository": second}
        messages = [f"{field}: {trouble[1]}" for field, trouble in named.items() if trouble]
        worst = first or second
        return (worst[0], "; ".join(messages)) if worst else None

    def update(self, now: Status) -> None:
        ends = self.survey.ends
        if not is_primary(now):
            self.waiting, self.archived = "", 0
            self.facts.forget(CONDITION)
            self.facts.set_backups()
            return
        if trouble := self.trouble():
            self.facts.set(CONDITION, "False", *trouble)
        elif ends is not None and not self.second:
            self.facts.set(CONDITION, "True", "Archiving", "the repository answers, and takes the WAL")
        elif ends is not None and self.second and self.second.ends is not None:
            self.facts.set(CONDITION, "True", "Archiving", "both repositories answer, and take the WAL")
        self.set_backups(now, ends or [])

    def set_backups(self, now: Status, ends: list[int]) -> None:
        """Speaks of the first repository, which a restore reads unless it is told otherwise."""
        # Each has the time at which its segment was closed. Those of earlier timelines were made on a replica.
        done = max(map(modified, STATUS_FILES.glob(f"{now.get('timeline', 0):08X}{'?' * 16}.done")), default=0)
        # A segment is noted as missed before it is done, so this is asked second.
        if self.survey.repository.lacks_wal():
            self.survey.since, self.survey.due = None, min(self.survey.due, time.monotonic() + RETRY)
        since = self.survey.since
        if not ends:
            self.facts.set_backups()
        elif since is None:
            self.facts.set_backups(latest=ends[-1])
        else:
            self.archived = max(self.archived, done)
            # A backup's end is known to the second, so only the next second is sure to follow it.
            until = max(since + 1, ends[-1], self.archived)
            self.facts.set_backups(latest=ends[-1], restorableFrom=since + 1, restorableUntil=until)


def duties(facts: Facts, now: Callable[[], Status]) -> list[tuple[Callable[[], None], int]]:
    """Return each duty with the seconds between its turns, or 0 for the usual. No two repositories share one."""
    surveys = [Survey(Repository(location)) for location in ("REPOSITORY", "SECOND")[: 1 + HAS_SECOND]]
    paced = [(Archiving(facts, *surveys).update, 0)]
    for survey in surveys:
        paced += [(survey.update, 0), (survey.repository.beat, HEARTBEAT), (survey.repository.catch_up, RETRY)]
    return [(partial(lambda duty: duty(now()), duty), pace) for duty, pace in paced]
