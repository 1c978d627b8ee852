"""A server of barman-cloud. Its programs cannot list WAL or store another file, so this uses their library."""

from __future__ import annotations

import io
import posixpath
import tempfile
from pathlib import Path

from barman.clients import cloud_check_wal_archive, cloud_walarchive  # type: ignore[import-not-found]
from barman.cloud import ALLOWED_COMPRESSIONS, CloudBackupCatalog  # type: ignore[import-not-found]
from barman.cloud_providers import get_cloud_interface  # type: ignore[import-not-found]

from history import HISTORY, SEGMENT, Backup
from store import FORMER_OWNER
from timelines import parse_position


class Barman:
    def __init__(self, arguments: list[str]) -> None:
        # Options after the server's name are those for WAL, such as encryption, and hold for the records too.
        program = cloud_walarchive if arguments[-1].startswith("--") else cloud_check_wal_archive
        config = program.parse_arguments(arguments)
        self.cloud = get_cloud_interface(config)
        self.catalog = CloudBackupCatalog(self.cloud, config.server_name)
        self.root: str = posixpath.join(self.cloud.path, config.server_name)

    def listing(self, prefix: str) -> list[str]:
        if not hasattr(self.cloud, "s3"):
            return list(self.cloud.list_bucket(prefix, delimiter=""))
        # On S3, the library's own listing ends after 1,000 keys in version 3.4.
        paginator = self.cloud.s3.meta.client.get_paginator("list_objects_v2")
        pages = paginator.paginate(Bucket=self.cloud.bucket_name, Prefix=prefix)
        return [entry["Key"] for page in pages for entry in page.get("Contents", [])]

    def backups(self) -> list[Backup]:
        found = self.catalog.get_backup_list()
        if self.catalog.unreadable_backups:
            raise OSError(f"the backup.info of {', '.join(self.catalog.unreadable_backups)} cannot be read")
        return [
            Backup(
                id=name,
                full=True,
                system=str(backup.systemid),
                major=backup.version // 10000,
                first_segment=backup.begin_wal,
                last_segment=backup.end_wal,
                segment_size=backup.xlog_segment_size,
                end_position=parse_position(backup.end_xlog),
                end_epoch=int(backup.end_time.timestamp()),
            )
            for name, backup in sorted(found.items())
            if backup.status == "DONE"
        ]

    def wal(self, system: str | None) -> dict[str, str]:
        # All databases share one directory.
        del system
        files = {}
        for path in self.listing(f"{self.root}/wals/"):
            name, suffix = posixpath.splitext(posixpath.basename(path))
            name += "" if suffix in ALLOWED_COMPRESSIONS else suffix
            if SEGMENT.fullmatch(name) or HISTORY.fullmatch(name):
                files[name] = path
        return files

    def current_wal(self) -> dict[str, str]:
        return self.wal(None)

    def read(self, path: str) -> bytes:
        with tempfile.TemporaryDirectory() as directory:
            self.cloud.download_file(path, f"{directory}/file", ALLOWED_COMPRESSIONS.get(posixpath.splitext(path)[1]))
            return Path(directory, "file").read_bytes()

    def paths(self, name: str) -> list[str]:
        path = f"{self.root}/wals/{name}" if name == FORMER_OWNER else f"{self.root}/{name}"
        return [found for found in self.listing(path) if found in (path, f"{path}.gz")]

    def record(self, name: str) -> str:
        return "".join(self.read(path).decode() for path in self.paths(name)[:1])

    def write_record(self, name: str, text: str) -> None:
        self.cloud.upload_fileobj(io.BytesIO(text.encode()), f"{self.root}/{name}")

    def remove_former_record(self) -> None:
        if paths := self.paths(FORMER_OWNER):
            self.cloud.delete_objects(paths)
