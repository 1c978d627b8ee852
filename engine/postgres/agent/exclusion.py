#!/usr/bin/env python3
"""Keeps this member out of Patroni's elections while the planner lists it as never to be the primary.

Run as a program, this prepares Patroni's configuration for its start.
"""

import member
import patroni


def excluded() -> list[str]:
    return member.read_optional("never-primary").split()


def configure() -> None:
    # A synchronous standby is the one that takes over, so this member must not be one either.
    patroni.configure("exclusion", {"tags": {"nofailover": True, "nosync": True} if member.NAME in excluded() else {}})


def follow(now: patroni.Status, patroni_pid: int) -> None:
    if now.get("tags", {}).get("nofailover", False) != (member.NAME in excluded()):
        configure()
        patroni.reload(patroni_pid)


if __name__ == "__main__":
    configure()
