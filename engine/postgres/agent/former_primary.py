"""Takes a former primary out of the primary Service. Patroni has this run when it promotes a member.

A member that is dead or cut off cannot change its own label, and its Pod stays Ready for most of a minute.
"""

import json
import os

import api_server
import member
import program
from lock import Lock


def remove_its_label() -> None:
    labels = json.loads((member.RUN / "patroni" / "member.yaml").read_bytes())["kubernetes"]
    key, primary = labels["role_label"], labels["leader_label_value"]
    pods = [pod["metadata"] for pod in api_server.list_pods("scope", os.environ["PATRONI_SCOPE"])]
    former = [pod for pod in pods if pod["name"] != member.NAME and pod["labels"].get(key) == primary]
    # The lock is read after the Pods, so none of these versions is that of a later primary.
    if former and Lock().holder in ("", member.NAME):
        for pod in former:
            api_server.remove_keys(f"pods/{pod['name']}", "labels", [key], pod["resourceVersion"])
            program.log(f"took the former primary {pod['name']} out of the primary Service")


if __name__ == "__main__":
    program.main(lambda: program.retry(30, remove_its_label, "a former primary keeps its label"), ends_container=False)
