"""The agent's one way to run SQL. It travels on psql's input, so that no process list shows it."""

import json
import os
import select
import subprocess
import time

import program

COMMAND = ("psql", "-XqAtw", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse")
# These override what a database's owner has set for applications.
OVERRIDES = """role=none search_path=pg_catalog default_transaction_read_only=off synchronous_commit=local
  statement_timeout=10min lock_timeout=10s password_encryption=scram-sha-256"""
# These keep passwords out of the server's log and statistics.
UNRECORDED = """log_statement=none log_min_error_statement=panic log_min_duration_statement=-1 pgaudit.log=none
  log_min_duration_sample=-1 log_transaction_sample_rate=0 track_activities=off pg_stat_statements.track=none"""
# The seconds that a session waits for an answer.
SILENCE = 10


def name(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"


def command(connection: dict[str, str]) -> list[str]:
    """Connect as the superuser, by default to PGHOST. Each value is quoted, so a name cannot become a setting."""
    options = " ".join(f"-c {setting}" for setting in f"{OVERRIDES} {UNRECORDED}".split())
    defaults = {"user": "postgres", "dbname": "postgres", "client_encoding": "UTF8", "connect_timeout": "10"}
    escapes = {ord("\\"): "\\\\", ord("'"): "\\'"}
    pairs = {**defaults, "options": options, **connection}.items()
    return [*COMMAND, "--dbname", " ".join(f"{key}='{value.translate(escapes)}'" for key, value in pairs)]


def query(sql: str, timeout: int = 60, /, **connection: str) -> str:
    """Return the bare values of the answer. The keywords are libpq's."""
    return program.run(*command(connection), stdin=sql, timeout=timeout, reason_after="ERROR: ")


def is_in_recovery(**connection: str) -> bool:
    return query("SELECT pg_is_in_recovery()", **connection) != "f"


def databases(**connection: str) -> list[str]:
    """Return those that can be connected to. The limit -2 marks one that is half dropped."""
    sql = "SELECT json_agg(datname ORDER BY oid) FROM pg_database WHERE datallowconn AND datconnlimit <> -2"
    return list(json.loads(query(sql, **connection)))


def identify_system(**connection: str) -> str:
    """Log in as a replica does, and return the position at which that server's WAL ends."""
    login = {"user": "replicator", "replication": "true", "options": "", "connect_timeout": "5"}
    return query("IDENTIFY_SYSTEM", **login, **connection).split("|")[2]


class Session:
    """A psql that stays connected. It raises an OSError once that is no longer so."""

    def __init__(self, password: str = "", /, **connection: str) -> None:
        env, pipe = {**os.environ, "PGPASSWORD": password}, subprocess.PIPE
        self.psql = subprocess.Popen(command(connection), stdin=pipe, stdout=pipe, stderr=pipe, env=env, bufsize=0)
        self.began = time.monotonic()

    def ask(self, sql: str) -> bytes:
        """The answer must be one line."""
        assert self.psql.stdin and self.psql.stdout and self.psql.stderr
        self.psql.stdin.write(sql.encode() + b";\n")
        answer = b""
        while not answer.endswith(b"\n"):
            if not select.select([self.psql.stdout], [], [], SILENCE)[0]:
                raise TimeoutError("the server is silent")
            part = self.psql.stdout.read(1 << 16)
            if not part:
                raise ConnectionError(" ".join(self.psql.stderr.read().decode(errors="replace").split()))
            answer += part
        return answer

    def close(self) -> None:
        with self.psql:
            self.psql.kill()
