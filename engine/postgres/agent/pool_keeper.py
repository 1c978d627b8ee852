#!/usr/bin/env python3
"""Runs beside PgBouncer, with one session on the server behind it.

It copies the roles' secrets from there, so that clients can log in even while no server answers. And it pauses
the pool for as long as hold.py asks, and then until a primary answers.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import pool_console
import pool_silence
import program
import psql
from hold import HOLD_REQUEST, UNHELD_POOL
from pool_console import CONSOLE
from program import log

ROLES = Path("/podwright/roles/users")
PASSWORD = Path("/podwright/login/password")
SETTINGS = Path(sys.argv[0]).parent / "pool.ini"
OF_REPLICAS = os.environ.get("POOL_OF_REPLICAS") == "true"
# The application names of this session.
HELD_POOL = "podwright-pool-held"
NAME = "podwright-replica-pool" if OF_REPLICAS else UNHELD_POOL

# In seconds. PgBouncer gives up on a waiting client after 120.
INTERVAL, READING, LONGEST_HOLD = 0.5, 2, 100

STATE = f"""SELECT json_build_array(pg_postmaster_start_time(), pg_is_in_recovery(),
  EXISTS (SELECT FROM pg_stat_activity WHERE usename = 'postgres' AND application_name = '{HOLD_REQUEST}'))"""
# A superuser gets no way in from the pool's address, which restrictSuperuser admits.
USERS = """SELECT to_json(coalesce(string_agg(format(E'"%s" "%s"\\n', replace(rolname, '"', '""'), rolpassword),
  '' ORDER BY oid), ''))
  FROM pg_authid WHERE rolcanlogin AND NOT rolsuper AND rolname NOT IN ('replicator', 'podwright_monitor', 'pgbouncer')
  AND rolname !~ '[[:cntrl:]]' AND rolpassword ~ '^SCRAM-SHA-256[$][0-9A-Za-z+/=:$]+$'
  AND coalesce(rolvaliduntil > now(), true)"""


def tell(command: str) -> bool:
    try:
        pool_console.run(command)
    except OSError as error:
        return "not paused" in str(error)
    return True


class Keeper:
    def __init__(self) -> None:
        self.session: psql.Session | None = None
        self.server: tuple[str, bool] | None = None
        # PAUSE returns once the transactions have ended.
        self.pause: subprocess.Popen[bytes] | None = None
        self.hold_expired = False
        # What PgBouncer has yet to be told. An earlier keeper may have left it paused.
        self.unsent = {"RESUME"}
        self.loaded: list[bytes] = []
        self.paused_at = self.read_at = 0.0
        self.logged = ""

    def hang_up(self) -> None:
        if self.session:
            self.session.close()
        self.session = None

    def hold(self, session: psql.Session) -> None:
        if self.pause is None:
            log("holding the clients")
            self.paused_at = time.monotonic()
        # A PAUSE that has failed holds nobody, so it is sent again.
        if self.pause is None or self.pause.poll():
            self.pause = subprocess.Popen([*psql.command(CONSOLE), "--command=PAUSE"], stderr=subprocess.DEVNULL)
        elif self.pause.poll() == 0:
            session.ask(f"SELECT set_config('application_name', '{HELD_POOL}', false)")

    def release(self) -> None:
        if self.pause:
            log(f"letting the clients go on after {time.monotonic() - self.paused_at:.1f} seconds")
            with self.pause:
                self.pause.kill()
            self.pause = None
            self.unsent.add("RESUME")

    def read_roles(self, session: psql.Session) -> None:
        program.write_private(ROLES, json.loads(session.ask(USERS)).encode())
        tls = os.environ.get("PODWRIGHT_TLS_DIR")
        certificates = sorted(Path(tls).glob("*.crt")) if tls else []
        current = [file.read_bytes() for file in (ROLES, SETTINGS, *certificates)]
        if current != self.loaded:
            self.loaded = current
            self.unsent.add("RELOAD")
        self.read_at = time.monotonic()

    def follow(self) -> None:
        if self.session is None:
            self.session = psql.Session(PASSWORD.read_text("utf-8"), application_name=NAME, connect_timeout="5")
        session = self.session
        started, recovering, asked = json.loads(session.ask(STATE))
        # A Service is late to follow a change of role, and a connection never does.
        has_wrong_role = recovering != OF_REPLICAS
        if self.server not in (None, (started, recovering)):
            self.unsent.add("RECONNECT")
        self.server = (started, recovering)
        self.hold_expired = self.hold_expired and asked
        must_hold = asked and not OF_REPLICAS and not self.hold_expired
        if must_hold:
            self.hold(session)
        elif self.pause and not has_wrong_role:
            self.release()
            session.ask(f"SELECT set_config('application_name', '{NAME}', false)")
        if time.monotonic() - self.read_at > READING:
            self.read_roles(session)
        may_reconnect = self.pause or time.monotonic() - session.began > psql.SILENCE
        if has_wrong_role and may_reconnect:
            self.hang_up()

    def reconcile(self) -> None:
        try:
            self.follow()
            self.logged = ""
        except OSError as error:
            self.hang_up()
            if str(error) != self.logged:
                self.logged = str(error)
                log(f"waiting for the server: {error}")
        if self.pause and time.monotonic() - self.paused_at > LONGEST_HOLD:
            self.hold_expired = True
            self.release()
            self.hang_up()
        if self.pause:
            self.unsent.discard("RESUME")
        if pool_console.is_listening():
            self.unsent = {command for command in sorted(self.unsent) if not tell(command)}


if __name__ == "__main__":
    program.exit_on_signal(0)
    # The keeper itself waits for a silent server.
    threading.Thread(target=pool_silence.Sweeper().run, daemon=True).start()
    keeper = Keeper()
    while True:
        keeper.reconcile()
        time.sleep(INTERVAL)
