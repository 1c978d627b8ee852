"""The switchover task: makes one of PODWRIGHT_CANDIDATES the primary."""

import os
from contextlib import suppress

import credentials
import hold
import member
import patroni
import program
import psql
import settings
import slots
from patroni import Client
from program import Failure, log

# More standbys than any cluster has, so that a later run recognises what a stopped one left.
EVERYONE = 10000


def set_standbys(through: Client, count: int) -> None:
    through.request("PATCH", "/config", {"synchronous_node_count": count})


def restore_standbys(candidates: list[str]) -> None:
    for candidate in map(Client, candidates):
        with suppress(OSError):
            if candidate.config().get("synchronous_node_count") == EVERYONE:
                set_standbys(candidate, settings.rendered()["synchronous_node_count"])
            return
    raise Failure("no candidate answers")


def is_in_sync(candidate: Client, leader: Client) -> bool:
    """A member that does not stream would miss the last WAL, however little it lags."""
    return candidate.passes(patroni.CAUGHT_UP) and candidate.name in patroni.streaming_from(leader.status())


def has_slots(candidate: Client, leader: Client) -> bool:
    """A watcher of an earlier release says nothing of slots, and Patroni copies them all the same."""
    tags = candidate.status().get("tags", {})
    return "slots" not in tags or slots.held(tags) >= slots.held(leader.status().get("tags", {}))


def is_eligible(candidate: Client) -> bool:
    """In synchronous mode, Patroni hands over only to a synchronous standby."""
    is_synchronous = candidate.config().get("synchronous_mode", False) and not member.IN_STANDBY_CLUSTER
    return not is_synchronous or candidate.passes("/sync")


def checkpoint(host: str) -> None:
    credentials.follow_in_job()
    psql.query("CHECKPOINT", 0, host=host)


def hand_over(leader: Client, candidate: Client) -> str:
    """Return Patroni's answer. A candidate has been restarted already, and so knows a changed password."""
    request = {"leader": leader.name, "candidate": candidate.name}
    if not (member.FILES / "pool.ini").exists():
        return candidate.request("POST", "/switchover", request)
    host = os.environ["PODWRIGHT_PRIMARY_HOST"]
    # This leaves the shutdown little to write. A primary that admits nobody must still hand over, and hold logs why.
    with suppress(Failure):
        program.retry(30, lambda: checkpoint(host), "no checkpoint")
    with hold.pools(host, 15):
        # Clients wait meanwhile, and the leader acts at once only on a request to itself.
        with suppress(OSError):
            return leader.request("POST", "/switchover", request)
        return candidate.request("POST", "/switchover", request)


def step(candidates: list[str]) -> str:
    """Return the primary once it is a candidate. Until then, take the next step and raise what is still to come."""
    leader = Client(patroni.find_leader(candidates)[0])
    if leader.name in candidates:
        if leader.status().get("role") not in patroni.LEADING_ROLES:
            raise Failure(f"{leader.name} holds the lock, but has not been promoted")
        return leader.name
    passed_over = None
    for candidate in map(Client, candidates):
        if not is_in_sync(candidate, leader) or not has_slots(candidate, leader):
            continue
        if is_eligible(candidate):
            try:
                answer = hand_over(leader, candidate)
            except OSError as error:
                answer = str(error)
            log(f"{leader.name} to {candidate.name}: {answer}")
            raise Failure(answer)
        passed_over = candidate
    if passed_over is None:
        raise Failure(f"no candidate streams from {leader.name}, is within 16MB of it, and has its declared slots")
    # Patroni keeps the synchronous standby that it has, so all must become one.
    set_standbys(passed_over, EVERYONE)
    raise Failure("no candidate has become a synchronous standby")


def switch_over() -> None:
    candidates, former = os.environ["PODWRIGHT_CANDIDATES"].split(), os.environ["PODWRIGHT_FROM"]
    if not candidates:
        raise program.Refusal("there is no candidate to switch over to")
    try:
        primary = program.retry(300, lambda: step(candidates), f"the switchover from {former} did not finish")
    except BaseException:
        with suppress(OSError):
            restore_standbys(candidates)
        raise
    unfinished = f"{primary} is the primary, but the number of synchronous standbys could not be set back"
    program.retry(60, lambda: restore_standbys(candidates), unfinished)
    log(f"{primary} is the primary")


if __name__ == "__main__":
    program.main(switch_over)
