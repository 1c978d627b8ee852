#!/usr/bin/env python3
"""Keeps roles, databases, schemas and extensions as declared, and reports the condition Declared. Only a primary does.

It reads the catalogs and writes only what differs. Run as a program, it sets up a new database.
"""

import hashlib
import json
import math
import os
import sys
import time
from typing import TypedDict, cast

import api_server
import member
import passwords
import psql
import roles
from drops import Drops
from facts import Facts
from patroni import Status, is_primary
from program import Refusal, log
from psql import literal, name

CONDITION = "Declared"
FILE = "declared.json"
ATTRIBUTES = ("login", "createdb", "createrole", "replication", "bypassrls", "superuser")

# A role has this setting once it has had its generated password. From then on, a new one in its Secret is a rotation.
FOLLOWS = "podwright.follows_secret"

CLUSTER = f"""SELECT json_build_object('recovering', pg_is_in_recovery(),
  'databases', (SELECT json_object_agg(datname, pg_get_userbyid(datdba)) FROM pg_database),
  'roles', (SELECT json_object_agg(rolname, json_build_object('secret', coalesce(rolpassword, ''),
    'limit', rolconnlimit, 'follows', EXISTS (SELECT FROM pg_db_role_setting
      WHERE setrole = a.oid AND '{FOLLOWS}=on' = ANY (setconfig)),
    'attributes', ARRAY[rolcanlogin, rolcreatedb, rolcreaterole, rolreplication, rolbypassrls, rolsuper],
    'grants', ARRAY(SELECT json_build_object('role', pg_get_userbyid(roleid), 'by', pg_get_userbyid(grantor),
      'admin', admin_option) FROM pg_auth_members WHERE member = a.oid))) FROM pg_authid a))"""
CONTENTS = """SELECT json_build_object('extensions', ARRAY(SELECT extname FROM pg_extension),
  'schemas', (SELECT json_object_agg(nspname, pg_get_userbyid(nspowner)) FROM pg_namespace))"""


class Role(TypedDict, total=False):
    name: str
    password: dict[str, str]
    keepsPassword: bool
    login: bool
    inRoles: list[str]
    attributes: list[str]
    connectionLimit: int
    drop: bool


class Schema(TypedDict, total=False):
    name: str
    owner: str
    ownerIsDefault: bool
    drop: bool


class Database(Schema, total=False):
    schemas: list[Schema]
    extensions: list[str]
    dropExtensions: list[str]


class Declarations(TypedDict, total=False):
    roles: list[Role]
    databases: list[Database]


class Grant(TypedDict):
    role: str
    by: str
    admin: bool


class LiveRole(TypedDict):
    secret: str
    follows: bool
    limit: int
    attributes: list[bool]
    grants: list[Grant]


class Cluster(TypedDict):
    recovering: bool
    databases: dict[str, str]
    roles: dict[str, LiveRole]


def title(kind: str, own: str, database: str = "") -> str:
    return f"{kind} {name(own)}" + (f" in {name(database)}" if database else "")


def requested_drops(wanted: Declarations) -> set[str]:
    titles = {title("role", role["name"]) for role in wanted.get("roles", []) if role.get("drop")}
    for database in wanted.get("databases", []):
        own = database["name"]
        titles |= {title("database", own)} if database.get("drop") else set()
        titles |= {title("schema", each["name"], own) for each in database.get("schemas", []) if each.get("drop")}
        titles |= {title("extension", extension, own) for extension in database.get("dropExtensions", [])}
    return titles


