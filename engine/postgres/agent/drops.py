"""Lets each request to drop something be used once, so that one which stays in the spec drops nothing that comes back.

The used ones are listed beside Patroni's shared configuration, where every primary finds them. That object is deleted
whenever the cluster starts on other data, as after a restore. Without a list, every request counts as used.
"""

import json

import api_server

KEY = "used-drops"


class Drops:
    def __init__(self, requested: set[str]) -> None:
        self.state = api_server.State()
        self.stored = self.state.annotations.get(api_server.own_key(KEY))
        # One that has left the spec is forgotten, so that it can be made again.
        self.used = requested if self.stored is None else requested & set(json.loads(self.stored))

    def save(self) -> None:
        if (text := json.dumps(sorted(self.used))) != self.stored:
            api_server.request("PATCH", self.state.path, {"annotations": {api_server.own_key(KEY): text}})
