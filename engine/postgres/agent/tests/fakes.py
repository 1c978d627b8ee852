"""A Pod's surroundings, faked where the agent meets the standard library: HTTP, other programs and the clock."""

from __future__ import annotations

import io
import json
import os
import shutil
import subprocess
import unittest
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Union
from unittest import mock

import api_server
import member
import patroni
import program
from tests import ROOT

STATE = "api GET configmaps/shop-ha-config"
STORE = "api PATCH configmaps/shop-ha-config"
PODS = "api GET pods?labelSelector=podwright.dev%2Fscope%3Dshop-ha"
SHARED: patroni.Config = {
    "maximum_lag_on_failover": 1000,
    "synchronous_node_count": 1,
    "ignore_slots": [{"type": "logical"}, {"type": "physical"}],
    "postgresql": {
        "pg_hba": ["local all postgres peer", "host all postgres all scram-sha-256"],
        "parameters": {
            "max_connections": "100",
            "max_locks_per_transaction": "64",
            "max_prepared_transactions": "0",
            "max_wal_senders": "32",
            "max_worker_processes": "8",
            "podwright.revision": "abc",
            "wal_level": "replica",
        },
    },
}


@dataclass
class Reply:
    """An answer over HTTP. A body that is no text is sent as JSON, with spacing and an order of keys of its own."""

    body: object = ""
    status: int = 200

    def read(self) -> bytes:
        return (self.body if isinstance(self.body, str) else json.dumps(self.body, indent=1, sort_keys=True)).encode()


@dataclass
class Request:
    route: str
    body: object
    headers: Mapping[str, str]


@dataclass
class Exit:
    """How a program fails."""

    stderr: str
    status: int = 1


Output = Union[str, Exit, Callable[[], str]]


def state(config: object = None, version: str = "1", **annotations: str) -> Reply:
    if config is not None:
        annotations["config"] = json.dumps(config)
    return Reply({"metadata": {"resourceVersion": version, "annotations": annotations}})


def pods(*names: str) -> Reply:
    return Reply({"items": [{"metadata": {"labels": {}, "name": name}} for name in names]})


class Connection:
    def __init__(self, pod: PodTest, host: str, port: int, **_: object) -> None:
        self.pod, self.host = pod, host.removesuffix(".peers")

    def request(self, method: str, path: str, body: str | None, headers: Mapping[str, str]) -> None:
        self.route = f"{self.host} {method} {path.removeprefix('/api/v1/namespaces/store/')}"
        self.pod.requests.append(Request(self.route, json.loads(body or "null"), headers))

    def getresponse(self) -> Reply:
        replies = self.pod.replies.get(self.route, [ConnectionRefusedError("connection refused")])
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        pass


class PodTest(unittest.TestCase):
    """Runs in the member shop-1, whose data directory is pg17.main. Nothing answers until a test says so."""

    def setUp(self) -> None:
        for name in ("files", "run/patroni", "volume/pg17.main", "account", "mounted"):
            shutil.rmtree(ROOT / name.partition("/")[0], ignore_errors=True)
            (ROOT / name).mkdir(parents=True)
        (ROOT / "account/token").write_text("token")
        (ROOT / "account/ca.crt").touch()
        self.termination_log = ROOT / "run/termination-log"
        self.termination_log.touch()
        self.render(SHARED)
        self.replies: dict[str, list[Reply | Exception]] = {}
        self.requests: list[Request] = []
        self.outputs: dict[str, Output] = {}
        self.commands: list[str] = []
        self.statements: list[str] = []
        self.clock, self.log, self.kill = 1000.0, io.StringIO(), mock.Mock()
        self.patch("http.client.HTTPConnection", partial(Connection, self))
        self.patch("http.client.HTTPSConnection", partial(Connection, self))
        self.patch("subprocess.run", self.run_program)
        self.patch("time.monotonic", lambda: self.clock)
        self.patch("time.sleep", self.sleep)
        self.patch("os.kill", self.kill)
        self.patch("signal.signal", mock.Mock())
        self.patch("sys.stderr", self.log)
        self.patch(f"{api_server.__name__}.trusting", mock.Mock())
        self.patch(f"{api_server.__name__}.ACCOUNT", ROOT / "account")
        self.patch(f"{program.__name__}.TERMINATION_LOG", self.termination_log)

    def patch(self, target: str, replacement: object) -> None:
        patcher = mock.patch(target, replacement)
        patcher.start()
        self.addCleanup(patcher.stop)

    def set_env(self, **variables: str) -> None:
        patcher = mock.patch.dict(os.environ, variables)
        patcher.start()
        self.addCleanup(patcher.stop)

    def sleep(self, seconds: float) -> None:
        self.clock += seconds
        self.assertLess(self.clock, 10000, "it waits for ever")

    def render(self, config: patroni.Config) -> None:
        (member.FILES / "shared.json").write_text(json.dumps(config))

    def mount(self, **secrets: str) -> None:
        """Replace what the kubelet has mounted of the Secrets."""
        self.set_env(PODWRIGHT_SECRETS_DIR=str(ROOT / "mounted"))
        for file in (ROOT / "mounted").iterdir():
            file.unlink()
        for name, value in secrets.items():
            Path(ROOT, "mounted", name).write_bytes(os.fsencode(value))

    def serve(self, route: str, *replies: Reply | Exception) -> None:
        """Answer "HOST METHOD PATH" with each reply in turn, and from then on with the last."""
        self.replies[route] = list(replies)

    def sent(self, route: str) -> list[object]:
        return [request.body for request in self.requests if request.route == route]

    def writes(self) -> list[str]:
        return [request.route for request in self.requests if " GET " not in request.route]

    def configured(self, name: str) -> object:
        return json.loads((member.RUN / "patroni" / f"{name}.yaml").read_bytes())

    def run_program(self, command: list[object], **options: object) -> subprocess.CompletedProcess[str | bytes]:
        """Print the last of the outputs whose key is in the command line or the input, or else nothing."""
        line, stdin = " ".join(map(str, command)), options.get("input")
        sql = stdin.decode() if isinstance(stdin, bytes) else ""
        self.commands.append(line)
        self.statements += [sql] if sql else []
        output = next((output for key, output in reversed(self.outputs.items()) if key in f"{line} {sql}"), "")
        status, stdout, stderr = 0, "", ""
        if isinstance(output, Exit):
            status, stderr = output.status, output.stderr
        else:
            stdout = output if isinstance(output, str) else output()
        if "text" in options or "encoding" in options:
            return subprocess.CompletedProcess(line, status, stdout, stderr)
        return subprocess.CompletedProcess(line, status, stdout.encode(), stderr.encode())
