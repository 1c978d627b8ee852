"""A directory, seen as a bucket. A key is a file's path, so a tool that mounts the volume finds the same repository."""

from __future__ import annotations

import os
import secrets
import shutil
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

# Unfinished files stay here, where no listing shows them, for at most so many seconds.
DRAFTS, DRAFT_LIFETIME = ".podwright-uploads", 86400
CHUNK = 1 << 20


class Bucket:
    def __init__(self, root: Path) -> None:
        self.root, self.drafts = root, root / DRAFTS
        # A directory must not be removed as empty just before a file moves in.
        self.directories = threading.Lock()

    def path(self, key: str) -> Path:
        parts = key.split("/")
        if {"", ".", ".."} & set(parts) or parts[0] == DRAFTS:
            raise ValueError(f"{key!r} is no key")
        return self.root / key

    def list(self, prefix: str, after: str, recurse: bool) -> Iterator[tuple[str, os.stat_result]]:
        """Yield the keys in order. Unless it recurses, a directory with files is one key, ending in a slash."""
        parent, slash, _ = prefix.rpartition("/")
        try:
            with os.scandir(self.path(parent) if slash else self.root) as found:
                # A link, such as pgBackRest's "latest", is for people.
                entries = {parent + slash + e.name + "/" * e.is_dir(): e for e in found if not e.is_symlink()}
        except (FileNotFoundError, NotADirectoryError):
            return
        for key in sorted(entries.keys() - {DRAFTS + "/", "lost+found/"}):
            is_directory = key.endswith("/")
            if not key.startswith(prefix):
                continue
            if is_directory and recurse:
                if key > after or after.startswith(key):
                    yield from self.list(key, after, recurse)
            elif key > after and (not is_directory or any(self.list(key, "", recurse=True))):
                with suppress(FileNotFoundError):
                    yield key, entries[key].stat()

    def put(self, target: Path, chunks: Iterable[bytes]) -> None:
        """Return once the whole file would outlast a power cut. PostgreSQL deletes its own copy of a segment then."""
        draft = self.new_draft()
        try:
            with draft.open("wb") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            with self.directories:
                target.parent.mkdir(parents=True, exist_ok=True)
                draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        for directory in target.relative_to(self.root).parents:
            descriptor = os.open(self.root / directory, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def delete(self, key: str) -> None:
        self.path(key).unlink(missing_ok=True)
        with self.directories, suppress(OSError):
            for directory in list(Path(key).parents)[:-1]:
                (self.root / directory).rmdir()

    def new_draft(self) -> Path:
        self.drafts.mkdir(exist_ok=True)
        return self.drafts / secrets.token_hex(16)

    def begin_upload(self) -> str:
        upload = self.new_draft()
        upload.mkdir()
        return upload.name

    def part(self, upload: str, number: str) -> Path:
        if not upload.isalnum() or not (self.drafts / upload).is_dir():
            raise FileNotFoundError(f"there is no upload {upload!r}")
        return self.drafts / upload / str(int(number))

    def finish_upload(self, key: str, upload: str, numbers: Iterable[str]) -> None:
        parts = [self.part(upload, number) for number in numbers]
        if not parts:
            raise ValueError("an upload needs a part")
        self.put(self.path(key), (chunk for part in parts for chunk in read(part)))
        shutil.rmtree(self.drafts / upload)

    def drop_old_drafts(self) -> None:
        for draft in self.drafts.glob("*"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > DRAFT_LIFETIME:
                    (shutil.rmtree if draft.is_dir() else os.remove)(draft)


def read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(CHUNK):
            yield chunk
