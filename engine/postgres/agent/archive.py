"""Answers repository.sh's questions about an archive.

Usage: archive.py TOOL [TOOL'S ARGUMENTS...] -- QUESTION [ARGUMENTS...]
It exits with 64 and prints the reason for a refusal, with 2 for an error, and with 3 for a Clash.
"""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import history
import ownership
import reach
from history import History, Route, Target
from program import Refusal, log, run, utc
from store import Clash, Store
from timelines import parse_position

Question = Callable[..., object]
# This sorts after the name of every segment.
NO_SEGMENT = "G"


def requested_target() -> Target:
    def get(name: str) -> str:
        return os.environ.get(f"PODWRIGHT_{name}", "")

    moment = get("TARGET_TIME")
    form = "%Y-%m-%d %H:%M:%S.%f%z" if "." in moment else "%Y-%m-%d %H:%M:%S%z"
    return Target(
        backup=get("BACKUP_ID"),
        timeline=get("TARGET_TIMELINE") or "latest",
        time=datetime.strptime(f"{moment}00", form) if moment else None,
        position=parse_position(get("TARGET_LSN")) if get("TARGET_LSN") else None,
        transaction=get("TARGET_TRANSACTION"),
        name=get("TARGET_NAME"),
        immediate=bool(get("TARGET_IMMEDIATE")),
    )


def plan(store: Store, where: str, aim: str, newest: str = "", stopped: str = "") -> None:
    """Prints the backup, its timeline, the timeline to follow, and the name of the segment after the last one needed.

    The aim is "target", or "backup" to prove no more than that the backup becomes consistent. A restore
    without a target must also get as far as the segment called newest, and to the one before that in
    which a member stopped.
    """
    target = requested_target()
    backups = store.backups()
    early = history.candidates(backups, target, where)
    paths = store.wal(early[-1].system)
    route = history.choose(early, backups, paths, target, lambda name: store.read(paths[name]).decode(errors="replace"))
    major = int(re.findall(r"\d+", run("postgres", "--version"))[0])
    if route.backup.major != major:
        raise Refusal(f"backup {route.backup.id} is of PostgreSQL {route.backup.major}, and the image has {major}")
    goal = Target(immediate=True) if aim == "backup" else target
    last = reach.prove(route, goal, lambda name: store.read(paths[name]))
    if target != Target(backup=target.backup):
        newest = stopped = ""
    if newest and newest not in route.segments(last):
        raise Refusal(
            f"the archive does not lead from backup {route.backup.id} to the primary's WAL segment {newest}: "
            "take a backup first"
        )
    if stopped and last < route.number(stopped) - 1:
        raise Refusal(
            f"the members stopped before WAL segment {route.name(last + 1)} was archived: "
            "abandon the restore and ask again, or set spec.restore.skipCheck to give its rows up"
        )
    print(route.backup.id, route.backup.timeline, route.history.timeline, route.name(last + 1))


def describe(store: Store) -> None:
    """Lists the backups for a person."""
    for backup in store.backups():
        kind = "full" if backup.full else "differential" if backup.differential else "incremental"
        position = history.position_text(backup.end_position)
        print(f"{backup.id} ({kind}) ended {utc(backup.end_epoch)} at {position} on timeline {backup.timeline}")
    if start := since(store):
        log(f"WAL is continuous from {utc(start)} to the end of the archive")
    else:
        log("no backup leads to the end of the archive")


def ends(store: Store) -> None:
    print(*(backup.end_epoch for backup in store.backups()), sep="\n")


def end_of(store: Store, backup_id: str) -> str:
    return "the end of the backup, at " + next(utc(each.end_epoch) for each in store.backups() if each.id == backup_id)


def since(store: Store) -> int | None:
    """Returns the end of the earliest backup from which WAL is continuous to the end of the archive."""
    every = store.backups()
    if not every:
        return None
    own = [backup for backup in every if backup.system == every[-1].system]
    paths = store.wal(own[-1].system)
    timeline = history.newest_timeline(own[-1], every, paths)
    path = paths.get(f"{timeline:08X}.history")
    past = History.parse(timeline, store.read(path).decode(errors="replace") if path else "")
    routes = [Route(backup, past, paths) for backup in own if past.holds(backup)]
    gaps = routes[0].missing(routes[-1].last()) if routes else []
    for route in routes:
        if not gaps or route.number(gaps[-1]) < route.number(route.backup.first_segment):
            return route.backup.end_epoch
    return None


