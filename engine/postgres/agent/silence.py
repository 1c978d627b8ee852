"""Tells a member that is dead or cut off from one that is only busy."""

import socket
from concurrent.futures import ThreadPoolExecutor

from patroni import Peer

# The seconds between passes, that a member's Patroni has to answer, and that its kernel then has.
PACE, PATIENCE, SILENCE = 2, 2, 6


def is_reachable(peer: Peer) -> bool:
    """The kernel answers this however busy the member is, so load is not taken for a partition."""
    try:
        socket.create_connection((peer["host"], peer["port"]), SILENCE).close()
    except OSError as error:
        return isinstance(error, ConnectionRefusedError)
    return True


def among(peers: list[Peer]) -> list[str]:
    """Return the names of those that are silent."""
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(is_reachable, peers))
    return [peer["name"] for peer, answered in zip(peers, answers) if not answered]


def are_most(names: list[str], members: int) -> bool:
    return 2 * len(names) > members
