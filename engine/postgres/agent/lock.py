"""Patroni's lock as the API server has it, which Patroni's own answers may trail."""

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
        """Give up this member's lock. Raise a Conflict if it has changed since it was read."""
        if self.holder == member.NAME:
            # The position counts WAL that was never acknowledged, for lack of which the standby would be refused.
            api_server.remove_keys(self.path, "annotations", ["leader", "optime"], self.version)
