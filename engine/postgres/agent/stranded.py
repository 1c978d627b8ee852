"""Lets a replica find out that Kubernetes has lost touch with the primary, which that may be unable to see.

Such a primary keeps its role, while Kubernetes takes it out of its Service. The synchronous standby takes its lock.
Where commits do not wait, the primary must stop first. So a replica asks it to, with a tag of its own Patroni,
and partition.py acts on that.
"""

from __future__ import annotations

import os
import time
from typing import NamedTuple

import api_server
import member
import patroni
import takeover
from api_server import Object
from lock import Lock
from patroni import Config, Status
from program import log
from replication import commits_wait

TAG = "primary_is_stranded"


def condition(pod: Object, kind: str) -> dict[str, str]:
    return next((found for found in pod["status"].get("conditions", []) if found["type"] == kind), {})


def member_pods() -> dict[str, Object]:
    listed = api_server.list_pods("scope", os.environ["PATRONI_SCOPE"], resourceVersion="0")
    return {pod["metadata"]["name"]: pod for pod in listed}


def is_ready(pod: Object) -> bool:
    return condition(pod, "Ready").get("status") == "True"


def has_silent_kubelet(pod: Object) -> bool:
    """The node controller changes only Ready. A kubelet gives a reason, as for a failed probe or a readiness gate."""
    ready = condition(pod, "Ready")
    containers_are_ready = condition(pod, "ContainersReady").get("status") == "True"
    return containers_are_ready and ready.get("status") == "False" and not ready.get("reason")


class Evidence(NamedTuple):
    """What is wrong with a primary, and the seconds for which that must stay the same."""

    primary: str
    reason: str
    patience: int


class Witness:
    def __init__(self, patroni_pid: int) -> None:
        self.patroni_pid = patroni_pid
        self.evidence: Evidence | None = None
        self.since = 0.0

    def look(self, now: Status, ttl: int, loop_wait: int) -> Evidence | None:
        # The primary calls on failsafe mode when it has no API server. This reading shows that others have one.
        if now.get("failsafe_mode_is_active"):
            lock = Lock()
            return Evidence(lock.holder, f"it does not renew version {lock.version} of its lock", ttl - loop_wait)
        pods = member_pods()
        is_reachable = member.NAME in pods and is_ready(pods[member.NAME])
        silent = [name for name, pod in pods.items() if has_silent_kubelet(pod)]
        if is_reachable and silent and (holder := Lock().holder) in silent:
            return Evidence(holder, "its kubelet is silent", loop_wait)
        return None

    def ask_for_role(self, now: Status, evidence: Evidence | None) -> None:
        """The tag names the primary, since it outlasts the failover by some turns, and must not unseat the next."""
        primary = evidence.primary if evidence else ""
        if now.get("tags", {}).get(TAG, "") == primary:
            return
        if patroni.configure("stranded", {"tags": {TAG: primary} if primary else {}}) and evidence:
            log(f"asking {evidence.primary} to step down, since {evidence.reason}")
        patroni.reload(self.patroni_pid)

    def update(self, now: Status, config: Config, streaming: bool, ttl: int, loop_wait: int) -> None:
        is_candidate = (
            takeover.IS_STANDBY.exists() if commits_wait(config) else not now.get("tags", {}).get("nofailover")
        )
        evidence = None
        try:
            if streaming and is_candidate and not member.IN_STANDBY_CLUSTER:
                evidence = self.look(now, ttl, loop_wait)
        finally:
            # An error ends the count, so that an outage of the API server for everyone moves no primary.
            if evidence != self.evidence:
                self.evidence, self.since = evidence, time.monotonic()
            proof = evidence if evidence and time.monotonic() - self.since >= evidence.patience else None
            self.ask_for_role(now, None if commits_wait(config) else proof)
        if proof and commits_wait(config):
            takeover.take_from(proof.primary, proof.reason)