class Pass:
    """One comparison of the server with the declarations. An error in one of them holds up no other."""

    def __init__(self) -> None:
        self.live = cast(Cluster, json.loads(psql.query(CLUSTER)))
        self.secrets: dict[str, dict[str, bytes]] = {}
        self.errors: list[str] = []
        # The requests to drop that have been used, and what exists in spite of one.
        self.used: set[str] = set()
        self.spared: list[str] = []
        self.new_databases: set[str] = set()

    def do(self, what: str, sql: str, database: str = "postgres") -> bool:
        try:
            psql.query(sql, 0, dbname=database)
        except OSError as error:
            self.errors.append(f"cannot {what}: {error}")
            return False
        log(f"as declared: {what}")
        return True

    def drop(self, kind: str, own: str, exists: bool, database: str = "") -> None:
        it = title(kind, own, database)
        if exists and it in self.used and database not in self.new_databases:
            self.spared.append(it)
        elif not exists or self.do(f"drop {it}", f"DROP {kind} {name(own)}", database or "postgres"):
            self.used.add(it)

    def keep(self, wanted: Declarations) -> None:
        kept = [role for role in wanted.get("roles", []) if not role.get("drop")]
        for role in kept:
            self.keep_role(role)
        for role in kept:
            self.keep_memberships(role)
        for database in wanted.get("databases", []):
            if database["name"] not in self.live["databases"]:
                self.new_databases.add(database["name"])
            self.keep_owned("database", database, self.live["databases"], "postgres")
            if not database.get("drop") and database["name"] in self.live["databases"]:
                self.keep_contents(database)
        for role in wanted.get("roles", []):
            if role.get("drop"):
                self.drop("role", role["name"], role["name"] in self.live["roles"])
        if roles.MONITOR not in (role["name"] for role in kept):
            self.lock_monitor()

    def lock_monitor(self) -> None:
        """The lines that kept the exporter's role to its own Pod go with the exporter."""
        live = self.live["roles"].get(roles.MONITOR)
        if live and live["secret"]:
            self.do(f"lock role {roles.MONITOR}", f"ALTER ROLE {roles.MONITOR} NOLOGIN PASSWORD NULL")

    def password(self, role: Role) -> str:
        """The Secrets come from the API, since a running Pod cannot mount one more."""
        if role["name"] == roles.MONITOR:
            return roles.monitor_password()
        secret, key = role["password"]["name"], role["password"]["key"]
        if secret not in self.secrets:
            self.secrets[secret] = api_server.read_secret(secret)
        if key not in self.secrets[secret]:
            raise Refusal(f"the Secret {secret} has no key {key}")
        password = self.secrets[secret][key].decode(errors="surrogateescape")
        passwords.check(password, f"{key} of the Secret {secret}")
        return password

    def keep_role(self, role: Role) -> None:
        live, own = self.live["roles"].get(role["name"]), name(role["name"])
        attributes = [role["login"] if word == "login" else word in role.get("attributes", []) for word in ATTRIBUTES]
        limit = role.get("connectionLimit", -1)
        if live is None or (live["attributes"], live["limit"]) != (attributes, limit):
            what = f"{'alter' if live else 'create'} role {own}"
            words = [word if attributes[i] else "no" + word for i, word in enumerate(ATTRIBUTES)]
            self.do(what, f"{what} {' '.join(words)} connection limit {limit:d}")
        has_password = "password" in role or role["name"] == roles.MONITOR
        stored = live["secret"] if live else ""
        is_first = role.get("keepsPassword") and not (live and live["follows"])
        try:
            if is_first and stored and not passwords.matches(stored, self.password(role)):
                raise Refusal("it has another one: put that in its Secret, or set generatePassword to replace it")
            if has_password and passwords.send(role["name"], self.password(role), stored):
                log(f"as declared: set the password of {own}")
            if is_first:
                self.do(f"have {own} follow its Secret", f"ALTER ROLE {own} SET {FOLLOWS} = on")
        except (OSError, Refusal) as error:
            self.errors.append(f"cannot set the password of {own}: {error}")

    def keep_memberships(self, role: Role) -> None:
        live, own = self.live["roles"].get(role["name"]), name(role["name"])
        grants, wanted = live["grants"] if live else [], role.get("inRoles", [])
        for grant in grants:
            # From 16, a role gets the admin option on each role that it creates.
            if grant["role"] not in wanted and not grant["admin"]:
                what = f"revoke {name(grant['role'])} from {own}"
                self.do(what, what + (f" granted by {name(grant['by'])}" if grant["by"] in self.live["roles"] else ""))
        for group in sorted(set(wanted) - {grant["role"] for grant in grants}):
            self.do(f"grant {name(group)} to {own}", f"GRANT {name(group)} TO {own}")

    def keep_owned(self, kind: str, wanted: Schema, owners: dict[str, str], database: str) -> None:
        """Keep a database or a schema, and add one that it creates to the owners."""
        it, owner = f"{kind} {name(wanted['name'])}", name(wanted["owner"])
        where = f" in {name(database)}" if kind == "schema" else ""
        if wanted.get("drop"):
            self.drop(kind, wanted["name"], wanted["name"] in owners, database if where else "")
        elif wanted["name"] not in owners:
            if self.do(f"create {it}{where}", f"CREATE {it} {'AUTHORIZATION' if where else 'OWNER'} {owner}", database):
                owners[wanted["name"]] = wanted["owner"]
        elif owners[wanted["name"]] != wanted["owner"] and not wanted.get("ownerIsDefault"):
            self.do(f"give {it}{where} to {owner}", f"ALTER {it} OWNER TO {owner}", database)

    def keep_contents(self, wanted: Database) -> None:
        database = wanted["name"]
        if not wanted.keys() & {"schemas", "extensions", "dropExtensions"}:
            return
        try:
            live = json.loads(psql.query(CONTENTS, dbname=database))
        except OSError as error:
            self.errors.append(f"cannot read database {name(database)}: {error}")
            return
        for extension in wanted.get("dropExtensions", []):
            self.drop("extension", extension, extension in live["extensions"], database)
        for schema in wanted.get("schemas", []):
            self.keep_owned("schema", schema, live["schemas"], database)
        for extension in wanted.get("extensions", []):
            if extension not in live["extensions"]:
                sql = f"SET search_path = public; CREATE EXTENSION IF NOT EXISTS {name(extension)} CASCADE"
                self.do(f"create extension {name(extension)} in {name(database)}", sql, database)


