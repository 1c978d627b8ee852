"""Has the pool hold its clients while the primary changes.

The request is a session on the primary, which pool_keeper.py looks for. It ends with the process that asked, or
after a minute if that has gone silent, so nothing can leave the pool paused.

Run as a program, this prints a line once the local server's pools are held, and keeps them so for that minute.
"""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

import program
import psql

LONGEST = 60
# The application names of sessions: the request, and that of a pool which has yet to heed it.
HOLD_REQUEST, UNHELD_POOL = "podwright-hold", "podwright-pool"


def require_held(host: str) -> None:
    names = psql.query("SELECT application_name FROM pg_stat_activity WHERE usename = 'postgres'", host=host)
    if UNHELD_POOL in names.splitlines():
        raise program.Failure("some of its clients are in a transaction")


@contextmanager
def pools(host: str, seconds: int) -> Iterator[None]:
    """Enter once every pool's transactions have ended or the time is up. No error here keeps a primary in its role."""
    with ExitStack() as stack:
        try:
            if not psql.is_in_recovery(host=host):
                session = stack.enter_context(closing(psql.Session(host=host, application_name=HOLD_REQUEST)))
                session.ask(f"SELECT set_config('idle_session_timeout', '{LONGEST}s', false)")
                program.retry(seconds, lambda: require_held(host), f"{seconds} seconds have passed")
        except OSError as error:
            program.log(f"going on, although the pool does not hold its clients: {error}")
        yield


if __name__ == "__main__":
    with pools(os.environ["PGHOST"], 5):
        print(flush=True)
        time.sleep(LONGEST)
