"""A stanza of pgBackRest, whose settings are in the environment."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from decompress import decompress
from history import HISTORY, SEGMENT, Backup, segment_name, timeline_of
from store import FORMER_OWNER
from timelines import parse_position


def segment_size(name: str, position: int) -> int:
    """The tool does not list it, but only one size puts a backup's start in its first segment."""
    sizes: list[int] = [1 << bits for bits in (24, *range(20, 31))]
    return next((size for size in sizes if segment_name(timeline_of(name), position // size, size) == name), sizes[0])


class PGBackRest:
    def __init__(self, stanza: str) -> None:
        self.stanza = stanza
        self.root = f"archive/{stanza}"

    def run(self, *arguments: str, absent: int = 0) -> bytes:
        # The queue and the background process serve only the files that PostgreSQL marks as ready.
        queueing = ("PGBACKREST_ARCHIVE_ASYNC", "PGBACKREST_ARCHIVE_PUSH_QUEUE_MAX")
        env = {name: value for name, value in os.environ.items() if name not in queueing}
        command = ["pgbackrest", "--no-config", f"--stanza={self.stanza}", *arguments]
        done = subprocess.run(command, stdout=subprocess.PIPE, env=env, check=False)
        if done.returncode not in (0, absent):
            raise OSError(f"pgbackrest {arguments[0]} ended with status {done.returncode}")
        return done.stdout

    def systems(self) -> list[str]:
        """Returns the archive's directories, one for each database that it has served, oldest first."""
        names = self.run("repo-ls", self.root, "--filter=^[0-9]+-[0-9]+$").decode().split()
        return sorted(names, key=lambda name: int(name.split("-")[1]))

    def backups(self) -> list[Backup]:
        found = []
        for stanza in json.loads(self.run("info", "--output=json")):
            # info exits 0 even if it cannot reach the repository. The lower codes say that there is nothing in it.
            if stanza["status"]["code"] > 3:
                raise OSError("; ".join(repo["status"]["message"] for repo in stanza["repo"]))
            versions = {database["id"]: database["version"] for database in stanza["db"]}
            systems = {archive["database"]["id"]: archive["id"] for archive in stanza["archive"]}
            for backup in stanza["backup"]:
                first, last, database = backup["archive"]["start"], backup["archive"]["stop"], backup["database"]["id"]
                if not last:
                    continue
                positions = backup.get("lsn", {"start": "0/0", "stop": "0/0"})
                found.append(
                    Backup(
                        id=backup["label"],
                        full=backup["type"] == "full",
                        system=systems.get(database, f"{versions[database]}-{database}"),
                        major=int(versions[database].split(".")[0]),
                        first_segment=first,
                        last_segment=last,
                        segment_size=segment_size(first, parse_position(positions["start"])),
                        end_position=parse_position(positions["stop"]),
                        end_epoch=backup["timestamp"]["stop"],
                        differential=backup["type"] == "diff",
                    )
                )
        return found

    def wal(self, system: str | None) -> dict[str, str]:
        directory = f"{self.root}/{system}" if system else self.root
        files = {}
        for path in self.run("repo-ls", directory, "--recurse").decode().splitlines():
            # A segment's name is followed by its checksum and the suffix of its compression.
            name = re.sub(r"-[0-9a-f]{40}(\.(gz|bz2|lz4|zst))?$", "", path.rpartition("/")[2])
            if SEGMENT.fullmatch(name) or HISTORY.fullmatch(name):
                files[name] = f"{directory}/{path}"
        return files

    def current_wal(self) -> dict[str, str]:
        return {name: path for system in self.systems()[-1:] for name, path in self.wal(system).items()}

    def read(self, path: str) -> bytes:
        # archive-get would need a data directory.
        return decompress(path, self.run("repo-get", path))

    def record(self, name: str) -> str:
        for system in self.systems()[-1:]:
            return self.run("repo-get", "--ignore-missing", f"{self.root}/{system}/{name}", absent=1).decode()
        return ""

    def write_record(self, name: str, text: str) -> None:
        # archive-push stores a file that is no segment as it is, and is the one way in that every version has.
        with tempfile.TemporaryDirectory() as directory:
            Path(directory, name).write_text(text, encoding="utf-8")
            self.run("archive-push", f"{directory}/{name}")

    def remove_former_record(self) -> None:
        for system in self.systems():
            if self.run("repo-ls", f"{self.root}/{system}", f"--filter=^{FORMER_OWNER}$"):
                self.run("repo-rm", f"{self.root}/{system}/{FORMER_OWNER}")
