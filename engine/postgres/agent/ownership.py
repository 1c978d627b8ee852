"""Reads and writes the records that say who may write to an archive. owner.sh and succession.sh have the rules."""

from __future__ import annotations

import hashlib
import sys
import time
import uuid

from program import utc
from store import FORMER_OWNER, HEARTBEAT, OWNER, Clash, Store


def owner(store: Store) -> str:
    return (store.record(OWNER) or store.record(FORMER_OWNER)).strip()


def require_owner(store: Store, text: str) -> None:
    if (found := store.record(OWNER).strip()) != text:
        raise Clash(f"{OWNER} has changed meanwhile, to: {found}")


def replace_owner(store: Store, old: str, new: str) -> None:
    """The former record goes only once the new one has been read back, so the archive always has an owner."""
    found = store.record(OWNER).strip()
    if found not in ("", old, new):
        raise Clash(f"{OWNER} has changed meanwhile, to: {found}")
    if found != new:
        store.write_record(OWNER, f"{new}\n")
        require_owner(store, new)
    try:
        store.remove_former_record()
    except Exception as error:  # a store that allows no deletion must still take WAL
        warning = f"WARN: {FORMER_OWNER} cannot be removed, so pgBackRest 2.55 needs --target-timeline: {error}"
        print(warning, file=sys.stderr)


def sign(store: Store, text: str, seen: str = "") -> None:
    """Gets a lease. A successor writes the record and then reads the heartbeat, so one of the two sees the other."""
    replace_owner(store, seen, text)
    store.write_record(HEARTBEAT, f"{utc(time.time())} {uuid.uuid4()}\n")
    require_owner(store, text)


def trace(store: Store) -> str:
    """Returns a text that changes with each write but that of the owner record."""
    names = [*sorted(store.wal(None)), *(backup.id for backup in store.backups())]
    beat = store.record(HEARTBEAT).strip()
    return hashlib.sha256(" ".join(names).encode()).hexdigest() + (f" heartbeat {beat}" if beat else "")
