"""The one client of Patroni's REST API, and this member's own files for Patroni.

An answer with another status than was asked for raises an OSError, and is never read as data.
"""

from __future__ import annotations

import base64
import http.client
import json
import os
import signal
import ssl
from collections.abc import Mapping
from contextlib import closing
from typing import TypedDict, cast

import credentials
import member
from program import Failure, write_private

PORT = 8008
# The file of the authority that Podwright has made for this cluster, if members are to verify each other with it.
OWN_AUTHORITY = "PODWRIGHT_OWN_AUTHORITY"
PRIMARY_ROLES = ("master", "primary")
# A standby cluster has no primary. Its leader is the member that the others follow.
LEADING_ROLES = (*PRIMARY_ROLES, "standby_leader")
# The state is unknown when a busy server answers late.
SERVING_STATES = ("running", "unknown")
CAUGHT_UP = "/replica?lag=16MB"


class Tags(TypedDict, total=False):
    """What a member tells the others through Patroni."""

    ready: bool
    nofailover: bool
    slots: str
    primary_is_stranded: str


class Status(TypedDict, total=False):
    """The answer to /patroni."""

    state: str
    role: str
    timeline: int
    database_system_identifier: str
    cluster_unlocked: bool
    failsafe_mode_is_active: bool
    pause: bool
    replication_state: str
    replication: list[dict[str, str]]
    xlog: dict[str, int]
    tags: Tags


class Peer(TypedDict, total=False):
    """A member in the answer to /cluster."""

    name: str
    role: str
    state: str
    host: str
    port: int
    tags: Tags


class Slot(TypedDict):
    type: str
    database: str
    plugin: str


class PostgreSQL(TypedDict):
    pg_hba: list[str]
    parameters: dict[str, str]


class Config(TypedDict, total=False):
    """The configuration that all members share."""

    ttl: int
    loop_wait: int
    pause: bool
    maximum_lag_on_failover: int
    podwright_lag_tolerance: int
    synchronous_mode: bool
    synchronous_mode_strict: bool
    synchronous_node_count: int
    standby_cluster: dict[str, object]
    slots: dict[str, Slot]
    ignore_slots: list[dict[str, str]]
    postgresql: PostgreSQL


class Client:
    def __init__(self, name: str = "", address: str = "", patience: int = 15) -> None:
        """Talk to the member of that name, or else to this one. Patience is the seconds that a read may take."""
        self.name = name or member.NAME
        self.host = address or (f"{name}.{os.environ['PODWRIGHT_PEER_DOMAIN']}" if name else os.environ["POD_IP"])
        self.by_name, self.patience = not address, patience
        self.is_own = not name

    def connect(self, timeout: int) -> http.client.HTTPConnection:
        if "PODWRIGHT_API_TLS" not in os.environ:
            return http.client.HTTPConnection(self.host, PORT, timeout=timeout)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if (authority := os.environ.get(OWN_AUTHORITY)) and not self.is_own:
            # It is read for each request, since it is renewed.
            context.load_verify_locations(authority)
            context.check_hostname = self.by_name
        else:
            # No certificate names a Pod's own address, and one that the user brings may name no member.
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return http.client.HTTPSConnection(self.host, PORT, timeout=timeout, context=context)

    def request(self, method: str, path: str, body: Mapping[str, object] | None = None) -> str:
        headers, timeout = {}, self.patience
        if body is not None:
            # Patroni answers a write only once the restart or the switchover is over.
            timeout = 600
            login = "patroni:" + credentials.in_force(credentials.PATRONI)
            headers["Authorization"] = "Basic " + base64.b64encode(os.fsencode(login)).decode()
        connection = self.connect(timeout)
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = connection.getresponse()
            answer = response.read().decode(errors="replace")
        except http.client.HTTPException as error:
            raise Failure(f"{self.name} broke off its answer to {method} {path}: {error!r}") from error
        finally:
            connection.close()
        if response.status not in (200, 202):
            raise Failure(f"{self.name} answered {method} {path} with {response.status}: {answer}")
        return answer

    def get(self, path: str) -> object:
        try:
            return json.loads(self.request("GET", path))
        except ValueError as error:
            raise Failure(f"{self.name} did not answer {path} with JSON") from error

    def passes(self, health_check: str) -> bool:
        """A member that does not answer passes none."""
        try:
            self.request("GET", health_check)
        except OSError:
            return False
        return True

    def status(self) -> Status:
        return cast(Status, self.get("/patroni"))

    def config(self) -> Config:
        return cast(Config, self.get("/config"))

    def members(self) -> list[Peer]:
        """Return the members that have a Pod, running or not. Raise while the lock is free.

        To answer, Patroni reads the lock again, and its next attempt to take the lock rests on that reading.
        So a question in the midst of a race would let this member take the lock away from the winner.
        """
        if self.status().get("cluster_unlocked"):
            raise Failure(f"{self.name} knows no primary")
        return cast("dict[str, list[Peer]]", self.get("/cluster"))["members"]


