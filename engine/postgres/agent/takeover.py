"""Lets the synchronous standby take the lock from a lost primary, so that writes need not wait for it to expire.

The lock's expiry is there to let a primary demote itself first. This one can commit nothing meanwhile, since its
commits wait for this standby. It could strike the standby out, and take_lock rules that out.
"""

import time
from contextlib import suppress

import former_primary
import member
import patroni
import silence
from api_server import Conflict
from lock import Lock, StandbyRecord
from program import log, write_private
from replication import commits_wait

# It tells wal.sh when this member was last seen to be the standby.
IS_STANDBY = member.RUN / "is-standby"


def confirm_standby() -> None:
    write_private(IS_STANDBY, b"%d\n" % time.time())


def take_lock(lock: Lock, reason: str) -> None:
    """Take it if this member is the recorded standby. Patroni promotes a member that has the lock.

    The primary's Patroni reads the record of standbys, renews its lock, and only then changes the record that it has
    read. So once the record has been written here, the primary can change it only after a renewal, and either that
    renewal or the write below finds the lock changed.
    """
    own = patroni.Client().status()
    if own.get("state") != "running" or own.get("pause") or own.get("tags", {}).get("nofailover"):
        return
    record = StandbyRecord()
    if record.primary != lock.holder or member.NAME not in record.standbys:
        return
    record.touch()
    confirm_standby()
    lock.take()
    log(f"took the lock from {lock.holder}, since {reason}")
    former_primary.remove_its_label()


def take_from(primary: str, reason: str) -> None:
    """Take the lock from a primary that may still renew it, which can spoil one attempt."""
    for _ in range(2):
        with suppress(Conflict):
            if (lock := Lock()).holder == primary:
                take_lock(lock, reason)
            return


def update(config: patroni.Config) -> None:
    if not commits_wait(config):
        IS_STANDBY.unlink(missing_ok=True)
        return
    members = patroni.Client().members()
    primary = patroni.leader_among(members)
    # The file must outlast the lock, since it is for the promotion that follows.
    if not primary or primary["name"] == member.NAME:
        return
    if not any(peer["name"] == member.NAME and patroni.may_take_over(peer) for peer in members):
        IS_STANDBY.unlink(missing_ok=True)
        return
    confirm_standby()
    if "host" not in primary or patroni.status_of(primary, silence.PATIENCE):
        return
    lock = Lock()
    renewal_is_due = time.monotonic() + config.get("loop_wait", 0) + silence.PATIENCE
    others = [peer for peer in members if peer["name"] != member.NAME and "host" in peer]
    silent = silence.among(others)
    if primary["name"] not in silent:
        return
    in_reach = [member.NAME] + [peer["name"] for peer in others if peer["name"] not in silent]
    if silence.are_most(in_reach, len(members)):
        take_from(primary["name"], "it is silent")
        return
    # It may be this member that is cut off. Then the primary goes on renewing its lock.
    time.sleep(max(0, renewal_is_due - time.monotonic()))
    if lock.holder == primary["name"] and Lock().version == lock.version:
        take_lock(lock, "it is silent, and has not renewed it")
