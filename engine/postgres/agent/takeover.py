"""Lets the synchronous standby free the lock of a silent primary, so that writes need not wait for it to expire.

The lock's expiry is there to let a primary demote itself first. This one can commit nothing meanwhile, since its
commits wait for this standby. It could strike the standby out, and free_lock rules that out.
"""

import time

import former_primary
import member
import patroni
import silence
from lock import Lock, StandbyRecord
from program import log, write_private
from replication import commits_wait

# It tells wal.sh when this member was last seen to be the standby.
IS_STANDBY = member.RUN / "is-standby"


def free_lock(lock: Lock) -> None:
    """Patroni reads the record of standbys, renews its lock, and only then changes the record that it has read.

    So once the record has been written here, the primary can change it only after a renewal, and either that
    renewal or the release below finds the lock changed.
    """
    record = StandbyRecord()
    if record.primary != lock.holder or member.NAME not in record.standbys:
        return
    record.touch()
    lock.release()
    log(f"freed the lock of {lock.holder}, which is silent")
    former_primary.remove_its_label()


def update(seen: patroni.Status, config: patroni.Config) -> None:
    if not commits_wait(config):
        IS_STANDBY.unlink(missing_ok=True)
        return
    members = patroni.Client().members()
    primary = patroni.leader_among(members)
    is_standby = any(peer["name"] == member.NAME and patroni.may_take_over(peer) for peer in members)
    # The file must outlast the lock, since it is for the promotion that follows.
    if not primary or primary["name"] == member.NAME:
        return
    if not is_standby:
        IS_STANDBY.unlink(missing_ok=True)
        return
    write_private(IS_STANDBY, b"%d\n" % time.time())
    if seen.get("pause") or "host" not in primary or patroni.status_of(primary, silence.PATIENCE):
        return
    lock = Lock()
    renewal_is_due = time.monotonic() + config.get("loop_wait", 0) + silence.PATIENCE
    others = [peer for peer in members if peer["name"] != member.NAME and "host" in peer]
    silent = silence.among(others)
    if primary["name"] not in silent:
        return
    in_reach = [member.NAME] + [peer["name"] for peer in others if peer["name"] not in silent]
    if not silence.are_most(in_reach, len(members)):
        # It may be this member that is cut off. Then the primary goes on renewing its lock.
        time.sleep(max(0, renewal_is_due - time.monotonic()))
    if lock.holder == primary["name"] and Lock().version == lock.version:
        free_lock(lock)