def status_of(peer: Peer, patience: int = 15) -> Status:
    """Ask by address, since DNS may be cut off. A member that does not answer says nothing."""
    try:
        return Client(peer["name"], peer.get("host", ""), patience).status()
    except OSError:
        return {}


def leader_among(members: list[Peer]) -> Peer | None:
    return next((peer for peer in members if peer.get("role") in ("leader", "standby_leader")), None)


def find_leader(names: list[str]) -> tuple[str, list[Peer]]:
    """Return the leader's name and all members, from the first of the named ones that knows a leader."""
    for name in names:
        try:
            members = Client(name).members()
        except OSError:
            continue
        if leader := leader_among(members):
            return leader["name"], members
    raise Failure(f"none of the members ({' '.join(names)}) answers and knows a primary")


def is_primary(now: Status) -> bool:
    return now.get("role") in PRIMARY_ROLES and now.get("state") in SERVING_STATES


def leads(now: Status) -> bool:
    return now.get("role") in LEADING_ROLES and now.get("state") in SERVING_STATES


def streaming_from(leader: Status) -> set[str]:
    return {sender["application_name"] for sender in leader.get("replication", []) if sender["state"] == "streaming"}


def synchronous_standbys(primary: Status) -> set[str]:
    """Return the replicas that a commit waits for."""
    senders = primary.get("replication", [])
    return {sender["application_name"] for sender in senders if sender.get("sync_state") == "sync"}


def may_take_over(peer: Peer) -> bool:
    """Return whether Patroni has recorded, in synchronous mode, that this replica has every acknowledged commit."""
    return peer.get("role") == "sync_standby"


def is_candidate(peer: Peer, config: Config) -> bool:
    """Return whether Patroni would let a replica that has caught up take over."""
    if config.get("synchronous_mode"):
        return may_take_over(peer)
    return not peer.get("tags", {}).get("nofailover")


def configure(name: str, settings: Mapping[str, object]) -> bool:
    """Write one file of this member's local configuration, and return whether that changed it."""
    return write_private(member.RUN / "patroni" / f"{name}.yaml", json.dumps(settings, ensure_ascii=False).encode())


def shows(certificate: str) -> bool:
    """Return whether this member's API shows a certificate, which is given as PEM."""
    with closing(Client().connect(15)) as connection:
        connection.connect()
        shown = cast(ssl.SSLSocket, connection.sock).getpeercert(binary_form=True)
    return shown == ssl.PEM_cert_to_DER_cert(certificate)


def verification() -> dict[str, str]:
    """Return libpq's options for verifying a member. A standby cluster's source has an authority of its own."""
    if OWN_AUTHORITY not in os.environ or "PODWRIGHT_STANDBY" in os.environ:
        return {}
    # Members reach each other by address, so the name cannot be checked.
    return {"sslmode": "verify-ca", "sslrootcert": os.environ[OWN_AUTHORITY]}


def configure_password() -> None:
    """Put the REST API's password where a reload finds it. One from a variable would stay for good."""
    configure("password", {"restapi": {"authentication": {"password": credentials.in_force(credentials.PATRONI)}}})


def reload(pid: int) -> None:
    """Have Patroni and PostgreSQL read their files again. Until Patroni answers, the signal would kill it."""
    Client().status()
    os.kill(pid, signal.SIGHUP)
