"""Takes users' replication slots through a major upgrade. The argument names the step.

A new version cannot read the old one's WAL, so a logical slot can go along only if it has no unread change. It is then
made again before any client can write. pg_upgrade does as much from 17, but the new timeline would remove that WAL.
"""

import json
import os
import sys
import time
from typing import TypedDict

import member
import program
import psql
import slots
from program import Refusal
from psql import literal

SAVED = member.RUN / "slots.json"
# In seconds: how long a consumer gets to catch up, and how long writes are looked for.
PATIENCE, QUIET = 300, 10
# test_decoding needs none of the consumer's options, and shows the changes of every table.
PEEK = """SELECT EXISTS (SELECT FROM pg_logical_slot_peek_changes(
  'podwright_peek', NULL, 1, 'skip-empty-xacts', 'on'))"""


class Slot(TypedDict, total=False):
    slot_name: str
    plugin: str
    database: str
    active: bool
    wal_status: str
    two_phase: bool
    failover: bool


def users_slots(**server: str) -> list[Slot]:
    found = psql.query("SELECT coalesce(json_agg(s), '[]') FROM pg_replication_slots s WHERE NOT temporary", **server)
    return [slot for slot in json.loads(found) if not slots.is_a_members(slot["slot_name"])]


def sees_changes(slot: Slot, setup: str, **server: str) -> bool:
    return psql.query(f"{setup}; {PEEK}", 0, dbname=slot["database"], **server).endswith("t")


def refuse_unread(slot: Slot, **server: str) -> None:
    name = literal(slot["slot_name"])
    copy = f"SELECT FROM pg_copy_logical_replication_slot({name}, 'podwright_peek', true, 'test_decoding')"
    if sees_changes(slot, copy, **server):
        raise Refusal(
            f"the slot {slot['slot_name']} has changes that its consumer has not confirmed, and an upgrade would lose "
            "them: keep the consumer connected, or drop the slot"
        )


def advance(slot: Slot, position: str, **server: str) -> None:
    where = f"FROM pg_replication_slots WHERE slot_name = {literal(slot['slot_name'])}"
    psql.query(
        f"SELECT pg_replication_slot_advance(slot_name, {position}) {where}", 0, dbname=slot["database"], **server
    )


def await_consumer(slot: Slot, column: str, before: str, **server: str) -> None:
    position, deadline = psql.query("SELECT pg_current_wal_flush_lsn()", **server), time.monotonic() + PATIENCE
    has_passed = (
        f"SELECT {column} >= '{position}' FROM pg_replication_slots WHERE slot_name = {literal(slot['slot_name'])}"
    )
    while psql.query(f"{before}; {has_passed}", 600, **server) != "t":
        if time.monotonic() > deadline:
            raise Refusal(f"the consumer of the slot {slot['slot_name']} has not caught up in {PATIENCE} seconds")
        time.sleep(3)


def rehearse() -> None:
    """A shutdown waits for a connected consumer, so one that keeps up now will have read everything."""
    server = {"host": os.environ["PODWRIGHT_PRIMARY_HOST"]}
    # Before 17, a shutdown does not save how far a consumer has come.
    forgets = int(psql.query("SHOW server_version_num", **server)) < 170000
    for slot in users_slots(**server):
        if not slot["plugin"]:
            continue
        if slot["wal_status"] == "lost":
            raise Refusal(f"the slot {slot['slot_name']} has lost WAL that it needs: drop it")
        watch = "SELECT FROM pg_create_logical_replication_slot('podwright_peek', 'test_decoding', true)"
        needs_quiet = forgets or not slot["active"]
        if not slot["active"]:
            refuse_unread(slot, **server)
            # This moves nothing, and has the position saved.
            advance(slot, "confirmed_flush_lsn", **server)
        if needs_quiet and sees_changes(slot, f"{watch}; SELECT FROM pg_sleep({QUIET})", **server):
            raise Refusal(
                f"the slot {slot['slot_name']} would be left with unread changes, since its consumer is not connected "
                f"or PostgreSQL is older than 17: stop the writes to {psql.name(slot['database'])} for the upgrade"
            )
        if slot["active"] and forgets:
            # A slot is saved when this column moves, which it does once the consumer has confirmed a checkpoint.
            await_consumer(slot, "restart_lsn", "CHECKPOINT", **server)
        elif slot["active"]:
            await_consumer(slot, "confirmed_flush_lsn", "", **server)


def save() -> None:
    """Run on the old data, which no client can reach."""
    found = users_slots()
    for slot in found:
        if slot["plugin"]:
            refuse_unread(slot)
            # pg_upgrade would take even a change of the schema for an unread one.
            advance(slot, "pg_current_wal_flush_lsn()")
    SAVED.write_text(json.dumps(found))


def restore() -> None:
    saved: list[Slot] = json.loads(SAVED.read_bytes())
    for slot in saved:
        name = literal(slot["slot_name"])
        if not slot["plugin"]:
            psql.query(f"SELECT pg_create_physical_replication_slot({name})")
            continue
        options = f"twophase => {slot['two_phase']}" + (", failover => true" if slot.get("failover") else "")
        create = f"SELECT pg_create_logical_replication_slot({name}, {literal(slot['plugin'])}, {options})"
        psql.query(create, dbname=slot["database"])


if __name__ == "__main__":
    program.main({step.__name__: step for step in (rehearse, save, restore)}[sys.argv[1]])
