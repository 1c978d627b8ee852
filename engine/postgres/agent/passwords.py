"""What a role's password may be, and the one way to send it to PostgreSQL."""

import base64
import hashlib
import hmac
import re
import stringprep
import unicodedata
from functools import lru_cache

import psql
from program import Failure, Refusal

SCRAM_SECRET = re.compile(r"SCRAM-SHA-256\$(\d{1,7}):([^$]+)\$([^:]+):.+")


def check(password: str, where: str) -> None:
    # The last range is what bytes that are not UTF-8 have been decoded to.
    if not re.fullmatch(r"[^\x00-\x1f\x7f\ud800-\udfff]+", password):
        raise Refusal(f"{where} must be one line of UTF-8, not empty and with no newline at its end")
    # PostgreSQL would store such text as the hash that it resembles.
    if re.match(r"md5[0-9a-f]{32}$|SCRAM-SHA-256\$", password):
        raise Refusal(f"{where} must be the password itself, not a hash")


def prepared(password: str) -> str:
    """PostgreSQL hashes this form, unless SASLprep forbids one of its characters."""
    spaced = (" " if stringprep.in_table_c12(letter) else letter for letter in password)
    return unicodedata.normalize("NFKC", "".join(letter for letter in spaced if not stringprep.in_table_b1(letter)))


@lru_cache(maxsize=1024)
def matches(stored: str, password: str) -> bool:
    parts = SCRAM_SECRET.fullmatch(stored)
    if not parts:
        return False
    for form in {password, prepared(password)}:
        salted = hashlib.pbkdf2_hmac("sha256", form.encode(), base64.b64decode(parts[2]), int(parts[1]))
        if hashlib.sha256(hmac.digest(salted, b"Client Key", "sha256")).digest() == base64.b64decode(parts[3]):
            return True
    return False


def send(role: str, password: str, stored: str) -> bool:
    """Give a role a password unless stored, its rolpassword, is of that one already. Return whether it was sent.

    Setting a password again gives it a new salt, after which a pool cannot log in for the clients that it has.
    """
    check(password, f"the password of {psql.name(role)}")
    if matches(stored, password):
        return False
    # The server converts the text of a statement, and not that of a login.
    if not (role + password).isascii():
        encoding = psql.query("SELECT getdatabaseencoding()")
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise Failure(f"{psql.name(role)} needs an ASCII name and password in {encoding}")
    psql.query(f"ALTER ROLE {psql.name(role)} PASSWORD {psql.literal(password)}")
    return True
