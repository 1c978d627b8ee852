#!/usr/bin/env bash
# Prepares a member, and then runs Patroni and the watcher beside it.
source "${0%/*}/lib.sh"
source "$files/recovery.sh"

# agent_says QUESTION succeeds for yes, and fails for no. Without an answer, the member does not start.
agent_says() {
  local status=0
  agent startup.py "$1" || status=$?
  ((status == 0 || status == 3)) || exit "$status"
  return "$status"
}

# require_empty_archive keeps clients from taking an empty database for the one that was lost.
require_empty_archive() {
  has_used_archive || return 0
  report "archive $PODWRIGHT_REPOSITORY_ARCHIVE holds an earlier database, so no empty one is created:" \
    "set spec.bootstrap.resume to go on from it, or another spec.backup.archive or path to begin empty"
  # By this status the planner knows that the volumes hold no data.
  exit 65
}

# initialise works beside the data directory, so that a member never starts on half a database.
initialise() {
  local new=$data_dir.new chosen=() error
  if ! is_empty "$wal_dir"; then
    refuse "the data volume is empty, but $wal_dir holds the WAL of an earlier database: bring back its data, or delete the WAL PVC too"
  fi
  refuse_other_database "$new"
  require_empty_archive
  rm -rf "$new"
  if [[ -e $files/initdb.args ]]; then mapfile -t chosen <"$files/initdb.args"; fi
  create_database "$new" --data-checksums "${chosen[@]}"
  use_settings "$(<"$new/postgresql.conf")"
  pg_ctl start --pgdata="$new" --timeout=600 --log="$run_dir/first.log" --options="$as_wanted" ||
    refuse "PostgreSQL does not start with spec.config: $(sed -n 's/.*FATAL: *//p' "$run_dir/first.log")"
  agent roles.py
  if [[ -e $files/initdb.statements || -e $files/declared.json ]] && ! error=$(agent declared.py 2>&1); then
    pg_ctl stop --pgdata="$new" --mode=immediate
    refuse "$error"
  fi
  pg_ctl stop --pgdata="$new" --timeout=600
  sync -f "$new"
  mv -T "$new" "$data_dir"
}

# is_inherited succeeds on a primary's data that no member or Job has written.
is_inherited() { has_data && [[ ! -s $whose && ! -e $unfinished && ! -e $unused && ! -e $data_dir/standby.signal ]]; }

# is_from_snapshot succeeds on the snapshot of a bootstrap, and on any copy of another cluster's volume.
is_from_snapshot() {
  has_data || return 1
  grep -qs "^$POD_NAME " "$files/from-snapshot" || [[ -s $whose && $(<"$whose") != "$POD_NAMESPACE/${POD_NAME%-*}"-+([0-9]) ]]
}

# add_roles comes before Patroni, which cannot hold an election without the replication role.
add_roles() {
  log "giving the adopted database the cluster's roles"
  chmod 0700 "$data_dir"
  rm -f "$data_dir/postmaster.pid"
  start_server
  await_server is_promoted
  agent roles.py || fail "the adopted database did not take the cluster's roles"
  stop_server
}

stop() {
  trap '' TERM INT
  # The watcher would undo what stop.py does.
  if kill "$watcher" 2>/dev/null; then wait "$watcher" || true; fi
  # It may have ended while partition.py had Patroni suspended.
  kill -CONT "$patroni" 2>/dev/null || true
  agent stop.py || true
  if [[ -e $files/pool.ini ]]; then read -r < <(agent hold.py) || true; fi
  kill "$patroni" 2>/dev/null || true
  wait "$patroni"
  exit
}

# supervise ends with Patroni. The watcher's end is no reason to stop a database.
supervise() {
  env -u PATRONI_RESTAPI_PASSWORD patroni "$run_dir/patroni" &
  patroni=$! watcher=
  trap stop TERM INT
  while kill -0 "$patroni" 2>/dev/null; do
    if ! kill -0 "$watcher" 2>/dev/null; then
      kill -CONT "$patroni" 2>/dev/null || true
      (sleep 1 && exec "$files/watch.py" "$patroni") &
      watcher=$!
    fi
    wait -n || true
  done
  kill "$watcher" 2>/dev/null || true
  wait "$patroni"
}

command -v postgres >/dev/null || refuse "the image must have PostgreSQL's own bin directory on PATH"
command -v python3 >/dev/null || refuse "the image must have python3 on PATH"
# /tmp outlives a container, and with it the lock of a socket.
rm -rf "$run_dir"
set_up_user
if [[ -n ${PODWRIGHT_JSON_LOGS:-} ]]; then
  mkfifo "$run_dir"/server.{json,log}
  exec &> >(exec "$files/json_logs.py" "$run_dir"/server.{json,log})
fi
agent disks.py
settle_upgrade
# What stands beside the data directory under its name was set aside on purpose, and keeps no replica from being copied.
if has_data; then check_version; else refuse_other_database "$data_dir.*"; fi
if grep -q '^podwright\.group ' "$files/restart.conf"; then
  agent settings.py "$files/restart.conf" "the config of this member's group"
fi
if is_inherited && ! agent_says has_database; then add_roles; fi
if is_from_snapshot && ! agent_says has_database; then refuse_used_archive ", and then delete the members' PVCs and Pods"; fi
begin_using

agent startup.py publish_config
if ! has_data; then
  is_empty "$data_dir" || refuse "$data_dir holds files but no database: save what you need, and delete the member's PVCs"
  if [[ -z ${PODWRIGHT_STANDBY:-} ]] && agent_says may_create_database; then initialise; fi
elif [[ -e $data_dir/standby.signal ]] && ! agent_says has_database; then
  # Patroni has lost its record of who was ahead, so the last primary gets a head start.
  await 120 agent_says has_primary_or_no_peer || log "no member has become the primary, so this replica stands for election"
fi

if has_data; then
  # fsGroup can leave a mode that PostgreSQL refuses.
  chmod 0700 "$data_dir"
  # The number in it belongs to another container, and may by now be that of any process.
  rm -f "$data_dir/postmaster.pid"
  link_wal
  adopt_copy
  if agent_says data_exceeds_limits; then agent startup.py apply_lower_limits & fi
fi
if [[ -e $run_dir/withheld ]]; then agent startup.py publish_withheld & fi
# A replica that starts has not been streaming.
if [[ -e $data_dir/standby.signal ]]; then await 300 agent tolerance.py; fi

agent startup.py configure_patroni
if [[ -e $files/never-primary ]]; then agent exclusion.py; fi
if [[ -n ${PODWRIGHT_RESTRICT_SUPERUSER:-} ]]; then await 300 agent admission.py; fi
supervise
