#!/usr/bin/env bash
# Takes the preset's backup and restore scripts through their hard cases, on servers without Patroni.
# Its arguments are a directory with the engine's files, and an empty one to work in. The repository
# is that of the PODWRIGHT_REPOSITORY variables.
set -euo pipefail
files=$1 work=$2
export SUPERUSER_PASSWORD=a REPLICATION_PASSWORD=b OWNER_PASSWORD=c PATRONI_RESTAPI_PASSWORD=d PODWRIGHT_OWNER=app PODWRIGHT_DATABASE=app
export POD_NAMESPACE=store PGUSER=postgres PGPORT=5432 PODWRIGHT_SOURCE_TOOL=$PODWRIGHT_REPOSITORY_TOOL
for name in "${!PODWRIGHT_REPOSITORY_@}"; do export "${name/REPOSITORY/SOURCE}=${!name}"; done

# on MEMBER COMMAND... runs a command as a container of that member, or of a Job on its volumes, would.
on() {
  mkdir -p "$work/$1"/{run,volume,wal}
  PGDATA=$work/$1/volume/data PODWRIGHT_WAL_DIR=$work/$1/wal/wal PGHOST=$work/$1/run PGPASSFILE=$work/$1/run/pgpass \
    POD_NAME=${job:-$1} PODWRIGHT_MEMBER=$1 PODWRIGHT_CLUSTER=${1%-*} PODWRIGHT_PRIMARY_HOST=$work/$1/run \
    PODWRIGHT_REPOSITORY_ARCHIVE=${archive:-${1%-*}} "${@:2}"
}
ask() { on "$1" psql -XqAt --set=ON_ERROR_STOP=1 --command="$2"; }
say() { echo "== $SECONDS s: $*"; }
die() { echo "FAILED: $*"; tail -n 15 "$work"/*/log "$work/output" || true; exit 1; }
expect() { [[ $1 == "$2" ]] || die "got '$1', want '$2'"; }
must() { "$@" >"$work/output" 2>&1 || die "$*"; }
await() { for _ in {1..300}; do if [[ $(ask "$1" "$2") == "$3" ]]; then return; else sleep 1; fi; done && die "$1 never answered $2 with $3"; }

# refused STATUS WORDS COMMAND...
refused() {
  local status=0
  "${@:3}" >"$work/output" 2>&1 || status=$?
  if ((status != $1)) || ! grep -qF -- "$2" "$work/output"; then die "${*:3} gave $status, want $1 and '$2'"; fi
}

# A replica needs the limits of the restore's own server, as a member has them.
limits=$(sed -nE "s/^(max_connections|max_wal_senders) = '(.*)'$/-c \1=\2/p" "$files/settings.conf" | tr '\n' ' ')

start() {
  rm -f "$work/$1/run/archive-owned"
  # shellcheck disable=SC2016
  must on "$1" bash -c 'source "$0/lib.sh"; source "$0/patroni.sh"; source "$0/recovery.sh"; begin_using; rm -f "$data_dir/postmaster.pid"; link_wal; adopt_copy' "$files"
  must on "$1" pg_ctl start --timeout=600 --log="$work/$1/log" --options="-c listen_addresses= -k $work/$1/run -c archive_mode=on \
    -c archive_command='$files/wal.sh push %p $PODWRIGHT_REPOSITORY_TOOL' -c restore_command='$files/wal.sh get %f %p' -c hba_file=$work/hba.conf -c fsync=off $limits ${2:-}"
}
stop() { must on "$1" pg_ctl stop --timeout=600; }
create() { must on "$1" initdb --username=postgres --data-checksums --no-sync && start "$1" && ask "$1" 'CREATE TABLE t (n int)'; }
back_up() { job=backup-$RANDOM must on "$1" env "${@:2}" "$files/backup.sh"; }
insert() { ask "$1" "INSERT INTO t VALUES ($2)"; }
rows() { ask "$1" "SELECT string_agg(n::text, ' ' ORDER BY n) FROM t"; }
now() { sleep 1.1 && date --utc '+%F %T.%6N+00' && sleep 0.1; }
own=(PODWRIGHT_OWN_ARCHIVE=true PODWRIGHT_SOURCE_ARCHIVE=shop PODWRIGHT_REPLACE=true)

# restores ROWS [VARIABLES...] restores shop in place.
restores() {
  stop shop-0
  must on shop-0 env "${own[@]}" "${@:2}" "$files/restore.sh"
  start shop-0
  expect "$(rows shop-0)" "$1"
}

# finds ROWS [VARIABLES...] bootstraps a cluster that archives nowhere. Each run replaces what the last one left unused.
finds() {
  must on probe-0 env PODWRIGHT_SOURCE_ARCHIVE=shop "${@:2}" "$files/restore.sh"
  must on probe-0 pg_ctl start --timeout=600 --log="$work/probe-0/log" --options="-c listen_addresses= -k $work/probe-0/run -c hba_file=$work/hba.conf"
  expect "$(rows probe-0)" "$1"
  stop probe-0
}

stop_all() { for data in "$work"/*/volume/data; do pg_ctl stop --pgdata="$data" --mode=immediate &>/dev/null || true; done; }
trap stop_all EXIT
printf 'local all all trust\nlocal replication all trust\n' >"$work/hba.conf"

