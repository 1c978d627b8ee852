"""How a member that starts stores the live files as the configuration that all members share.

Some changes can be vetted only by a running server. If there is none, they are withheld until this member's own runs.
"""

from contextlib import suppress

import api_server
import libraries
import member
import patroni
import psql
import settings
import vetting
from patroni import Config
from program import Failure, Refusal, log

# While this exists, publish_withheld has work to do. It is not empty if that takes a restart.
WITHHELD = member.RUN / "withheld"
REVISION = "podwright.revision"


def running_servers() -> list[vetting.Server]:
    for peer in api_server.peers():
        with suppress(OSError):
            return vetting.answering(patroni.Client(peer).members())
    return []


def without_risks(stored: Config) -> Config:
    config = settings.to_store(stored)
    parameters = config["postgresql"]["parameters"]
    former = settings.parameters_of(stored)
    wanted = libraries.wanted_here()
    left_out = libraries.lacking(libraries.split(former.get(libraries.SETTING, "")) + libraries.former_here(), wanted)
    if kept := list(filter(libraries.can_load, left_out)):
        parameters[libraries.SETTING] = ",".join(kept + wanted)
    if former.get("wal_level", "").lower() == "logical" != parameters["wal_level"].lower():
        parameters["wal_level"] = "logical"
    needs_restart = parameters != settings.parameters()
    for name, slot in list(config.get("slots", {}).items()):
        if (member.DATA / "pg_replslot" / name).exists() and stored.get("slots", {}).get(name) != slot:
            del config["slots"][name]
    if config != settings.to_store(stored):
        parameters[REVISION] += "_withheld"
        WITHHELD.write_text("restart" if needs_restart else "")
    return config


def publish_config() -> None:
    stored = api_server.State().config()
    if stored == settings.to_store(stored):
        return
    try:
        settings.check()
        vetting.check_hba(stored)
        servers = running_servers() if stored else []
        vetting.check_against(servers, stored)
    except Refusal as refusal:
        # A refused change must not keep a running cluster from replacing a member.
        if not stored:
            raise
        log(f"keeping the settings in force, since {refusal}")
        return
    api_server.edit_config(settings.to_store if servers else without_risks)


def publish_withheld() -> None:
    own = patroni.Client()
    members = own.members()
    servers = vetting.answering(members)
    if not servers or not patroni.leader_among(members):
        raise Failure("some of the settings wait for a running server to vet them")
    try:
        vetting.check_against(servers, api_server.State().config())
    except Refusal as refusal:
        log(f"keeping some of the former settings, since {refusal}")
        return
    api_server.edit_config(settings.to_store)
    libraries.INHERITED.unlink(missing_ok=True)
    if WITHHELD.read_text():
        if psql.query(f"SHOW {REVISION}") != settings.parameters()[REVISION]:
            raise Failure("a restart waits for Patroni to write the vetted settings")
        own.request("POST", "/restart", {})
        log("restarted PostgreSQL to apply the vetted settings")
