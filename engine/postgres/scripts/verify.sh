#!/usr/bin/env bash
# Restores the latest backup onto scratch volumes, replays all WAL, and reads the result. It never
# talks to the cluster, and writes nothing to the repository.
source "${0%/*}/lib.sh"
source "$files/repository.sh"
source "$files/recovery.sh"

set_up_user
without_timeouts
use_location REPOSITORY
choose_backup target
begin_filling
# The volumes last as long as the Pod, and need not hold a copy of the data meanwhile.
trap 'rm -rf "$data_dir" ${wal_dir:+"$wal_dir"}' EXIT
fill "$backup" "$follow"
recover_from REPOSITORY archive_mode=off
await_server is_promoted
prove_replayed_all
PODWRIGHT_PRIMARY_HOST=$PGHOST noted in_each_database 'SELECT count(*) FROM pg_class' >/dev/null ||
  { stop_server && fail "backup $backup was restored, but cannot be queried: $(last_error)"; }
stop_server
# A query reads only a few pages, and not every tool notices damage to the others.
if (($(control 'Data page checksum version') > 0)); then
  noted pg_checksums --check --pgdata="$data_dir" >/dev/null || fail "backup $backup has damaged pages: $(last_error)"
fi
report "backup $backup was restored, replayed to $(replay_end), and queried in $SECONDS s"
