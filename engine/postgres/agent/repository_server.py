#!/usr/bin/env python3
"""Serves a ReadWriteOnce volume to the cluster's Pods on other nodes, by as much of S3 as pgBackRest speaks.

pgBackRest's own server would have to take the backups itself, and to run the same version as every member at all times.
The arguments are the volume's directory, the file with the secret key, and the port.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
import socket
import ssl
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from html import escape
from http.server import BaseHTTPRequestHandler
from itertools import islice
from pathlib import Path
from socketserver import ThreadingTCPServer
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.etree import ElementTree

import program
from s3_signature import BODY_DIGEST, is_signed
from volume_bucket import CHUNK, Bucket

PAGE = 1000
# A backup goes on with the key that it began with, and a scheduled one may take a day.
FORMER_KEY_LIFETIME = 86400


class Keys:
    """The Secret's present value, and for a while those before it."""

    def __init__(self, file: Path) -> None:
        self.file, self.present = file, file.read_text()
        self.replaced: dict[str, float] = {}

    def valid(self) -> list[str]:
        if (key := self.file.read_text()) != self.present:
            self.replaced, self.present = {**self.replaced, self.present: time.monotonic()}, key
        return [key, *(old for old, at in self.replaced.items() if time.monotonic() - at < FORMER_KEY_LIFETIME)]


def element(name: str, **children: object) -> str:
    text = "".join(f"<{tag}>{escape(str(value))}</{tag}>" for tag, value in children.items())
    return f"<{name}>{text}</{name}>"


class Handler(BaseHTTPRequestHandler):
    protocol_version, timeout, disable_nagle_algorithm = "HTTP/1.1", 300, True
    server: Server

    def answer(self) -> None:
        if not is_signed(self.command, self.path, self.headers, self.server.keys.valid()):
            self.refuse(403, "SignatureDoesNotMatch", "the repository's Pod has another patroni-password")
            return
        url = urlsplit(self.path)
        # There is one bucket, whatever its name.
        key, query = unquote(url.path)[1:].partition("/")[2], dict(parse_qsl(url.query, True))
        try:
            self.route(key, query)
        except (ConnectionError, ssl.SSLError, socket.timeout):
            raise
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            self.refuse(404, "NoSuchKey", key)
        except (ValueError, ElementTree.ParseError) as error:
            self.refuse(400, "InvalidRequest", str(error))
        except OSError as error:
            program.log(f"{self.command} {key}: {error}")
            # After a status of 500 and up, the tool tries for a minute and then keeps the reason to itself.
            self.refuse(409, "VolumeError", f"the repository's volume: {error.strerror}")

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = answer

    def route(self, key: str, query: dict[str, str]) -> None:
        bucket, upload = self.server.bucket, query.get("uploadId")
        request = (
            self.command,
            "key" if key else "bucket",
            *query.keys() & {"uploads", "uploadId", "delete", "list-type"},
        )
        if request == ("GET", "bucket", "list-type"):
            self.reply(200, self.listing(query))
        elif request in (("GET", "key"), ("HEAD", "key")):
            self.send_file(bucket.path(key))
        elif request in (("PUT", "key"), ("PUT", "key", "uploadId")):
            bucket.put(bucket.part(upload, query.get("partNumber", "")) if upload else bucket.path(key), self.body())
            self.reply(200)
        elif request == ("POST", "key", "uploads"):
            self.reply(200, element("InitiateMultipartUploadResult", UploadId=bucket.begin_upload()))
        elif request == ("POST", "key", "uploadId"):
            bucket.finish_upload(key, query["uploadId"], self.listed("PartNumber"))
            self.reply(200, element("CompleteMultipartUploadResult", ETag=upload))
        elif request == ("DELETE", "key"):
            bucket.delete(key)
            self.reply(204)
        elif request == ("POST", "bucket", "delete"):
            for listed in self.listed("Key"):
                bucket.delete(listed)
            self.reply(200, element("DeleteResult"))
        else:
            self.refuse(400, "NotImplemented", "a repository on a volume does not offer this part of S3")

    def body(self) -> Iterator[bytes]:
        """Fail after the last chunk unless the body is the one that was signed, and so whole."""
        left, digest = int(self.headers.get("content-length", 0)), hashlib.sha256()
        while left > 0 and (chunk := self.rfile.read(min(left, CHUNK))):
            left -= len(chunk)
            digest.update(chunk)
            yield chunk
        if digest.hexdigest() != self.headers[BODY_DIGEST]:
            raise ValueError("the body differs from its digest")

    def listed(self, tag: str) -> list[str]:
        return [found.text or "" for found in ElementTree.fromstring(b"".join(self.body())).iterfind(".//{*}" + tag)]

    def listing(self, query: dict[str, str]) -> str:
        found = self.server.bucket.list(
            query.get("prefix", ""), query.get("continuation-token", ""), "delimiter" not in query
        )
        page = list(islice(found, PAGE + 1))
        text = f"<IsTruncated>{str(len(page) > PAGE).lower()}</IsTruncated>"
        if len(page) > PAGE:
            text += f"<NextContinuationToken>{escape(page[PAGE - 1][0])}</NextContinuationToken>"
        for key, about in page[:PAGE]:
            if key.endswith("/"):
                text += element("CommonPrefixes", Prefix=key)
            else:
                text += element("Contents", Key=key, LastModified=program.utc(about.st_mtime), Size=about.st_size)
        return f"<ListBucketResult>{text}</ListBucketResult>"

    def send_file(self, path: Path) -> None:
        with path.open("rb") as file:
            about = os.fstat(file.fileno())
            start, end = 0, about.st_size
            if wanted := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("range", "")):
                end = min(int(wanted[2] or end) + 1, end)
                start = min(int(wanted[1]), end)
            self.send_response(206 if wanted else 200)
            self.send_header("last-modified", self.date_time_string(about.st_mtime))
            self.send_header("content-length", str(end - start))
            self.end_headers()
            try:
                has_content = self.command == "GET" and end > start
                if has_content and self.connection.sendfile(file, start, end - start) != end - start:
                    raise OSError("it has changed")
            except OSError as error:
                # After the headers, only a broken connection can say that the file is not whole.
                raise ConnectionError(f"{path}: {error}") from error

    def reply(self, status: int, text: str = "", phrase: str | None = None) -> None:
        content = text.encode()
        self.send_response(status, phrase)
        # The tool needs a tag for each part, and only hands it back.
        self.send_header("etag", self.headers.get(BODY_DIGEST, "") if status == 200 else "none")
        self.send_header("content-length", str(len(content)))
        if self.close_connection:
            self.send_header("connection", "close")
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def refuse(self, status: int, code: str, message: str) -> None:
        has_body = self.command in ("PUT", "POST")
        self.close_connection = has_body
        # An answer to HEAD has no body, so the status line gives the reason too.
        self.reply(status, element("Error", Code=code, Message=message), re.sub("[^ -~]", "?", message))
        if has_body:
            # A client that is still sending would see a reset, and never the reason.
            self.connection.settimeout(5)
            while self.rfile.read(CHUNK):
                pass

    def log_message(self, *_: object) -> None:
        pass


