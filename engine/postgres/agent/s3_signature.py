"""Checks that a request was signed with a secret key, by version 4 of S3's scheme."""

import hashlib
import hmac
import re
from collections.abc import Iterable
from email.message import Message
from urllib.parse import parse_qsl, quote, urlsplit

AUTHORIZATION = re.compile(
    r"AWS4-HMAC-SHA256 Credential=[^/]+/(?P<scope>[^,]+), ?"
    r"SignedHeaders=(?P<headers>[^,]+), ?Signature=(?P<signature>[0-9a-f]{64})"
)
# The signature covers this header, and the receiver of a body must compare the two.
BODY_DIGEST = "x-amz-content-sha256"


def is_signed(method: str, target: str, headers: Message, keys: Iterable[str]) -> bool:
    claimed = AUTHORIZATION.fullmatch(headers.get("authorization", ""))
    if not claimed:
        return False
    url = urlsplit(target)
    query = sorted((quote(name, safe=""), quote(value, safe="")) for name, value in parse_qsl(url.query, True))
    request = [
        method,
        url.path,
        "&".join(f"{name}={value}" for name, value in query),
        "".join(f"{name}:{' '.join(headers.get(name, '').split())}\n" for name in claimed["headers"].split(";")),
        claimed["headers"],
        headers.get(BODY_DIGEST, ""),
    ]
    digest = hashlib.sha256("\n".join(request).encode()).hexdigest()
    text = "\n".join(["AWS4-HMAC-SHA256", headers.get("x-amz-date", ""), claimed["scope"], digest])
    return any(hmac.compare_digest(sign(key, claimed["scope"], text), claimed["signature"]) for key in keys if key)


def sign(key: str, scope: str, text: str) -> str:
    state = f"AWS4{key}".encode()
    for part in (*scope.split("/"), text):
        state = hmac.digest(state, part.encode(), "sha256")
    return state.hex()
