"""PgBouncer's console, which admits its own user on its socket with no password."""

import csv
import os
from pathlib import Path

import psql

SOCKETS = "/tmp/postgresql"
CONSOLE = {"host": SOCKETS, "user": "pgbouncer", "dbname": "pgbouncer", "options": ""}


def is_listening() -> bool:
    return Path(SOCKETS, ".s.PGSQL." + os.environ["PGPORT"]).exists()


def run(commands: str) -> str:
    return psql.query(commands, psql.SILENCE, **CONSOLE)


def show(what: str) -> list[dict[str, str]]:
    table = run(f"\\pset format csv\n\\pset tuples_only off\nSHOW {what}")
    return [row for row in csv.DictReader(table.splitlines(keepends=True)) if row["database"] != CONSOLE["dbname"]]
