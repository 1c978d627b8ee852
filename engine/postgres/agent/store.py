"""What archive.py needs of a backup tool."""

from __future__ import annotations

from typing import Protocol

from history import Backup

# Neither tool nor PostgreSQL takes a file of this name for its own.
OWNER = "podwright.owner"
# A primary writes this anew every minute, since an idle one would not show otherwise.
HEARTBEAT = "podwright.heartbeat"
# Earlier versions kept the record here, where pgBackRest 2.55 takes it for the latest timeline.
FORMER_OWNER = "FFFFFFFF.history"


class Clash(Exception):
    """Someone else has written under a name: another member's timeline, or another copy's owner record."""


class Store(Protocol):
    """Every method raises an exception for an error, and never reports one as something being absent."""

    def backups(self) -> list[Backup]:
        """Returns the finished backups, oldest first."""

    def wal(self, system: str | None) -> dict[str, str]:
        """Maps the names of a database's segments and history files to their paths. None stands for every database."""

    def current_wal(self) -> dict[str, str]:
        """Returns wal of the database that the archive serves now, as far as the tool keeps databases apart."""

    def read(self, path: str) -> bytes:
        """Returns a file of wal, decompressed."""

    def record(self, name: str) -> str:
        """Returns OWNER, HEARTBEAT or FORMER_OWNER, or "" if there is none."""

    def write_record(self, name: str, text: str) -> None:
        """Writes OWNER or HEARTBEAT."""

    def remove_former_record(self) -> None:
        """Removes FORMER_OWNER, if it is there."""
