"""Stands in for the cluster's DNS in every Python that a Pod runs, as .curlrc does for curl.

With STALL set, a request for that path never leaves.
"""

import os
import socket
import sys
import time

resolve = socket.getaddrinfo


def resolve_members(host: str, *rest: int, **named: int) -> object:
    if isinstance(host, str) and host.endswith(".peers"):
        number = int(host.removesuffix(".peers").rpartition("-")[2])
        host = os.environ["MEMBER_NETWORK"] + str(number + 1)
    return resolve(host, *rest, **named)


def stall(event: str, arguments: tuple[object, ...]) -> None:
    if event == "http.client.send" and os.environ["STALL"] in repr(arguments[1]):
        time.sleep(600)


socket.getaddrinfo = resolve_members
if "STALL" in os.environ:
    sys.addaudithook(stall)
