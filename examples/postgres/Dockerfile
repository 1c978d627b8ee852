# An image for engine/postgres, from Debian's packages. BASE is any Debian image whose sources have the version:
#
#   docker build .
#   docker build --build-arg BASE=debian:bookworm-slim --build-arg POSTGRES_MAJOR=15 .
#   docker build --build-arg BASE=postgres:18 --build-arg POSTGRES_MAJOR=18 .
ARG BASE=debian:trixie-slim
FROM $BASE

ARG POSTGRES_MAJOR=17
# PACKAGES adds more, such as postgresql-17-pgvector.
ARG PACKAGES=
# LOCALES are compiled for UTF-8, beside C.UTF-8.
ARG LOCALES=en_US

# Podwright runs its Pods as 999, which the official image has already. The package must not create a database of its own.
# Debian has all of Azure's clients in one package of 500 MB, of which barman-cloud needs two.
RUN (id postgres || (groupadd --system --gid 999 postgres \
      && useradd --system --uid 999 --gid 999 --home-dir /var/lib/postgresql --shell /bin/bash postgres)) \
 && mkdir -p /etc/postgresql-common \
 && echo 'create_main_cluster = false' >>/etc/postgresql-common/createcluster.conf \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends -o Dpkg::Options::=--force-confold \
      "postgresql-$POSTGRES_MAJOR" patroni pgbackrest barman-cli-cloud \
      python3-msal python3-msal-extensions python3-msrest python3-isodate python3-six python3-typing-extensions \
      pgbouncer prometheus-postgres-exporter \
      ca-certificates curl libnss-wrapper locales netbase procps $PACKAGES \
 && cd /tmp && apt-get download python3-azure python3-azure-storage \
 && azure=./usr/lib/python3/dist-packages/azure \
 && dpkg-deb --fsys-tarfile python3-azure_*.deb | tar --extract --directory=/ $azure/core $azure/identity \
 && dpkg-deb --extract python3-azure-storage_*.deb / \
 && rm -rf /var/lib/apt/lists/* ./*.deb \
 && for locale in $LOCALES; do localedef --inputfile="$locale" --charmap=UTF-8 "$locale.UTF-8" || exit; done \
 && python3 -c 'import azure.identity, barman.cloud_providers.azure_blob_storage'

# Debian lacks barman-cloud's client for GCS, so that comes from PyPI. Set GCS_CLIENT empty to do without.
# Its folder is searched last, so that Patroni and barman-cloud keep Debian's versions of what they share with it.
ARG GCS_CLIENT=google-cloud-storage
RUN [ -z "$GCS_CLIENT" ] || { apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends python3-pip \
 && pip install --no-cache-dir --target=/opt/gcs "$GCS_CLIENT" && echo /opt/gcs >/usr/lib/python3/dist-packages/gcs.pth \
 && apt-get purge --yes --auto-remove python3-pip && rm -rf /var/lib/apt/lists/* \
 && python3 -c 'import barman.cloud_providers.google_cloud_storage'; }

ENV PATH=/usr/lib/postgresql/$POSTGRES_MAJOR/bin:$PATH LANG=C.UTF-8
USER 999
