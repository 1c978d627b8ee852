#!/bin/sh
# Starts a member. Only member 0 may make a new database: any other has been given a copy.
set -eu
if [ ! -s "$PGDATA/PG_VERSION" ] && [ "$POD_NAME" = "${PGHOST%%.*}" ]; then
  rm -rf "$PGDATA.new"
  printenv PGPASSWORD | initdb --auth=scram-sha-256 --pwfile=/dev/stdin --pgdata="$PGDATA.new"
  printf 'host %s all all scram-sha-256\n' all replication >>"$PGDATA.new/pg_hba.conf"
  mv "$PGDATA.new" "$PGDATA"
fi
# The Pod's fsGroup can leave a mode that PostgreSQL refuses.
chmod 0700 "$PGDATA"
exec postgres -c listen_addresses='*' -c unix_socket_directories=/tmp -c wal_keep_size=256MB
