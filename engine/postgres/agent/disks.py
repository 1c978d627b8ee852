"""Says how full this member's volumes are, so that the planner can grow them.

start.sh runs it before anything is written, since a member with a full disk may not get as far as its watcher.
"""

import os
from contextlib import suppress
from pathlib import Path

import member
from facts import Facts, Usage

# Each change wakes the operator, so the percentage is rounded down to a multiple of this.
STEP = 5


def usage(directory: Path) -> Usage:
    """Blocks that only root may use count as neither used nor free, as for df."""
    system = os.statvfs(directory)
    used = system.f_blocks - system.f_bfree
    percent = 100 * used // max(1, used + system.f_bavail)
    return {"bytes": system.f_blocks * system.f_frsize, "usedPercent": percent - percent % STEP}


def measure(facts: Facts) -> None:
    volumes = {"data": usage(Path(os.environ.get("PODWRIGHT_DATA_VOLUME", member.DATA.parent)))}
    if wal := os.environ.get("PODWRIGHT_WAL_DIR"):
        volumes["wal"] = usage(Path(wal).parent)
    facts.volumes = volumes


def report_if_full() -> None:
    facts = Facts()
    measure(facts)
    if any(volume["usedPercent"] >= 100 - STEP for volume in facts.volumes.values()):
        facts.publish()


if __name__ == "__main__":
    with suppress(OSError):
        report_if_full()