def unarchived(store: Store, history_file: str) -> None:
    """Prints the files of earlier timelines that the archive needs to lead from its last backup to a new one."""
    timeline = history.timeline_of(Path(history_file).name)
    past = History.parse(timeline, Path(history_file).read_text(encoding="utf-8", errors="replace"))
    every = store.backups()
    if not every:
        return
    usable = [backup for backup in every if backup.system == every[-1].system and past.holds(backup)]
    if not usable:
        raise Refusal(f"no backup leads to timeline {timeline}")
    paths = store.wal(usable[-1].system)
    route = Route(usable[-1], past, paths)
    for number in (timeline, *past.forks):
        local = Path(history_file).with_name(f"{number:08X}.history")
        is_in_both = local.name in paths and local.exists()
        if is_in_both and store.read(paths[local.name]) != local.read_bytes():
            taken = f"the archive holds another member's timeline {number}"
            raise Clash(f"{taken}: switch over, to begin a new one") if number == timeline else Refusal(taken)
    # The tools find the latest timeline by counting history files up.
    for name in (f"{parent:08X}.history" for parent in past.forks):
        if name not in route.archived and Path(history_file).with_name(name).exists():
            print(name)
    for name in route.missing(max(past.forks.values()) // route.backup.segment_size - 1):
        print(name)


def end(store: Store) -> None:
    every = store.backups()
    if not every:
        raise OSError("the archive holds no backup")
    size = every[-1].segment_size
    names = filter(history.SEGMENT.fullmatch, store.wal(every[-1].system))
    print((history.segment_number(max(names, default=every[-1].last_segment), size) + 1) * size)


def last_timeline(store: Store) -> None:
    print(max([1, *(backup.timeline for backup in store.backups()), *map(history.timeline_of, store.wal(None))]))


def to_keep(store: Store, keep: str, days: str) -> None:
    print(history.full_backups_to_keep(store.backups(), int(keep), int(days), time.time()))


def extent(store: Store) -> str:
    """Returns "empty", "no-backup", or a text that sorts later for the archive that a restore gets further in."""
    every = store.backups()
    if not every:
        return "no-backup" if ownership.owner(store) or store.wal(None) else "empty"
    segments = filter(history.SEGMENT.fullmatch, store.wal(every[-1].system))
    return f"{max([every[-1].last_segment, *segments])}-{'whole' if since(store) else 'broken'}"


def wal_names(store: Store) -> str:
    return "\n".join(store.current_wal())


def lacks(store: Store) -> str:
    """Returns those of the names in the input that the archive needs and does not have, with history files first."""
    own, every = store.current_wal(), store.backups()
    # The first backup may be under way.
    first = every[-1].first_segment if every else min(filter(history.SEGMENT.fullmatch, own), default=NO_SEGMENT)
    names = sorted(set(sys.stdin.read().split()) - own.keys())
    segments = [name for name in names if history.SEGMENT.fullmatch(name) and name >= first]
    return "\n".join([*filter(history.HISTORY.fullmatch, names), *segments])


def open_store(tool: str, *arguments: str) -> Store:
    # An image need have only the tool that it uses.
    if tool == "pgbackrest":
        from store_pgbackrest import PGBackRest

        return PGBackRest(*arguments)
    from store_barman import Barman

    return Barman(list(arguments))


def http_status(error: Exception) -> str:
    """The S3 client leaves the status out of its message."""
    response = getattr(error, "response", None)
    status = response.get("ResponseMetadata", {}).get("HTTPStatusCode") if isinstance(response, dict) else None
    return f"HTTP {status}: " if status else ""


QUESTIONS: list[Question] = [plan, describe, ends, end_of, since, unarchived, end, last_timeline, to_keep, extent]
QUESTIONS += [wal_names, lacks, ownership.owner, ownership.sign, ownership.replace_owner, ownership.trace]


def main(arguments: list[str]) -> int:
    split = arguments.index("--")
    question, *rest = arguments[split + 1 :]
    try:
        answer = {known.__name__.replace("_", "-"): known for known in QUESTIONS}[question]
        if (result := answer(open_store(*arguments[:split]), *rest)) is not None:
            print(result)
    except Refusal as refusal:
        print(refusal)
        return 64
    except Clash as clash:
        print(f"ERROR: {clash}", file=sys.stderr)
        return 3
    except Exception as error:  # each store's library has exceptions of its own
        print(f"ERROR: {http_status(error)}{error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
