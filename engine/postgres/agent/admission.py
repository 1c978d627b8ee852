#!/usr/bin/env python3
"""Keeps the superuser's login to the addresses of the cluster's own Pods.

Those change with every Pod, so they go in this member's own copy of the shared HBA lines, which Patroni prefers.
Run as a program, this writes the first copy.
"""

import ipaddress

import api_server
import patroni
import program

ANYWHERE = " all postgres all scram-sha-256"


def write_lines() -> bool:
    """Return whether the lines have changed."""
    shared = api_server.State().config()["postgresql"]
    lines = shared["pg_hba"]
    at = next(i for i, line in enumerate(lines) if line.endswith(ANYWHERE))
    kind = lines[at].removesuffix(ANYWHERE)
    own = [f"{kind} all postgres {ipaddress.ip_network(ip)} scram-sha-256" for ip in api_server.own_addresses()]
    # reconfigure.py waits for the comment.
    lines[at : at + 1] = [*own, "host all postgres all reject # revision " + shared["parameters"]["podwright.revision"]]
    return patroni.configure("superuser", {"postgresql": {"pg_hba": lines}})


def follow_pods(patroni_pid: int) -> None:
    # Once the lines are written, the reload must not be skipped.
    patroni.Client().status()
    if write_lines():
        patroni.reload(patroni_pid)


if __name__ == "__main__":
    program.main(write_lines, ends_container=False)
