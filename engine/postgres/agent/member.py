"""The name and the paths of this member, or of a Job's Pod."""

import os
import sys
from pathlib import Path

NAME = os.environ["POD_NAME"]
# Not resolved: the kubelet replaces the directory that the links lead to.
FILES = Path(sys.argv[0]).parent
DATA = Path(os.environ["PGDATA"])
PASSWORD_FILE = Path(os.environ["PGPASSFILE"])
RUN = PASSWORD_FILE.parent
IN_STANDBY_CLUSTER = bool(os.environ.get("PODWRIGHT_STANDBY"))


def beside_data(suffix: str) -> Path:
    """Return what shell calls $data_dir.SUFFIX. The data directory's own name may have a dot in it."""
    return Path(f"{DATA}.{suffix}")


def read_optional(name: str) -> str:
    """Return a file of the ConfigMap that only some clusters have, or nothing."""
    return (FILES / name).read_bytes().decode() if (FILES / name).exists() else ""
