# An image for engine/postgres, from Debian's own packages. This file has not been built: the
# end-to-end tests ran on images that were made from the same packages without Docker.
FROM debian:trixie-slim

ARG POSTGRES_MAJOR=17

# Podwright runs its Pods as 999, and the package must not create a database of its own.
RUN groupadd --system --gid 999 postgres \
 && useradd --system --uid 999 --gid 999 --home-dir /var/lib/postgresql --shell /bin/bash postgres \
 && mkdir -p /etc/postgresql-common \
 && echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.conf \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends -o Dpkg::Options::=--force-confold \
      "postgresql-$POSTGRES_MAJOR" patroni pgbackrest barman-cli-cloud \
      ca-certificates curl libnss-wrapper netbase procps \
 && rm -rf /var/lib/apt/lists/*

ENV PATH=/usr/lib/postgresql/$POSTGRES_MAJOR/bin:$PATH LANG=C.UTF-8
USER 999
