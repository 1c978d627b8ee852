"""Patroni's lock and its record of standbys as the API server has them, which Patroni's own answers may trail."""

import os

import api_server
import member


class Lock:
    """One reading of it."""

    def __init__(self) -> None:
        scope, resource = os.environ["PATRONI_SCOPE"], os.environ["PODWRIGHT_AGENT_RESOURCE"]
        self.path = f"{resource}/{scope}" if resource == "endpoints" else f"{resource}/{scope}-leader"
        metadata = api_server.request("GET", self.path)["metadata"]
        self.version = metadata["resourceVersion"]
        self.holder = metadata.get("annotations", {}).get("leader", "")

    def release(self) -> None:
        """Free the lock. Raise a Conflict if it has changed since it was read."""
        api_server.remove_keys(self.path, "annotations", ["leader"], self.version)

    def take(self) -> None:
        """Make this member the holder. Raise a Conflict if the lock has changed since it was read."""
        api_server.request(
            "PATCH", self.path, {"annotations": {"leader": member.NAME}, "resourceVersion": self.version}
        )

    def give_back(self, to: str) -> None:
        """Make another member the holder. Raise a Conflict if the lock has changed since it was read."""
        # Only the members on that list may stand for election, and the wrongful holder has rewritten it.
        annotations = {"leader": to, "failsafe": None}
        api_server.request("PATCH", self.path, {"annotations": annotations, "resourceVersion": self.version})


class StandbyRecord:
    """One reading of the object that says which replicas the primary's commits wait for."""

    def __init__(self) -> None:
        self.path = f"{os.environ['PODWRIGHT_AGENT_RESOURCE']}/{os.environ['PATRONI_SCOPE']}-sync"
        metadata = api_server.request("GET", self.path)["metadata"]
        self.version, annotations = metadata["resourceVersion"], metadata.get("annotations", {})
        self.primary, self.standbys = annotations.get("leader"), annotations.get("sync_standby", "").split(",")

    def touch(self) -> None:
        """Move its version on, which voids any write that rests on an earlier reading, or raise a Conflict."""
        annotations = {api_server.own_key("fence"): self.version}
        api_server.request("PATCH", self.path, {"annotations": annotations, "resourceVersion": self.version})
