"""What a primary that Patroni finds healthy does when it is cut off from its replicas, or from its clients.

Where commits wait, it never gives way by itself: takeover.py has the standby take its lock. It only decides whether
to go on without that standby. Patroni strikes a standby out of its record first, so a wrong guess costs no row.
Where commits do not wait, it stops before it gives way, and loses only what it could no longer send.
"""

import os
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import member
import patroni
import program
import psql
import silence
import stranded
import tolerance
from api_server import NotFound
from lock import Lock, StandbyRecord
from patroni import Peer
from program import log
from replication import commits_wait

SEGMENT = 16 << 20
# The seconds for which a standby may confirm nothing while its Patroni does not answer either.
HANGS_AFTER = 15


def lock_has_moved() -> bool:
    with suppress(OSError):
        return Lock().holder not in ("", member.NAME)
    return False


def find_successor() -> str:
    """Patroni names itself in the record of standbys before it promotes, so another name there is a later primary's."""
    try:
        named = StandbyRecord().primary or member.NAME
    except NotFound:
        return ""
    return named if named != member.NAME and patroni.is_primary(patroni.Client().status()) else ""


def stop_waiting_for(names: list[str]) -> None:
    """Patroni keeps a standby for as long as its connection lasts, which is a minute of silence."""
    listed = ", ".join(map(psql.literal, names))
    terminate = f"SELECT pg_terminate_backend(pid, 300) FROM pg_stat_replication WHERE application_name IN ({listed})"
    # A sender that cannot get its error message out stays until it is told again.
    for _ in range(5):
        if "f" not in psql.query(terminate):
            break
    log(f"ended the stream to {', '.join(names)}, which does not answer")
    # The change also wakes Patroni, which then chooses another standby.
    tolerance.follow_replicas(candidates_stream=False)


def stop_server(hands_over_wal: bool) -> None:
    """End all commits. A shutdown that hands the replicas the last of them must wait for each that streams."""
    with suppress(OSError):
        if hands_over_wal:
            program.run("pg_ctl", "stop", "--mode=fast", "--timeout=30", f"--pgdata={member.DATA}")
    if (member.DATA / "postmaster.pid").exists():
        program.run("pg_ctl", "stop", "--mode=immediate", f"--pgdata={member.DATA}")


def release_lock() -> None:
    """If this fails, the lock expires."""
    with suppress(OSError):
        if (lock := Lock()).holder == member.NAME:
            lock.release()


def give_lock_back(successor: str) -> bool:
    """If it were merely freed, Patroni could take it again before it has noticed that its server is down."""
    with suppress(OSError):
        if (lock := Lock()).holder in ("", member.NAME):
            lock.give_back(successor)
        return True
    return False


def wait_until(is_over: Callable[[], bool], seconds: int) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline and not is_over():
        time.sleep(1)


def asks_for_role(replica: patroni.Status, now: patroni.Status) -> bool:
    """The replica must be so close that a shutdown can hand it the rest."""
    lag = now.get("xlog", {}).get("location", 0) - replica.get("xlog", {}).get("received_location", 0)
    return replica.get("tags", {}).get(stranded.TAG) == member.NAME and lag <= SEGMENT


class Partition:
    def __init__(self, patroni_pid: int) -> None:
        self.patroni_pid = patroni_pid
        self.peers: list[Peer] = []
        self.next_offer = 0.0
        # What the standbys had confirmed when their Patroni stopped answering, and since when.
        self.confirmed, self.confirmed_at = "", 0.0

    @contextmanager
    def stepping_down(self, reason: str, hands_over_wal: bool) -> Iterator[None]:
        """Stop the server, with Patroni suspended so that it neither starts that again nor renews its lock.

        Patroni's own switchover needs both the API server and the candidate. When it resumes, this member follows
        its successor, or becomes the primary again if there is none.
        """
        log(f"offering the primary's role to a replica, since {reason}")
        os.kill(self.patroni_pid, signal.SIGSTOP)
        try:
            stop_server(hands_over_wal)
            yield
        finally:
            os.kill(self.patroni_pid, signal.SIGCONT)

    def update(self, now: patroni.Status, config: patroni.Config, ttl: int, loop_wait: int) -> None:
        """Run on the primary, with a status that has just been read."""
        is_synchronous = config.get("synchronous_mode", False)
        followers = patroni.synchronous_standbys(now) if is_synchronous else patroni.streaming_from(now)
        if now.get("pause"):
            return
        if not followers:
            if is_synchronous and (successor := find_successor()):
                self.give_way_to(successor, ttl)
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
            self.follow_silence(followers, may_offer, commits_wait(config), ttl)
            return
        self.confirmed = ""
        if may_offer and any(asks_for_role(answer, now) for answer in answers):
            with self.stepping_down("Kubernetes has lost touch with this member", hands_over_wal=True):
                if not in_failsafe_mode:
                    release_lock()
                wait_until(standby_leads, ttl + 2 * loop_wait)
            self.next_offer = time.monotonic() + 3 * ttl

    def give_way_to(self, successor: str, ttl: int) -> None:
        """Patroni 3.0 lets any running primary take a free lock, such as one that was frozen through a failover.

        It can commit nothing while it waits for its standby. But its successor would be rewound to follow it.
        """
        with self.stepping_down(f"{successor} has been promoted since", hands_over_wal=False):
            wait_until(lambda: give_lock_back(successor), ttl)

    def drop_hung_standbys(self) -> None:
        """A standby whose processes hang is not silent, since its kernel answers."""
        behind = psql.query("""SELECT application_name, flush_lsn FROM pg_stat_replication
          WHERE sync_state = 'sync' AND flush_lsn < sent_lsn ORDER BY 1""")
        if behind != self.confirmed:
            self.confirmed, self.confirmed_at = behind, time.monotonic()
        elif behind and time.monotonic() - self.confirmed_at >= HANGS_AFTER:
            self.confirmed = ""
            stop_waiting_for([row.partition("|")[0] for row in behind.splitlines()])

    def follow_silence(self, waited_for: set[str], may_offer: bool, standby_takes_lock: bool, ttl: int) -> None:
        silent = silence.among(self.peers)
        if waited_for.isdisjoint(silent):
            self.drop_hung_standbys()
            return
        if not (may_offer and silence.are_most(silent, len(self.peers) + 1)):
            stop_waiting_for(silent)
            return
        # This raises on a member that has lost the API server too, which Patroni demotes by itself.
        if Lock().holder != member.NAME:
            return
        if standby_takes_lock:
            log("leaving the standby time to take over, since most members cannot be reached")
            wait_until(lock_has_moved, ttl)
        else:
            with self.stepping_down("most members cannot be reached", hands_over_wal=False):
                release_lock()
                wait_until(lock_has_moved, ttl)
        self.next_offer = time.monotonic() + 2 * ttl