class Declared:
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.text = ""
        self.due = 0.0

    def update(self, now: Status, ttl: int) -> None:
        """Look at once after a change or a promotion, and otherwise each time the ttl has passed."""
        if not is_primary(now):
            self.facts.forget(CONDITION)
            self.due = 0
            return
        text = member.read_optional(FILE)
        if text == self.text and time.monotonic() < self.due:
            return
        # The planner takes a statement about other text for work that is still to do.
        if text and CONDITION not in self.facts.conditions:
            self.facts.set(CONDITION, "False", "Pending", "it has yet to look at the declarations")
        wanted = json.loads(text or "{}")
        try:
            current, drops = Pass(), Drops(requested_drops(wanted))
        except OSError as error:
            self.facts.set(CONDITION, "False", "NotApplied", f"cannot read what there is: {error}")
            return
        if current.live["recovering"]:
            self.facts.forget(CONDITION)
            return
        current.used = drops.used
        current.keep(wanted)
        drops.save()
        about = {"file": FILE, "sha256": hashlib.sha256(text.encode()).hexdigest()}
        if current.errors:
            self.facts.set(CONDITION, "False", "NotApplied", "; ".join(current.errors), **about)
        elif current.spared:
            message = f"{', '.join(current.spared)} stays, since a request to drop it counts once: to drop it, "
            self.facts.set(CONDITION, "True", "DropUsed", message + "take the request out and put it back", **about)
        else:
            self.facts.set(CONDITION, "True", "Applied", "the roles and databases are as declared", **about)
        # With nothing declared, one good pass is enough.
        self.text, self.due = text, time.monotonic() + ttl if text or current.errors else math.inf


def set_up() -> None:
    first = Pass()
    first.keep(json.loads(member.read_optional(FILE) or "{}"))
    for error in first.errors:
        log(error)
    for number, sql in enumerate(json.loads(member.read_optional("initdb.statements") or "[]")):
        try:
            # Only the server reads it, so that no line is taken for a command of psql's.
            prefix = "SET search_path = public; SET statement_timeout = 0"
            psql.query(f"{prefix}; SELECT {literal(sql)} \\gexec", 0, dbname=os.environ["PODWRIGHT_DATABASE"])
        except OSError as error:
            sys.exit(f"engine.postgres.initdb.sql[{number}]: {error}")


if __name__ == "__main__":
    set_up()
