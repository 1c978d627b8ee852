"""Watches over replication slots, and reports the condition SlotsKept.

Patroni copies the declared slots to the replicas. It is told to drop none, since it cannot tell users' from members'.
And it makes a declared slot anew, without a word, on a primary that lacks one.
"""

from __future__ import annotations

import json
import os
import re
import time

import member
import patroni
import program
import psql
import settings
from facts import Facts
from patroni import Config, Peer, Status, Tags

CONDITION = "SlotsKept"
DIRECTORY = member.DATA / "pg_replslot"
# How each declared slot has fared on this member. It outlasts the Pod.
RECORD = member.beside_data("slots")
COPIED, LACKING, RECREATED = "copied", "lacking", "recreated"
# A subscription has slots of the last form only while it copies a table.
LOGICAL = r"""SELECT coalesce(json_object_agg(slot_name, wal_status = 'lost'), '{}') FROM pg_replication_slots
  WHERE slot_type = 'logical' AND NOT temporary AND slot_name !~ '^pg_\d+_sync_\d+_\d+$'"""
IDLE = """SELECT coalesce(json_object_agg(slot_name, restart_lsn), '{}') FROM pg_replication_slots
  WHERE slot_type = 'physical' AND NOT active"""
# Seconds. Patroni 4 keeps the slot of a member that has gone for 30 minutes, and would make it again until then.
ABANDONED, SWEEP = 31 * 60, 60


def name_of(pod: str) -> str:
    return pod.replace("-", "_")


def is_a_members(slot: str) -> bool:
    return bool(re.fullmatch(name_of(os.environ["PODWRIGHT_CLUSTER"]) + r"_\d+", slot))


def held(tags: Tags) -> set[str]:
    """Return the declared slots that a member says it has."""
    return set(tags.get("slots", "").split())


def drop(slot: str, why: str) -> None:
    psql.query(f"SELECT pg_drop_replication_slot({psql.literal(slot)})")
    program.log(f"dropped the slot {slot}, {why}")


class Slots:
    def __init__(self, facts: Facts, patroni_pid: int) -> None:
        self.facts, self.patroni_pid = facts, patroni_pid
        self.record: dict[str, str] = json.loads(RECORD.read_bytes()) if RECORD.exists() else {}

    def that_are(self, state: str) -> list[str]:
        return sorted(name for name in self.record if self.record[name] == state)

    def follow(self, now: Status, config: Config, streaming: bool) -> None:
        """Tell the other members which declared slots this one has, and note which it lacks."""
        declared = set(config.get("slots", {}))
        if member.IN_STANDBY_CLUSTER or not (declared or self.record):
            return
        here = {name for name in declared if (DIRECTORY / name).exists()}
        record = {name: state for name, state in self.record.items() if name in declared}
        if patroni.is_primary(now):
            record = {name: RECREATED for name, state in record.items() if state != COPIED}
        elif not now.get("tags", {}).get("nofailover"):
            leader = patroni.leader_among(patroni.Client().members()) or {}
            follows_another = leader.get("name", member.NAME) != member.NAME
            if follows_another:
                for name in (held(leader.get("tags", {})) & declared | here) - set(self.that_are(RECREATED)):
                    record[name] = COPIED if name in here else LACKING
            # Nothing advances such a copy any more. The primary's own slot stays.
            for name in set(self.that_are(COPIED)) - declared:
                if not streaming:
                    record[name] = COPIED
                elif (DIRECTORY / name).exists():
                    drop(name, "a copy of one that is no longer declared")
        self.record = record
        program.write_private(RECORD, json.dumps(record, sort_keys=True).encode())
        if now.get("tags", {}).get("slots") != (tag := " ".join(sorted(here))):
            patroni.configure("slots", {"tags": {"slots": tag}})
            patroni.reload(self.patroni_pid)

    def problem(self, now: Status, declared: set[str], peers: list[Peer]) -> tuple[str, str] | None:
        live: dict[str, bool] = json.loads(psql.query(LOGICAL))
        anew = "declare one of another name, and have the consumer copy the data anew"
        found = [
            ("Recreated", self.that_are(RECREATED), f"had no copy here at a failover, and lacks changes: {anew}"),
            ("Invalidated", [name for name in live if live[name]], "has lost WAL that it needs: drop it"),
        ]
        if peers:
            remedy = "list it in engine.postgres.slots, or drop it"
            found.append(("Undeclared", sorted(live.keys() - declared), f"does not follow the primary: {remedy}"))
        if patroni.is_primary(now):
            found.append(("NotCreated", sorted(declared - live.keys()), "does not exist yet: see this member's log"))
            for peer in peers:
                if not peer.get("tags", {}).get("nofailover"):
                    uncopied = sorted(declared - held(peer.get("tags", {})))
                    found.append(("NotCopied", uncopied, f"has yet to be copied to {peer['name']}"))
        return next(((reason, f"the slot {names[0]} {text}") for reason, names, text in found if names), None)

    def report(self, now: Status, config: Config) -> None:
        is_logical = settings.parameters_of(config).get("wal_level", "").lower() == "logical"
        if member.IN_STANDBY_CLUSTER or not is_logical or now.get("state") not in patroni.SERVING_STATES:
            self.facts.forget(CONDITION)
            return
        peers = [peer for peer in patroni.Client().members() if peer["name"] != member.NAME]
        if problem := self.problem(now, set(config.get("slots", {})), peers):
            self.facts.set(CONDITION, "False", *problem)
        elif patroni.is_primary(now):
            self.facts.set(CONDITION, "True", "Kept", "every logical slot is on each member that may take over")
        else:
            self.facts.forget(CONDITION)


class Sweeper:
    """Drops the members' slots that nothing has used or advanced for long, since they hold WAL back."""

    def __init__(self) -> None:
        self.idle: dict[tuple[str, str], float] = {}
        self.due = 0.0

    def update(self, now: Status) -> None:
        if now.get("state") != "running" or time.monotonic() < self.due:
            return
        self.due = time.monotonic() + SWEEP
        wanted = {name_of(peer["name"]) for peer in patroni.Client().members()} if patroni.leads(now) else set()
        spare = {path.name for path in DIRECTORY.iterdir() if is_a_members(path.name)} - wanted
        idle = json.loads(psql.query(IDLE)) if spare else {}
        self.idle = {slot: self.idle.get(slot, time.monotonic()) for slot in idle.items() if slot[0] in spare}
        for (name, _), since in self.idle.items():
            if time.monotonic() - since > ABANDONED:
                drop(name, "which its member no longer uses")
