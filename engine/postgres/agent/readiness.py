"""Keeps the tag that the readiness probe asks for.

Before 4.1, Patroni itself calls any running replica ready, even one that cannot stream. A tag costs far less than
a probe that starts a program every few seconds.
"""

import time

import patroni
from patroni import Status
from program import log


class Readiness:
    def __init__(self, patroni_pid: int) -> None:
        self.patroni_pid = patroni_pid
        self.ready = False
        self.last_led = self.last_healthy = time.monotonic()
        self.logged = ""
        # The watcher keeps this up to date.
        self.lacking_slots: list[str] = []

    def why_not_ready(self, now: Status, streaming: bool, delaying: bool, ttl: int) -> str:
        running, unlocked = now.get("state") == "running", now.get("cluster_unlocked", False)
        if not (running and unlocked):
            self.last_led = time.monotonic()
        if patroni.leads(now):
            return ""
        if not running:
            return "PostgreSQL is not running"
        if unlocked:
            # With no primary to follow, a replica serves what it has. One that has just started first waits
            # to see whether it wins the election. If it cannot, the other members must not wait for it.
            has_waited = time.monotonic() - self.last_led > ttl
            return "" if self.ready or has_waited else "there is no primary yet"
        if now.get("xlog", {}).get("paused"):
            return "replay is paused"
        if not streaming:
            return "this replica does not stream from the primary"
        # Lag counts only at first, or a burst of writes would take every replica out of its Service.
        lag_counts = not self.ready and not delaying
        if lag_counts and not patroni.Client().passes(patroni.CAUGHT_UP):
            return "this replica is catching up"
        # A rollout or a drain would go on to stop the primary, and take the slot's unread changes with it.
        if self.lacking_slots and not self.ready:
            return "this replica has no copy of the slot " + self.lacking_slots[0]
        return ""

    def update(self, now: Status, streaming: bool, delaying: bool, ttl: int) -> None:
        """A problem must last for the ttl, so that a failover does not empty the replica Service."""
        problem = self.why_not_ready(now, streaming, delaying, ttl)
        if not problem:
            self.ready, self.last_healthy = True, time.monotonic()
        elif time.monotonic() - self.last_healthy > ttl:
            self.ready = False
        if problem != self.logged:
            log("readiness: " + (problem or "nothing is wrong"))
            self.logged = problem
        if now.get("tags", {}).get("ready", False) != self.ready:
            patroni.configure("tags", {"tags": {"ready": self.ready}})
            patroni.reload(self.patroni_pid)
