"""What the shared configuration must pass before anyone stores it, be that a Job or a member that starts."""

import json
from contextlib import suppress

import libraries
import member
import program
import psql
import settings
from patroni import Config, Peer, leader_among
from program import Refusal

Server = dict[str, str]

# The empty database has no certificate, which says nothing about the lines.
HBA_ERRORS = """SELECT format('line %s of pg_hba.conf: %s', line_number, error)
  FROM pg_hba_file_rules WHERE error !~ 'SSL is disabled'"""
SLOTS = """SELECT coalesce(json_object_agg(slot_name,
  json_build_object('type', slot_type, 'database', database, 'plugin', plugin)), '{}')
  FROM pg_replication_slots WHERE NOT temporary"""


def check_hba(stored: Config) -> None:
    """A running server passes over a file with a bad line, and then does not start again."""
    lines = settings.rendered()["postgresql"]["pg_hba"]
    if "postgresql" not in stored or stored["postgresql"]["pg_hba"] == lines:
        return
    draft = member.RUN / "proposed_hba.conf"
    program.write_private(draft, "\n".join(lines).encode() + b"\n")
    if errors := program.run(str(member.FILES / "probe.sh"), f"hba_file={draft}", stdin=HBA_ERRORS, timeout=600):
        raise Refusal("engine.postgres.hba: " + "; ".join(errors.splitlines()))


def check_tls(server: Server) -> None:
    lines = settings.rendered()["postgresql"]["pg_hba"]
    requires_tls = any(line.startswith("hostssl all postgres ") for line in lines)
    if requires_tls and psql.query("SHOW ssl", **server) == "off":
        raise Refusal(
            "requiring TLS now would lock every client out: "
            "set engine.postgres.allowPlaintext until all members have restarted with the certificate"
        )


def check_slots(server: Server) -> None:
    declared = settings.rendered().get("slots", {})
    for name, slot in json.loads(psql.query(SLOTS, **server)).items():
        if slot["type"] == "logical" and settings.parameters()["wal_level"].lower() != "logical":
            raise Refusal(
                f"PostgreSQL would not start with the slot {name}, which {server['host']} has: "
                "set wal_level to logical in spec.config for as long as a member has a logical slot"
            )
        # Patroni would drop it, and make another.
        if declared.get(name, slot) != slot:
            kind = f"has the database {slot['database']} and the plugin {slot['plugin']}"
            raise Refusal(
                f"engine.postgres.slots: the slot {name} exists, and {kind if slot['plugin'] else 'is physical'}: "
                "declare it as it is, or choose another name"
            )


def check_against(servers: list[Server], stored: Config) -> None:
    """The first of the running servers is the primary, if that is among them."""
    for server in servers[:1]:
        check_tls(server)
        libraries.check_change(settings.parameters_of(stored), **server)
    for server in servers:
        check_slots(server)


def answering(members: list[Peer]) -> list[Server]:
    servers = []
    for peer in sorted(members, key=lambda peer: peer is not leader_among(members)):
        if "host" in peer:
            server = {"host": peer["host"], "port": str(peer["port"])}
            with suppress(OSError):
                psql.query("SELECT", **server)
                servers.append(server)
    return servers
