"""Lets a replica tell a primary that Kubernetes has lost touch with it, which the primary may be unable to see.

Such a primary keeps its role, while Kubernetes takes it out of its Service. The word travels as a tag of the
replica's Patroni, and partition.py acts on it.
"""

import os
import time

import api_server
import member
import patroni
from api_server import Object
from lock import Lock
from patroni import Config, Status
from program import log

TAG = "primary_is_stranded"


def condition(pod: Object, kind: str) -> dict[str, str]:
    return next((found for found in pod["status"].get("conditions", []) if found["type"] == kind), {})


def has_silent_kubelet(pod: Object) -> bool:
    """The node controller changes only Ready. A kubelet gives a reason, as for a failed probe or a readiness gate."""
    ready = condition(pod, "Ready")
    containers_are_ready = condition(pod, "ContainersReady").get("status") == "True"
    return containers_are_ready and ready.get("status") == "False" and not ready.get("reason")


class Witness:
    def __init__(self, patroni_pid: int) -> None:
        self.patroni_pid = patroni_pid
        self.evidence, self.since = "", 0.0

    def look(self, now: Status, config: Config, ttl: int, loop_wait: int) -> tuple[str, int]:
        """Return what is wrong with the primary, if anything, and the seconds for which that must stay the same."""
        members = patroni.Client().members()
        if not any(peer["name"] == member.NAME and patroni.is_candidate(peer, config) for peer in members):
            return "", 0
        # The primary calls on failsafe mode when it has no API server. This reading shows that others have one.
        if now.get("failsafe_mode_is_active"):
            return f"the primary does not renew version {Lock().version} of its lock", ttl
        listed = api_server.list_pods("scope", os.environ["PATRONI_SCOPE"], resourceVersion="0")
        pods = {pod["metadata"]["name"]: pod for pod in listed}
        leader = patroni.leader_among(members)
        is_ready = member.NAME in pods and condition(pods[member.NAME], "Ready").get("status") == "True"
        if is_ready and leader and leader["name"] in pods and has_silent_kubelet(pods[leader["name"]]):
            return f"the kubelet of {leader['name']} is silent", loop_wait
        return "", 0

    def update(self, now: Status, config: Config, streaming: bool, ttl: int, loop_wait: int) -> None:
        evidence, patience = "", 0
        try:
            if streaming and not member.IN_STANDBY_CLUSTER:
                evidence, patience = self.look(now, config, ttl, loop_wait)
        finally:
            # An error ends the count, so that an outage of the API server for everyone moves no primary.
            if evidence != self.evidence:
                self.evidence, self.since = evidence, time.monotonic()
            is_stranded = bool(evidence) and time.monotonic() - self.since >= patience
            if now.get("tags", {}).get(TAG, False) != is_stranded:
                if patroni.configure("stranded", {"tags": {TAG: True} if is_stranded else {}}) and is_stranded:
                    log(f"asking the primary to step down, since {evidence}")
                patroni.reload(self.patroni_pid)