class Server(ThreadingTCPServer):
    request_queue_size, allow_reuse_address, daemon_threads = 128, True, True

    def __init__(self, bucket: Bucket, keys: Keys, port: int) -> None:
        self.bucket, self.keys, self.certificates = bucket, keys, certificate_directory()
        self.next_sweep = 0.0
        address = os.environ["POD_IP"]
        self.address_family = socket.AF_INET6 if ":" in address else socket.AF_INET
        super().__init__((address, port), Handler)

    def finish_request(
        self, request: socket.socket | tuple[bytes, socket.socket], client_address: tuple[str, int]
    ) -> None:
        """This runs in the connection's own thread. The certificate is read each time, since it is renewed in place."""
        assert isinstance(request, socket.socket)
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificates / "tls.crt", self.certificates / "tls.key")
        request.settimeout(Handler.timeout)
        # A probe or a tool hangs up whenever it likes.
        with suppress(OSError), context.wrap_socket(request, server_side=True) as secured:
            super().finish_request(secured, client_address)

    def service_actions(self) -> None:
        if time.monotonic() > self.next_sweep:
            self.next_sweep = time.monotonic() + 3600
            self.bucket.drop_old_drafts()


def certificate_directory() -> Path:
    """pgBackRest before 2.58 insists on TLS, so a cluster without a certificate gets one that proves nothing."""
    if given := os.environ.get("PODWRIGHT_TLS_DIR"):
        return Path(given)
    if not shutil.which("openssl"):
        raise program.Refusal("the image has no openssl to make the repository's certificate: add it, or set spec.tls")
    made = Path(tempfile.mkdtemp())
    key = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", f"{made}/tls.key")
    program.run("openssl", "req", "-x509", "-subj", "/CN=repository", "-days", "36500", *key, "-out", f"{made}/tls.crt")
    return made


def serve() -> None:
    volume, key_file, port = sys.argv[1:]
    # These are the modes that pgBackRest gives its own files.
    os.umask(0o027)
    Server(Bucket(Path(volume)), Keys(Path(key_file)), int(port)).serve_forever()


if __name__ == "__main__":
    program.main(serve)
