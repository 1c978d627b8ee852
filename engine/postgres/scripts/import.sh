#!/usr/bin/env bash
# Fills a new cluster's first member from a running server, or from what a standby follows.
# The arguments are the databases to copy one by one.
source "${0%/*}/lib.sh"
source "$files/repository.sh"
source "$files/recovery.sh"
source "$files/server.sh"

# explained WHAT COMMAND... fails with the command's last lines.
explained() { "${@:2}" 2>"$run_dir/said" || fail "$1: $(tail -n4 "$run_dir/said" | tr -s '\n\t ' ' ')"; }

# The owner's record cannot tell two sites apart whose clusters have one name and one database.
check_own_archive() {
  owner=$(ask_archive owner) || fail "the cluster's own repository cannot be read: $(last_error)"
  [[ -z $owner ]] || refuse "a standby needs an archive that nobody has written to (${owner#\# }): set another spec.backup.archive or path"
}

copy_files() {
  identify || fail "$reason"
  ((their_major == $(postgres --version | major))) ||
    refuse "$PODWRIGHT_SERVER_HOST has PostgreSQL $their_major, and the image has another: use an image that fits, or import its databases by name"
  begin_filling
  rm -rf "$data_dir"
  explained "the copy failed" outside pg_basebackup --no-password --pgdata="$data_dir" ${wal_dir:+"--waldir=$wal_dir"} \
    --wal-method=stream --checkpoint=fast --no-manifest --no-sync
  chmod 0700 "$data_dir"
  rm -f "$data_dir"/{patroni.dynamic.json,standby.signal,recovery.signal}
  touch "$data_dir"/pg_{hba,ident}.conf
}

# copy_roles leaves out the two that are the cluster's own, and who granted a role, since that may have been another superuser.
copy_roles() {
  # It would connect to postgres or template1, which a managed server may close. The name is read as a connection string.
  local name=${1//\\/\\\\}
  local options=(--roles-only --no-password "--database=dbname='${name//\'/\\\'}'")
  [[ $(PGDATABASE=$1 outside psql -XAtw --command="SELECT pg_catalog.has_table_privilege('pg_catalog.pg_authid', 'SELECT')") == t ]] || options+=(--no-role-passwords)
  outside pg_dumpall "${options[@]}" | sed -E '/^(CREATE|ALTER) ROLE (postgres|replicator)[ ;]/d; /^GRANT /s/ GRANTED BY ("([^"]|"")*"|[^ ";]+);$/;/' |
    sql --file=- >/dev/null
}

copy_database() {
  local create=(--create)
  [[ $1 != postgres ]] || create=()
  PGDATABASE=$1 outside pg_dump --no-password --format=custom --compress=0 --no-subscriptions |
    pg_restore --dbname=postgres --exit-on-error --no-tablespaces "${create[@]}"
}

copy_databases() {
  local database
  begin_filling
  rm -rf "$data_dir"
  create_database "$data_dir" --data-checksums >/dev/null
  link_wal
  start_server archive_mode=off fsync=off statement_timeout=0 lock_timeout=0 idle_session_timeout=0
  await_server is_promoted
  explained "the roles cannot be copied" copy_roles "$1"
  for database; do
    log "copying the database $database"
    explained "the database $database cannot be copied" copy_database "$database"
  done
  (without_timeouts && vacuumdb --all --analyze-only --quiet)
}

set_up_user
reached="the data has every commit up to $(date --utc +%FT%TZ), when the copy began"
if [[ -n ${PODWRIGHT_STANDBY:-} ]]; then
  for location in "${repositories[@]}"; do visit "$location" check_own_archive; done
  if [[ -n ${PODWRIGHT_SERVER_HOST:-} ]]; then
    copy_files
    forget_foreign_settings
    stop_as_replica
  else
    use_source
    fill_as_replica SOURCE
    reached="the data goes up to $(ask_archive end-of "$backup"), and the standby replays the rest"
    forget_foreign_settings
  fi
else
  refuse_used_archive
  trap 'pg_ctl stop --pgdata="$data_dir" --mode=immediate --silent 2>/dev/null || true' EXIT
  if (($# > 0)); then
    copy_databases "$@"
  else
    copy_files
    forget_foreign_settings
    start_server archive_mode=off
    await_server is_promoted
    fit_to_image
  fi
  explained "the copy did not take the cluster's roles, for which it needs a superuser called postgres" agent roles.py
  stop_server
fi
rm -f "$predecessor"
new_generation >"$generation"
finish_filling
report "$reached"