two_backups() {
  say "a backup, and a second one after the target"
  create shop-0
  early=$(now)
  insert shop-0 1 && back_up shop-0 && insert shop-0 2
  noon=$(now)
  position=$(ask shop-0 'SELECT pg_current_wal_insert_lsn()')
  transaction=$(ask shop-0 'INSERT INTO t VALUES (3) RETURNING pg_current_xact_id()')
  insert shop-0 4 && ask shop-0 "SELECT pg_create_restore_point('it''s \$HOME')" >/dev/null
  back_up shop-0 && insert shop-0 5
  first=$(on shop-0 "$files/list-backups.sh" | sed -n '1s/ .*//p')
}

the_check() {
  say "the check refuses what cannot work, and passes a target after the last commit"
  refused 64 'no backup ended before' on shop-0 env "${own[@]}" "PODWRIGHT_TARGET_TIME=$early" "$files/check.sh"
  refused 64 'in the future' on shop-0 env "${own[@]}" 'PODWRIGHT_TARGET_TIME=2999-01-01 00:00:00+00' "$files/check.sh"
  refused 64 'no backup nothing' on shop-0 env "${own[@]}" PODWRIGHT_BACKUP_ID=nothing "$files/check.sh"
  late=$(now)
  must on shop-0 env "${own[@]}" "PODWRIGHT_TARGET_TIME=$late" "$files/check.sh"
  finds '1 2 3 4 5' "PODWRIGHT_TARGET_TIME=$late"
}

every_target() {
  say "every other kind of target"
  finds '1 2' "PODWRIGHT_TARGET_LSN=$position" PODWRIGHT_TARGET_EXCLUSIVE=true
  finds '1 2 3' "PODWRIGHT_TARGET_TRANSACTION=$transaction" "PODWRIGHT_BACKUP_ID=$first"
  finds '1 2' "PODWRIGHT_TARGET_TRANSACTION=$transaction" "PODWRIGHT_BACKUP_ID=$first" PODWRIGHT_TARGET_EXCLUSIVE=true
  finds '1 2 3 4' "PODWRIGHT_TARGET_NAME=it's \$HOME" "PODWRIGHT_BACKUP_ID=$first"
  finds '1' PODWRIGHT_TARGET_IMMEDIATE=true "PODWRIGHT_BACKUP_ID=$first"
  refused 64 'before configured recovery target' on probe-0 env PODWRIGHT_SOURCE_ARCHIVE=shop PODWRIGHT_TARGET_NAME=never "PODWRIGHT_BACKUP_ID=$first" "$files/restore.sh"
}

branched_history() {
  say "a restore to latest follows the restored history, not the later backup that was cut off"
  restores '1 2' "PODWRIGHT_TARGET_TIME=$noon"
  insert shop-0 6
  restores '1 2 6'
  finds '1 2 3 4 5' "PODWRIGHT_TARGET_TIME=$late" PODWRIGHT_TARGET_TIMELINE=1
}

new_members() {
  say "a clone and a snapshot follow the primary"
  insert shop-0 7
  must on shop-1 "$files/clone.sh"
  mkdir "$work/shop-2"
  ask shop-0 CHECKPOINT && insert shop-0 8
  cp -a "$work/shop-0/volume" "$work/shop-0/wal" "$work/shop-2/"
  ln -sfn "$work/shop-2/wal/wal" "$work/shop-2/volume/data/pg_wal"
  insert shop-0 9
  for member in shop-1 shop-2; do
    start $member "-c primary_conninfo='host=$work/shop-0/run user=postgres'"
    await $member 'SELECT max(n), pg_is_in_recovery() FROM t' '9|t'
    stop $member
  done
}

refused_replacement() {
  say "only a restore in place, or a discard, replaces a database"
  refused 64 'refusing to replace' on shop-1 env PODWRIGHT_SOURCE_ARCHIVE=shop "$files/restore.sh"
  refused 64 'refusing to replace' on shop-1 "$files/clone.sh"
  must on shop-1 "$files/discard.sh"
  expect "$(find "$work/shop-1/volume" "$work/shop-1/wal" -mindepth 1)" ''
}

foreign_archive() {
  say "neither a restored copy nor a new database of the same name writes to the archive"
  must on copy-0 env PODWRIGHT_SOURCE_ARCHIVE=shop "$files/restore.sh"
  archive=shop start copy-0
  archive=shop refused 1 "another database's archive" on copy-0 "$files/backup.sh"
  stop copy-0
  create shop-3
  refused 1 "another database's archive" on shop-3 "$files/backup.sh"
  stop shop-3
}

foreign_database() {
  say "another database restored in place goes on in the same archive"
  create other-0
  insert other-0 100 && back_up other-0 && stop other-0
  stop shop-0
  must on shop-0 env PODWRIGHT_REPLACE=true PODWRIGHT_SOURCE_ARCHIVE=other "$files/restore.sh"
  start shop-0
  expect "$(ask shop-0 'SELECT timeline_id FROM pg_control_checkpoint()')" 4
  back_up shop-0 && insert shop-0 101
  restores '100 101'
}

retention() {
  say "two backups at once, and retention"
  job=second on shop-0 env PODWRIGHT_KEEP=2 "$files/backup.sh" &>"$work/second" &
  back_up shop-0 PODWRIGHT_KEEP=2
  wait $! || die "the second backup: $(<"$work/second")"
  expect "$(on shop-0 "$files/list-backups.sh" | wc -l)" 2
}

two_backups
the_check
every_target
branched_history
new_members
refused_replacement
foreign_archive
foreign_database
retention
insert shop-0 102
restores '100 101 102'
say passed
