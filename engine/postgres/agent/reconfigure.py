"""The reconfigure task: applies the live files to PODWRIGHT_MEMBERS, and ends once each has loaded them."""

import json
import operator
import os
from collections.abc import Callable
from functools import partial

import credentials
import member
import patroni
import program
import psql
import settings
import vetting
from program import Failure, Refusal, log, retry

RUNNING = "SELECT json_object_agg(name, setting) FROM pg_settings WHERE name ~ '^max_'"
# A member that restricts the superuser writes its HBA lines a little later, and ends one with their revision.
HAS_LOADED = r"""SELECT current_setting('podwright.revision', true) = {0}
  AND coalesce(substring(pg_read_file(current_setting('hba_file')) FROM '# revision (\w+)') = {0}, true)"""
# A promoted primary keeps reporting the position at which its replay ended. A delayed replica is not waited for.
HAS_REPLAYED = """SELECT NOT pg_is_in_recovery() OR pg_last_wal_replay_lsn() >= {0}
  OR current_setting('recovery_min_apply_delay') <> '0'"""


class Reconfiguration:
    def __init__(self, names: list[str]) -> None:
        self.leader, self.members = retry(120, lambda: patroni.find_leader(names), "the primary cannot be found")
        self.replicas = [name for name in names if name != self.leader]

    def ask(self, name: str, sql: str) -> str:
        """Connect where Patroni said that the member listens, since the port may be about to change."""
        credentials.follow_in_job()
        for peer in self.members:
            if peer["name"] == name and "host" in peer:
                return psql.query(sql, host=peer["host"], port=str(peer["port"]))
        raise Failure("Patroni knows no address of it")

    def await_all(self, seconds: int, sql: str, value: str, what: str) -> None:
        def require(name: str) -> None:
            if self.ask(name, sql.format(psql.literal(value))) != "t":
                raise Failure(f"{seconds} seconds have passed")

        for name in (self.leader, *self.replicas):
            retry(seconds, partial(require, name), f"{name} has not {what}")

    def limits_that_are(self, name: str, compare: Callable[[int, int], bool]) -> str:
        """Return the limits whose running value on a member compares so with the wanted one."""
        running, wanted = json.loads(self.ask(name, RUNNING)), settings.parameters()
        return ", ".join(limit for limit in settings.LIMITS if compare(int(running[limit]), int(wanted[limit])))

    def limits_to_lower(self) -> str:
        # A standby cluster keeps the limits of the one that it follows.
        lowered = "" if member.IN_STANDBY_CLUSTER else self.limits_that_are(self.leader, operator.gt)
        if lowered and os.environ.get("PODWRIGHT_HOLD_PRIMARY") == "true":
            raise Refusal(f"lowering {lowered} restarts the primary first, which spec.rollout.holdPrimary forbids")
        return lowered

    def check_before_storing(self) -> None:
        stored = retry(120, patroni.Client(self.leader).config, f"{self.leader} does not answer")
        vetting.check_hba(stored)
        try:
            # A new Job has a changed password before the members do, and they may not know its address yet.
            retry(120, lambda: self.ask(self.leader, "SELECT"), f"{self.leader} does not admit the superuser")
        except Failure as failure:
            # A primary that admits nobody must still get the configuration that mends it.
            log(str(failure))
            return
        vetting.check_against(vetting.answering(self.members), stored)
        self.limits_to_lower()

    def store(self) -> None:
        """A Job has no API token. Patroni applies a patch to what is stored just then, so no other change is lost."""
        leader = patroni.Client(self.leader)
        if patch := settings.to_patch(leader.config()):
            leader.request("PATCH", "/config", patch)

    def apply_lower_limits(self) -> None:
        """A replica cannot start with a lower limit than its primary has, so a rollout would never apply one."""
        # A limit that goes up at the same time must reach the replicas first, or they stop replaying.
        raised = [name for name in self.replicas if self.limits_that_are(name, operator.lt)]
        for name in (*raised, self.leader):
            log(f"restarting PostgreSQL on {name}")
            retry(0, partial(patroni.Client(name).request, "POST", "/restart", {}), f"{name} did not restart")

    def run(self) -> None:
        self.check_before_storing()
        retry(120, self.store, f"{self.leader} did not take the configuration")
        self.await_all(180, HAS_LOADED, settings.parameters()["podwright.revision"], "loaded the configuration")
        if self.limits_to_lower():
            self.apply_lower_limits()
        # This also runs when an earlier attempt was stopped just after the restart.
        if not member.IN_STANDBY_CLUSTER:
            position = self.ask(self.leader, "SELECT pg_current_wal_flush_lsn()")
            self.await_all(600, HAS_REPLAYED, position, "replayed the primary's new limits")


def reconfigure() -> None:
    settings.check()
    Reconfiguration(os.environ["PODWRIGHT_MEMBERS"].split()).run()
    log("every member has loaded the configuration")


if __name__ == "__main__":
    program.main(reconfigure)
