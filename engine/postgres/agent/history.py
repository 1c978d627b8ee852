"""Which backup leads to a target, and which WAL lies between the two. Nothing here does I/O."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from program import Refusal, utc
from timelines import parse_forks

SEGMENT = re.compile(r"[0-9A-F]{24}")
HISTORY = re.compile(r"(?!FFFFFFFF)[0-9A-F]{8}\.history")


def position_text(position: int) -> str:
    return f"{position >> 32:X}/{position & 0xFFFFFFFF:X}"


def segment_name(timeline: int, number: int, size: int) -> str:
    high, low = divmod(number, (1 << 32) // size)
    return f"{timeline:08X}{high:08X}{low:08X}"


def segment_number(name: str, size: int) -> int:
    return int(name[8:16], 16) * ((1 << 32) // size) + int(name[16:24], 16)


def timeline_of(name: str) -> int:
    return int(name[:8], 16)


@dataclass(frozen=True)
class Backup:
    id: str
    full: bool
    system: str  # is equal for the backups of one database
    major: int
    first_segment: str
    last_segment: str
    segment_size: int
    end_position: int
    end_epoch: int  # rounded down
    differential: bool = False

    @property
    def timeline(self) -> int:
        return timeline_of(self.last_segment)


@dataclass(frozen=True)
class Target:
    backup: str = ""
    timeline: str = "latest"
    time: datetime | None = None
    position: int | None = None
    transaction: str = ""
    name: str = ""
    immediate: bool = False

    def follows(self, backup: Backup) -> bool:
        follows_in_time = self.time is None or backup.end_epoch < int(self.time.timestamp())
        follows_in_wal = self.position is None or backup.end_position <= self.position
        return follows_in_time and follows_in_wal


@dataclass(frozen=True)
class History:
    """A timeline, and the position at which its past leaves each earlier one."""

    timeline: int
    forks: dict[int, int] = field(default_factory=dict)

    @staticmethod
    def parse(timeline: int, text: str) -> History:
        return History(timeline, parse_forks(text))

    def holds(self, backup: Backup) -> bool:
        return backup.timeline == self.timeline or backup.end_position <= self.forks.get(backup.timeline, -1)

    def segment(self, number: int, size: int) -> str:
        """The segment in which a timeline starts belongs to the new one, which copies its first part."""
        owner = min((parent for parent, fork in self.forks.items() if number < fork // size), default=self.timeline)
        return segment_name(owner, number, size)


@dataclass(frozen=True)
class Route:
    """The WAL from a backup to the end of a history."""

    backup: Backup
    history: History
    archived: Collection[str]

    def number(self, name: str) -> int:
        return segment_number(name, self.backup.segment_size)

    def name(self, number: int) -> str:
        return self.history.segment(number, self.backup.segment_size)

    def last(self) -> int:
        """The last segment that is known to have existed. A timeline's history file is proof of its first."""
        known = [self.number(self.backup.last_segment)]
        known += [fork // self.backup.segment_size for fork in self.history.forks.values()]
        segments = filter(SEGMENT.fullmatch, self.archived)
        known += [self.number(name) for name in segments if name == self.name(self.number(name))]
        return max(known)

    def segments(self, last: int) -> list[str]:
        return [self.name(number) for number in range(self.number(self.backup.first_segment), last + 1)]

    def missing(self, last: int) -> list[str]:
        return [name for name in self.segments(last) if name not in self.archived]


def newest_timeline(backup: Backup, backups: Sequence[Backup], archived: Collection[str]) -> int:
    """A database that succeeds another in an archive starts above all of that one's timelines."""
    others = [other.timeline for other in backups if other.system != backup.system]
    successors = [timeline for timeline in others if timeline > backup.timeline]
    seen = {*map(timeline_of, archived), *(other.timeline for other in backups if other.system == backup.system)}
    return max(timeline for timeline in seen if all(timeline < successor for successor in successors))


def candidates(backups: Sequence[Backup], target: Target, where: str) -> list[Backup]:
    """Returns the backups that ended before the target, oldest first."""
    named = [backup for backup in backups if target.backup in ("", backup.id)]
    if not named:
        raise Refusal(f"there is no backup {target.backup} in {where}" if backups else f"there is no backup in {where}")
    early = [backup for backup in named if target.follows(backup)]
    if not early:
        first = f"{named[0].id}, ended at {utc(named[0].end_epoch)} and {position_text(named[0].end_position)}"
        raise Refusal(f"no backup ended before the target: the earliest that fits, {first}")
    return [backup for backup in early if backup.system == early[-1].system]


def choose(
    early: Sequence[Backup],
    backups: Sequence[Backup],
    archived: Collection[str],
    target: Target,
    read: Callable[[str], str],
) -> Route:
    """The tools' own choice goes by time alone, and so may fall on a branch of history that a restore cut off."""
    latest = early[-1]
    ends_with_the_backup = bool(target.backup) and target.immediate
    if target.timeline == "current" or ends_with_the_backup:
        timeline = latest.timeline
    elif target.timeline == "latest":
        timeline = newest_timeline(latest, backups, archived)
    else:
        timeline = int(target.timeline)
    if timeline == latest.timeline:
        return Route(latest, History(timeline), archived)

    name = f"{timeline:08X}.history"
    remedy = "set target.timeline to current, or to another number"
    if timeline > latest.timeline and name not in archived:
        raise Refusal(f"the archive lacks {name}: {remedy}")
    history = History.parse(timeline, read(name) if name in archived else "")
    for backup in reversed(early):
        if history.holds(backup):
            return Route(backup, history, archived)
    raise Refusal(f"no backup before the target leads to timeline {timeline}: {remedy}")


def full_backups_to_keep(backups: Sequence[Backup], keep: int, days: int, now: float) -> int:
    """The oldest moment of the last so many days needs the last full backup before it. 0 keeps all."""
    recent = [backup for backup in backups if backup.full and backup.end_epoch > now - days * 86400]
    return max(keep, len(recent) + 1) if days else keep
