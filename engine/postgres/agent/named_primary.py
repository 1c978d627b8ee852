"""Promotes the member that the planner names, when there is no primary."""

import member
import patroni
from program import log

# The request outlasts the outage by as long as the kubelet takes, and must not be served twice.
SERVED = member.beside_data("named")


def follow(now: patroni.Status) -> None:
    # It holds a Pod's name and a number, and is there only while spec.primary is to end an outage.
    request = member.read_optional("named-primary")
    names_this_member = request.partition(" ")[0] == member.NAME
    is_served = SERVED.exists() and SERVED.read_text() == request
    if is_served or not names_this_member:
        return
    if not now.get("cluster_unlocked"):
        # A Patroni that has just started takes a dead primary's lock for valid, for a whole ttl.
        leader = patroni.leader_among(patroni.Client().members())
        if leader and patroni.leads(patroni.status_of(leader)):
            SERVED.write_text(request)
    elif now.get("state") == "running":
        log("spec.primary names this member, so it takes over with the WAL that it has")
        patroni.Client().request("POST", "/failover", {"candidate": member.NAME})
