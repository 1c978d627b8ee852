#!/usr/bin/env python3
"""Prints a member's log as one JSON object on each line.

Its input has the text of Patroni and of the scripts. The arguments are the pipes into which PostgreSQL writes its own
JSON, and the text of the programs that it runs.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import threading
from datetime import datetime, timezone

printing = threading.Lock()


def relay(descriptor: int, logger: str | None) -> None:
    with open(descriptor, encoding="utf-8", errors="replace", newline="\n") as lines:
        for line in lines:
            text = line.removesuffix("\n")
            if logger:
                now = datetime.now(timezone.utc).strftime("%Y-%m-%d %H:%M:%S.%f")[:-3] + " UTC"
                text = json.dumps({"timestamp": now, "logger": logger, "message": text}, ensure_ascii=False)
            with printing:
                sys.stdout.buffer.write(text.encode() + b"\n")
                sys.stdout.buffer.flush()


if __name__ == "__main__":
    # The last lines of a shutdown come after the signal.
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, signal.SIG_IGN)
    # A pipe that is open for writing too never ends, and so outlasts a restart of PostgreSQL.
    for pipe, name in ((sys.argv[1], None), (sys.argv[2], "postgres")):
        threading.Thread(target=relay, args=(os.open(pipe, os.O_RDWR), name), daemon=True).start()
    relay(sys.stdin.fileno(), "member")
    # The threads may hold the lock of the output, which an ordinary exit would wait for.
    os._exit(0)
