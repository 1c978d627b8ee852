"""Finishes a demotion that Patroni has left half done.

If a primary finds its server stopped and its lock gone, two of Patroni's threads race to set its role. It can then
stream as a replica and keep the role "demoted" for good, whose label leaves it out of the replicas' Service.
"""

import json

import api_server
import member
import patroni
from program import log


class Demotion:
    def __init__(self) -> None:
        self.is_complete = False

    def update(self, streaming: bool) -> None:
        """Ask the API server only when a member begins to stream. A restart makes Patroni read its role anew."""
        if not streaming:
            self.is_complete = False
        elif not self.is_complete:
            pod = api_server.request("GET", f"pods/{member.NAME}")["metadata"]
            published = json.loads(pod.get("annotations", {}).get("status", "{}"))
            role = published.get("role") if published.get("state") == "running" else None
            self.is_complete = role in ("replica", "standby_leader")
            if role == "demoted" and (own := patroni.Client()).status().get("role") == "replica":
                log("restarting this replica, which Patroni still takes for a demoted primary")
                own.request("POST", "/restart", {})
