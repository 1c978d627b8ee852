"""Has the primary choose another standby in place of one that Kubernetes has lost touch with.

Such a standby still streams, so Patroni keeps it. But it could not take the lock, or no Service would lead to it.
"""

import json

import api_server
import exclusion
import patroni
import stranded
from program import log


def follow(now: patroni.Status) -> None:
    """Run on the primary. The standby's own Patroni removes the tag again, once it reaches the API server."""
    standbys = patroni.synchronous_standbys(now)
    others = patroni.streaming_from(now) - standbys - set(exclusion.excluded())
    if not standbys or not others:
        return
    pods = stranded.member_pods()
    if not any(name in pods and stranded.is_ready(pods[name]) for name in others):
        return
    for name in sorted(standbys & pods.keys()):
        metadata = pods[name]["metadata"]
        status = json.loads(metadata.get("annotations", {}).get("status", "{}"))
        if status and stranded.has_silent_kubelet(pods[name]) and not status.get("tags", {}).get("nosync"):
            status["tags"] = {**status.get("tags", {}), "nosync": True}
            change = {"annotations": {"status": json.dumps(status)}, "resourceVersion": metadata["resourceVersion"]}
            api_server.request("PATCH", f"pods/{name}", change)
            log(f"choosing another standby than {name}, whose kubelet is silent")
