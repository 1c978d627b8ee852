"""How the agent's programs log, wait, write a file, run another program and end."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
TERMINATION_LOG = Path("/dev/termination-log")


class Failure(OSError):
    """What may work on another try."""


class Refusal(Exception):
    """What trying again cannot mend."""


def log(text: str) -> None:
    print("podwright:", text, file=sys.stderr, flush=True)


def utc(epoch: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(epoch))


def retry(seconds: float, attempt: Callable[[], T], what: str) -> T:
    """Return the result of the first attempt that raises no OSError. If time runs out, the message begins with what."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return attempt()
        except OSError as error:
            if time.monotonic() >= deadline:
                raise Failure(f"{what}: {error}") from error
        time.sleep(1)


def write_private(target: Path, content: bytes) -> bool:
    """Replace a file in one step with one that only its owner can read. Return whether that changed it."""
    # The kubelet may widen a mode for the Pod's group, and libpq then ignores the file.
    is_private = target.exists() and not target.stat().st_mode & 0o077
    if is_private and target.read_bytes() == content:
        return False
    draft = target.with_name(f".{target.name}.{os.getpid()}")
    draft.touch(mode=0o600)
    draft.write_bytes(content)
    draft.replace(target)
    return True


def run(*command: str, stdin: str = "", timeout: int = 60, reason_after: str = "podwright: ") -> str:
    """Return what a program prints. After the timeout, unless that is 0, it is ended with all that it started."""
    limited = ["timeout", "--kill-after=5", str(timeout), *command]
    done = subprocess.run(limited, input=stdin.encode(), capture_output=True, check=False)
    if done.returncode == 124:
        raise Failure(f"no answer within {timeout} seconds")
    if done.returncode != 0:
        raise Failure(" ".join(done.stderr.decode(errors="replace").rpartition(reason_after)[2].split()))
    return done.stdout.decode(errors="replace").strip()


def exit_on_signal(status: int) -> None:
    """Process 1 ignores a signal that it does not handle."""
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: sys.exit(status))


def main(task: Callable[[], object], ends_container: bool = True) -> None:
    """Run a task, and end as fail and refuse do in shell: a Job is not tried again after the status 64."""
    exit_on_signal(143)
    try:
        task()
    except (OSError, Refusal) as error:
        log(str(error))
        if ends_container and TERMINATION_LOG.exists():
            with suppress(OSError):
                TERMINATION_LOG.write_text(f"{error}\n", encoding="utf-8", errors="replace")
        sys.exit(64 if isinstance(error, Refusal) else 1)
