"""The one client of Kubernetes. It needs no right that Patroni lacks.

Any answer but a success raises an OSError, so that no caller takes an error for an empty list.
"""

from __future__ import annotations

import base64
import http.client
import json
import os
import ssl
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Literal, TypedDict, cast
from urllib.parse import urlencode

import member
from patroni import Config
from program import Failure, Refusal

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


class Metadata(TypedDict, total=False):
    name: str
    resourceVersion: str
    labels: dict[str, str]
    annotations: dict[str, str]


class PodStatus(TypedDict, total=False):
    phase: str
    podIPs: list[dict[str, str]]
    conditions: list[dict[str, str]]


class Object(TypedDict, total=False):
    """What the agent reads of a Pod, a list, a Secret, or the object in which Patroni keeps its state."""

    metadata: Metadata
    status: PodStatus
    items: list[Object]
    data: dict[str, str]


class NotFound(Failure):
    pass


class Conflict(Failure):
    """Someone else has created or changed the object since it was read."""


@cache
def trusting(authority: str) -> ssl.SSLContext:
    context = ssl.create_default_context(cadata=authority)
    # From Python 3.13 this refuses the certificates of some clusters, which Patroni accepts.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def request(method: str, path: str, metadata: Mapping[str, object] | None = None) -> Object:
    if not (ACCOUNT / "token").exists():
        raise Refusal("Patroni needs the ServiceAccount's token, which this Pod does not mount")
    host, port = os.environ["KUBERNETES_SERVICE_HOST"], int(os.environ["KUBERNETES_SERVICE_PORT"])
    headers = {
        "Authorization": "Bearer " + (ACCOUNT / "token").read_text().strip(),
        "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
    }
    body = json.dumps({"metadata": metadata}) if metadata else None
    connection = http.client.HTTPSConnection(host, port, timeout=10, context=trusting((ACCOUNT / "ca.crt").read_text()))
    try:
        connection.request(method, f"/api/v1/namespaces/{os.environ['POD_NAMESPACE']}/{path}", body, headers)
        response = connection.getresponse()
        if response.status in (200, 201):
            return cast(Object, json.loads(response.read()))
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise Failure(f"the API server did not answer {method} {path}: {error}") from error
    finally:
        connection.close()
    kind = {404: NotFound, 409: Conflict}.get(response.status, Failure)
    raise kind(f"the API server answered {method} {path} with {response.status}")


def own_key(name: str) -> str:
    return f"{os.environ['PODWRIGHT_LABEL_DOMAIN']}/{name}"


def annotate_own_pod(key: str, text: str) -> None:
    request("PATCH", f"pods/{member.NAME}", {"annotations": {own_key(key): text}})


def remove_keys(path: str, among: Literal["labels", "annotations"], keys: list[str], version: str) -> None:
    """Raise a Conflict unless the object still has that version."""
    request("PATCH", path, {among: dict.fromkeys(keys), "resourceVersion": version})


def read_secret(name: str) -> dict[str, bytes]:
    return {key: base64.b64decode(text) for key, text in request("GET", f"secrets/{name}").get("data", {}).items()}


def list_pods(label: str, value: str, **options: str) -> list[Object]:
    return request("GET", "pods?" + urlencode({"labelSelector": f"{own_key(label)}={value}", **options}))["items"]


def peers() -> list[str]:
    """Return the other members that have a Pod, running or not."""
    names = [pod["metadata"]["name"] for pod in list_pods("scope", os.environ["PATRONI_SCOPE"])]
    if member.NAME not in names:
        raise Failure(f"the API server's list of the members lacks {member.NAME} itself, and so may lack others")
    return [name for name in names if name != member.NAME]


def own_addresses() -> list[str]:
    """Return the addresses of the cluster's members and Jobs. That of an ended Pod may be another's by now."""
    statuses = [pod["status"] for pod in list_pods("cluster", os.environ["PODWRIGHT_CLUSTER"], resourceVersion="0")]
    running = [status for status in statuses if status["phase"] in ("Pending", "Running")]
    return sorted({address["ip"] for status in running for address in status.get("podIPs", [])})


class State:
    """One reading of the object in which Patroni keeps what all members share. It may not exist yet."""

    def __init__(self) -> None:
        self.scope, self.resource = os.environ["PATRONI_SCOPE"], os.environ["PODWRIGHT_AGENT_RESOURCE"]
        self.path = f"{self.resource}/{self.scope}-config"
        try:
            self.metadata = request("GET", self.path)["metadata"]
        except NotFound:
            self.metadata = {}
        self.annotations = self.metadata.get("annotations", {})

    def config(self) -> Config:
        try:
            return cast(Config, json.loads(self.annotations.get("config", "{}")))
        except ValueError as error:
            raise Failure(f"the annotation config of {self.path} is not JSON: {error}") from error

    def store(self, config: Config) -> None:
        """Raise a Conflict unless the object is still as it was read."""
        written: Metadata = {"annotations": {"config": json.dumps(config, separators=(",", ":"), ensure_ascii=False)}}
        if self.metadata:
            request("PATCH", self.path, {**written, "resourceVersion": self.metadata["resourceVersion"]})
            return
        labels = {"cluster": os.environ["PODWRIGHT_CLUSTER"], "component": "member", "scope": self.scope}
        written["name"], written["labels"] = f"{self.scope}-config", {own_key(key): labels[key] for key in labels}
        request("POST", self.resource, written)


def has_database() -> bool:
    """Return whether Patroni has recorded a database's system identifier."""
    return State().annotations.get("initialize", "").isdigit()


def edit_config(edit: Callable[[Config], Config]) -> bool:
    """Store what edit makes of the shared configuration, and return whether that differs. No other change is lost."""
    while True:
        state = State()
        edited = edit(state.config())
        if edited == state.config():
            return False
        try:
            state.store(edited)
        except Conflict:
            continue
        return True
