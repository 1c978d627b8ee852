#!/usr/bin/env python3
"""Runs beside Patroni, whose process number is the argument, and does what Patroni does not.

Each duty has a thread, so that a store or an API server that hangs holds up no other.
"""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import disks
import exclusion
import member
import named_primary
import patroni
import program
import roles
import silence
import standby_choice
import takeover
import tolerance
from declared import Declared
from demotion import Demotion
from facts import Facts
from losses import Losses
from partition import Partition
from readiness import Readiness
from recopy import Recopy
from replication import (
    Replication,
    commits_alone,
    commits_wait,
    has_streaming_standby,
    is_delaying,
    is_streaming,
    renew_lost_slots,
)
from rotation import Rotation
from slots import LACKING, Slots, Sweeper
from stranded import Witness

# The most seconds between looks at a member that is not ready yet. Most else keeps Patroni's own pace.
STARTING_PACE = 3


class Watcher:
    def __init__(self, patroni_pid: int) -> None:
        self.patroni_pid = patroni_pid
        self.own = patroni.Client()
        self.facts = Facts()
        self.readiness = Readiness(patroni_pid)
        self.replication = Replication(self.facts)
        self.slots = Slots(self.facts, patroni_pid)
        self.recopy = Recopy()
        self.losses = Losses(self.facts)
        self.partition = Partition(patroni_pid)
        self.now: patroni.Status = {}
        self.config: patroni.Config = {}
        self.streaming = False
        self.ttl, self.loop_wait = 30, STARTING_PACE

    def observe(self) -> None:
        try:
            self.now = self.own.status()
        except ConnectionRefusedError:
            return
        config = self.config = self.own.config()
        self.ttl, self.loop_wait = config.get("ttl", self.ttl), config.get("loop_wait", self.loop_wait)
        exclusion.follow(self.now, self.patroni_pid)
        self.streaming = delaying = False
        try:
            delaying = is_delaying(self.now)
            self.streaming = delaying or is_streaming(self.now)
            self.slots.follow(self.now, config, self.streaming)
        finally:
            self.readiness.lacking_slots = self.slots.that_are(LACKING)
            self.readiness.update(self.now, self.streaming, delaying, self.ttl)

    def follow_replication(self) -> None:
        if not self.now:
            return
        now = self.own.status()
        if not patroni.leads(now):
            self.replication.as_replica(now, self.streaming, self.ttl)
        elif now.get("state") == "running":
            peers = [peer for peer in self.own.members() if peer["name"] != member.NAME]
            not_streaming = [peer for peer in peers if peer["name"] not in patroni.streaming_from(now)]
            # One that never leads may be delayed, and says so itself if it cannot stream.
            missing = [peer for peer in not_streaming if peer["name"] not in exclusion.excluded()]
            self.replication.as_primary(peers, missing, self.ttl, commits_alone(self.own.config(), peers))
            # Beside a recorded standby no other replica can win, and the standby may lack what was never acknowledged.
            tolerance.follow_replicas(candidates_stream=not missing or has_streaming_standby(peers, missing))
            renew_lost_slots(not_streaming)
            self.recopy.update(now, missing, self.ttl)
        named_primary.follow(now)

    def follow_partitions(self) -> None:
        if self.now.get("role") == "replica":
            takeover.update(self.config)
        elif patroni.is_primary(self.now) and patroni.is_primary(now := self.own.status()):
            # A full disk must not keep the primary from giving way.
            with suppress(OSError):
                self.losses.as_primary(now, commits_wait(self.config))
            self.partition.update(now, self.config, self.ttl, self.loop_wait)

    def repeat(self, duty: Callable[[], None], eager: bool = False, pace: int = 0) -> None:
        logged = ""
        while True:
            try:
                duty()
                logged = ""
            except Exception as error:  # Whatever failed may work on the next pass.
                if repr(error) != logged:
                    logged = repr(error)
                    program.log(f"trying again after {logged}")
            hurries = eager and not self.readiness.ready
            time.sleep(pace or (min(self.loop_wait, STARTING_PACE) if hurries else self.loop_wait))

    def run(self) -> None:
        rotation = Rotation(self.facts, self.patroni_pid)
        declared, sweeper = Declared(self.facts), Sweeper()
        witness, demotion = Witness(self.patroni_pid), Demotion()
        duties: list[Callable[[], None]] = [
            self.follow_replication,
            rotation.follow_secrets,
            rotation.follow_certificates,
            lambda: declared.update(self.now, self.ttl),
            lambda: self.slots.report(self.now, self.config),
            lambda: sweeper.update(self.now),
            lambda: witness.update(self.now, self.config, self.streaming, self.ttl, self.loop_wait),
            lambda: demotion.update(self.streaming),
            lambda: self.losses.as_replica(self.now) if self.streaming else None,
            lambda: standby_choice.follow(self.now) if patroni.is_primary(self.now) else None,
            lambda: disks.measure(self.facts),
            self.facts.publish,
        ]
        if "PODWRIGHT_MONITOR_DIR" in os.environ:
            duties.append(roles.give_exporter_its_password)
        # A cluster has these modules only with their features. Import at start: the kubelet replaces their directory.
        if "PODWRIGHT_REPOSITORY_TYPE" in os.environ:
            import archiving

            for duty, pace in archiving.duties(self.facts, lambda: self.now):
                threading.Thread(target=self.repeat, args=(duty, False, pace), daemon=True).start()
        if member.IN_STANDBY_CLUSTER:
            from following import Following

            following = Following(self.facts)
            duties.append(lambda: following.update(self.now, self.ttl))
        if "PODWRIGHT_RESTRICT_SUPERUSER" in os.environ:
            import admission

            duties.append(lambda: admission.follow_pods(self.patroni_pid))
        for duty in duties:
            threading.Thread(target=self.repeat, args=(duty,), daemon=True).start()
        threading.Thread(target=self.repeat, args=(self.follow_partitions, False, silence.PACE), daemon=True).start()
        self.repeat(self.observe, eager=True)


if __name__ == "__main__":
    Watcher(int(sys.argv[1])).run()
