"""Finds out who streams, and reports the condition Replicating."""

import json
import time

import exclusion
import member
import patroni
import psql
import settings
import slots
from facts import Facts
from patroni import Config, Peer, Status
from program import log

CONDITION = "Replicating"
NO_PRIMARY = (
    "there is no primary, and this replica has not taken over: if the last primary cannot come back, "
    "naming it in spec.primary, or in `patronictl failover` with no operator, gives up the commits that it lacks"
)
ALONE = ", so the primary commits alone, and no replica may take over"


def commits_wait(config: Config) -> bool:
    """Return whether the configuration has every commit wait for a standby, while there is one."""
    setting = str(settings.parameters_of(config).get("synchronous_commit", "on")).lower()
    return config.get("synchronous_mode", False) and setting not in ("local", "off", "false", "no", "0")


def commits_alone(config: Config, peers: list[Peer]) -> bool:
    """Return whether commits should wait for a standby and do not. Members that never lead are no standbys."""
    prefers_standby = config.get("synchronous_mode", False) and not config.get("synchronous_mode_strict")
    expects_standby = not peers or any(peer["name"] not in exclusion.excluded() for peer in peers)
    return prefers_standby and expects_standby and not any(map(patroni.may_take_over, peers))


def has_streaming_standby(peers: list[Peer], missing: list[Peer]) -> bool:
    return any(map(patroni.may_take_over, peers)) and not any(map(patroni.may_take_over, missing))


def is_streaming(now: Status) -> bool:
    if now.get("state") != "running" or patroni.leads(now):
        return False
    # Patroni 3.0.2 does not report this itself.
    return (now.get("replication_state") or psql.query("SELECT status FROM pg_stat_wal_receiver")) == "streaming"


def is_delaying(now: Status) -> bool:
    """Return whether replay waits on purpose. After a restart or a failover, it streams only once that is over."""
    if now.get("state") != "running" or not now.get("tags", {}).get("nofailover"):
        return False
    return psql.query("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'RecoveryApplyDelay'") != "0"


def renew_lost_slots(missing: list[Peer]) -> None:
    """From 18, PostgreSQL streams nothing from a slot that fell too far behind, even to a fresh copy of its member.

    Patroni is told to drop no slot, and would not notice that another had.
    """
    if not missing:
        return
    lost = psql.query("""SELECT slot_name FROM pg_replication_slots
      WHERE slot_type = 'physical' AND wal_status = 'lost' AND NOT active""")
    # PostgreSQL allows only letters, digits and underscores in these names.
    for slot in set(lost.split()) & {slots.name_of(peer["name"]) for peer in missing}:
        psql.query(f"""SELECT pg_drop_replication_slot('{slot}');
          SELECT pg_create_physical_replication_slot('{slot}', true)""")
        log(f"made the invalidated slot {slot} again")


def why_not_streaming() -> str:
    """Connect as the WAL receiver does, since PostgreSQL writes its reason only to the log."""
    leader = patroni.leader_among(patroni.Client().members())
    if leader is None or "host" not in leader:
        return "the primary has no address"
    logins = json.loads((member.RUN / "patroni" / "member.yaml").read_bytes())["postgresql"]["authentication"]
    tls = {name: value for name, value in logins["replication"].items() if name.startswith("ssl")}
    tls.update(patroni.verification())
    try:
        psql.identify_system(host=leader["host"], port=str(leader["port"]), **tls)
    except OSError as error:
        return str(error)
    return "the primary admits it, so see its log"


class Replication:
    """A problem must last for twice the ttl, so that a restart or a failover raises no alarm."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.missed: dict[str, float] = {}

    def overdue(self, names: list[str], ttl: int) -> list[str]:
        self.missed = {name: self.missed.get(name, time.monotonic()) for name in names}
        return sorted(name for name, since in self.missed.items() if time.monotonic() - since > ttl)

    def as_primary(self, peers: list[Peer], missing: list[Peer], ttl: int, is_alone: bool) -> None:
        broken = [peer["name"] for peer in missing if peer.get("state") != "creating replica"]
        alone = ALONE if is_alone else ""
        if late := self.overdue(broken, 2 * ttl):
            self.facts.set(CONDITION, "False", "NotStreaming", f"no WAL streams to {', '.join(late)}{alone}")
        elif missing or not peers or is_alone:
            names = ", ".join(sorted(peer["name"] for peer in missing))
            reason = "Alone" if is_alone else "Joining"
            self.facts.set(CONDITION, "Unknown", reason, f"waiting for {names or 'a replica'} to stream{alone}")
        else:
            self.facts.set(CONDITION, "True", "Streaming", "every replica streams")

    def as_replica(self, now: Status, streaming: bool, ttl: int) -> None:
        stalled = now.get("state") == "running" and not streaming
        if not self.overdue([member.NAME] if stalled else [], 2 * ttl):
            self.facts.forget(CONDITION)
        elif now.get("cluster_unlocked"):
            self.facts.set(CONDITION, "False", "NoPrimary", NO_PRIMARY)
        else:
            self.facts.set(CONDITION, "False", "NotStreaming", "it does not stream: " + why_not_streaming())
