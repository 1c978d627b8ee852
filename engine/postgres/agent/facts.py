"""What this member tells the planner, in an annotation of its own Pod."""

import json
from typing import Literal, TypedDict

import api_server
from program import utc

MAX_MESSAGE = 600
ConditionStatus = Literal["True", "False", "Unknown"]


class Usage(TypedDict):
    bytes: int
    usedPercent: int


class Facts:
    def __init__(self) -> None:
        self.conditions: dict[str, dict[str, str]] = {}
        self.backups: dict[str, str] = {}
        self.volumes: dict[str, Usage] = {}
        self.lost = self.published = ""

    def set(self, kind: str, status: ConditionStatus, reason: str, message: str, **more: str) -> None:
        self.conditions[kind] = {"status": status, "reason": reason, "message": message[:MAX_MESSAGE], **more}

    def forget(self, kind: str) -> None:
        self.conditions.pop(kind, None)

    def set_backups(self, **moments: float) -> None:
        self.backups = {name: utc(at) for name, at in moments.items()}

    def publish(self) -> None:
        lost = {"lost": self.lost} if self.lost else {}
        stated = {"conditions": self.conditions.copy(), "backups": self.backups, "volumes": self.volumes, **lost}
        text = json.dumps(stated, sort_keys=True)
        if text != self.published:
            api_server.annotate_own_pod("facts", text)
            self.published = text
