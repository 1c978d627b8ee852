"""Proves, before any data is replaced, that the archive holds the WAL from a backup to a target."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from datetime import datetime, timezone
from pathlib import Path

from history import Route, Target
from program import Refusal

Read = Callable[[str], bytes]

ENDING = re.compile(
    r"tx: +(\d+), .* desc: (?:COMMIT|ABORT)(?:_PREPARED (\d+):)? (\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{6})"
)


def dump(name: str, read: Read, manager: str) -> str:
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, name).write_bytes(read(name))
        # It ends with an error where a record goes on in the next segment.
        command = ["pg_waldump", f"--rmgr={manager}", f"{directory}/{name}"]
        done = subprocess.run(command, env={**os.environ, "TZ": "UTC"}, capture_output=True, check=False)
        return done.stdout.decode(errors="replace")


def holds(segments: Sequence[str], target: Target, read: Read) -> bool:
    """Reads backwards, since for a time the last transaction to end settles it."""
    for name in reversed(segments):
        if target.name:
            if f"desc: RESTORE_POINT {target.name}\n" in dump(name, read, "XLOG"):
                return True
            continue
        endings = ENDING.findall(dump(name, read, "Transaction"))
        if target.time is not None and endings:
            return max(datetime.fromisoformat(at).replace(tzinfo=timezone.utc) for _, _, at in endings) > target.time
        ended = {int(prepared or own) for own, prepared, _ in endings}
        if target.transaction and int(target.transaction) % (1 << 32) in ended:
            return True
    return False


def prove(route: Route, target: Target, read: Read) -> int:
    """Returns the number of the last segment that recovery may need, or refuses."""
    consistent, last = route.number(route.backup.last_segment), route.last()
    if target.immediate:
        last = consistent
    elif target.position is not None:
        wanted = max(consistent, target.position // route.backup.segment_size)
        if wanted > last:
            place, end = route.name(wanted), route.name(last)
            raise Refusal(f"the target is in WAL segment {place}, and the archive ends with {end}")
        last = wanted

    missing = route.missing(last)
    if not missing:
        if target.time is not None and not holds(route.segments(last), target, read):
            raise Refusal(
                "the archive holds no commit after the target, so recovery could not tell that it got there: "
                "remove the time to restore all of it"
            )
        return last
    before = route.number(missing[0]) - 1
    by_content = target.time is not None or target.name or target.transaction
    backup_is_whole = before >= consistent
    if backup_is_whole and by_content and holds(route.segments(before), target, read):
        return before
    remedy = "a target before it, an earlier timeline, or another backup" if backup_is_whole else "another backup"
    lack = f"the archive lacks WAL segment {missing[0]}, which backup {route.backup.id} needs to reach the target"
    raise Refusal(f"{lack}: name {remedy}")
