"""Keeps writes going when a primary that Patroni finds healthy is cut off from its standby, or from its clients.

Nothing here decides who has every commit. Only a standby that Patroni has recorded can take over, and the primary
waits for that standby until Patroni has changed the record. So a wrong guess costs time, and never a row.
Where commits do not wait, the primary stops before it gives way, and loses only what it could no longer send.
"""

import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import member
import patroni
import program
import psql
import silence
import stranded
import tolerance
from lock import Lock
from patroni import Peer
from program import log
from replication import commits_wait

SEGMENT = 16 << 20


def lock_has_moved() -> bool:
    with suppress(OSError):
        return Lock().holder not in ("", member.NAME)
    return False


def stop_waiting_for(names: list[str]) -> None:
    """Patroni keeps a standby for as long as its connection lasts, which is a minute of silence."""
    listed = ", ".join(map(psql.literal, names))
    psql.query(f"SELECT pg_terminate_backend(pid) FROM pg_stat_replication WHERE application_name IN ({listed})")
    log(f"ended the stream to {', '.join(names)}, which cannot be reached")
    # The change also wakes Patroni, which then chooses another standby.
    tolerance.follow_replicas(candidates_stream=False)


def stop_server(hands_over_wal: bool) -> None:
    """End all commits. A shutdown that hands the replicas the last of them must wait for each that streams."""
    with suppress(OSError):
        if hands_over_wal:
            program.run("pg_ctl", "stop", "--mode=fast", "--timeout=30", f"--pgdata={member.DATA}")
    if (member.DATA / "postmaster.pid").exists():
        program.run("pg_ctl", "stop", "--mode=immediate", f"--pgdata={member.DATA}")


def withdraw_offer() -> bool:
    """Take a lock that is still free back. Return whether this member has it."""
    with suppress(OSError):
        lock = Lock()
        if not lock.holder:
            lock.take()
        return lock.holder in ("", member.NAME)
    return False


class Offer(NamedTuple):
    """Why the primary gives way, and what it can still reach."""

    reason: str
    seconds: int
    is_taken: Callable[[], bool]
    lock_is_in_reach: bool
    replicas_are_in_reach: bool


class Partition:
    def __init__(self, patroni_pid: int) -> None:
        self.patroni_pid = patroni_pid
        self.peers: list[Peer] = []
        self.next_offer = 0.0
        self.commits_wait = True

    def offer_role(self, offer: Offer) -> None:
        """Suspend Patroni, so that it neither renews its lock nor strikes out the standby, until that has taken over.

        Patroni's own switchover needs both the API server and the candidate. It must not resume beside a running
        primary whose lock has been freed: its copy of the lock is old then, and it could take the lock from the
        successor. So either the lock is taken back first, or the server is stopped.
        """
        log(f"offering the primary's role to a replica, since {offer.reason}")
        os.kill(self.patroni_pid, signal.SIGSTOP)
        try:
            if not self.commits_wait:
                stop_server(hands_over_wal=offer.replicas_are_in_reach)
            deadline = time.monotonic() + offer.seconds
            # Otherwise the lock expires.
            with suppress(OSError):
                if offer.lock_is_in_reach and (lock := Lock()).holder == member.NAME:
                    lock.release(standby_has_every_commit=self.commits_wait)
            while not (is_taken := offer.is_taken()) and time.monotonic() < deadline:
                time.sleep(1)
            if is_taken or (offer.lock_is_in_reach and not withdraw_offer()):
                stop_server(hands_over_wal=False)
        finally:
            os.kill(self.patroni_pid, signal.SIGCONT)
            self.next_offer = time.monotonic() + 2 * offer.seconds

    def update(self, now: patroni.Status, config: patroni.Config, ttl: int, loop_wait: int) -> None:
        """Run on the primary, with a status that has just been read."""
        is_synchronous, self.commits_wait = config.get("synchronous_mode", False), commits_wait(config)
        followers = patroni.synchronous_standbys(now) if is_synchronous else patroni.streaming_from(now)
        if not followers or now.get("pause"):
            return
        in_failsafe_mode = now.get("failsafe_mode_is_active", False)
        # Without the API server, Patroni is slow to say that it cannot list the members.
        if not in_failsafe_mode:
            with suppress(OSError):
                members = patroni.Client().members()
                self.peers = [peer for peer in members if peer["name"] != member.NAME and "host" in peer]
        standbys = [peer for peer in self.peers if peer["name"] in followers]
        has_candidate = any(patroni.is_candidate(peer, config) for peer in standbys)
        may_offer = has_candidate and time.monotonic() >= self.next_offer
        answers = [patroni.status_of(peer, silence.PATIENCE) for peer in standbys]

        def standby_leads() -> bool:
            return any(patroni.is_primary(patroni.status_of(peer, silence.PATIENCE)) for peer in standbys)

        if not all(answers):
            self.follow_silence(followers, may_offer, ttl)
        elif may_offer and any(self.asks_for_role(answer, now) for answer in answers):
            reason, seconds = "Kubernetes has lost touch with this member", ttl + 2 * loop_wait
            self.offer_role(Offer(reason, seconds, standby_leads, not in_failsafe_mode, replicas_are_in_reach=True))

    def asks_for_role(self, replica: patroni.Status, now: patroni.Status) -> bool:
        """Where commits do not wait, the replica must be so close that a shutdown can hand it the rest."""
        lag = now.get("xlog", {}).get("location", 0) - replica.get("xlog", {}).get("received_location", 0)
        return bool(replica.get("tags", {}).get(stranded.TAG)) and (self.commits_wait or lag <= SEGMENT)

    def follow_silence(self, waited_for: set[str], may_offer: bool, ttl: int) -> None:
        silent = silence.among(self.peers)
        if waited_for.isdisjoint(silent):
            return
        if not (may_offer and silence.are_most(silent, len(self.peers) + 1)):
            stop_waiting_for(silent)
        # This raises on a member that has lost the API server too, which Patroni demotes by itself.
        elif Lock().holder == member.NAME:
            reason = "most members cannot be reached"
            self.offer_role(Offer(reason, ttl, lock_has_moved, lock_is_in_reach=True, replicas_are_in_reach=False))
