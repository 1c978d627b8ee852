"""The agent's unit tests. They start no server and open no connection: fakes.py stands in for each peer.

The agent reads its paths when it is imported, so this gives it a Pod's variables first.
"""

import os
import sys
import tempfile
from pathlib import Path
from unittest import mock

directory = tempfile.TemporaryDirectory()
ROOT = Path(directory.name)
for inherited in [name for name in os.environ if name.startswith(("PODWRIGHT_", "PG"))]:
    del os.environ[inherited]
os.environ.update(
    POD_NAME="shop-1",
    POD_NAMESPACE="store",
    POD_IP="shop-1.peers",
    PGDATA=f"{ROOT}/volume/pg17.main",
    PGPASSFILE=f"{ROOT}/run/pgpass",
    PGPORT="5432",
    PATRONI_SCOPE="shop-ha",
    KUBERNETES_SERVICE_HOST="api",
    KUBERNETES_SERVICE_PORT="443",
    PODWRIGHT_AGENT_RESOURCE="configmaps",
    PODWRIGHT_CLUSTER="shop",
    PODWRIGHT_LABEL_DOMAIN="podwright.dev",
    PODWRIGHT_PEER_DOMAIN="peers",
    PODWRIGHT_PRIMARY_HOST="shop-primary",
    PODWRIGHT_OWNER="app",
    PODWRIGHT_DATABASE="app",
    SUPERUSER_PASSWORD="first superuser",
    REPLICATION_PASSWORD="first replication",
    OWNER_PASSWORD="first owner",
    PATRONI_RESTAPI_PASSWORD="first patroni",
)
with mock.patch.object(sys, "argv", [f"{ROOT}/files/program.py"]):
    import member  # noqa: F401
