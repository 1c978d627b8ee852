# shellcheck shell=bash disable=SC2034,SC2154
# Filling a stopped member's volumes, and running a server on them that nobody else can reach. It needs lib.sh.
source "$files/upgraded.sh"

# These stand beside the data directory, where no backup or copy carries them along.
unfinished=$data_dir.unfinished
unused=$data_dir.unused
whose=$data_dir.member
# While a restore in place is unfinished, this has the owner records of the data that it replaces.
replaced=$data_dir.replaced

is_empty() { [[ ! -d $1 || -z $(ls -A "$1") ]]; }

# may_fill succeeds on empty volumes, on what a Job left that no member has started on, and for a restore in place.
may_fill() {
  [[ ${PODWRIGHT_REPLACE:-} != true && ! -e $unfinished && ! -e $unused ]] || return 0
  is_empty "$data_dir" && is_empty "$wal_dir"
}

# has_used_archive succeeds if one of the cluster's own archives has been written to. No answer is never taken for an empty one.
has_used_archive() {
  local location extent
  [[ -z ${PODWRIGHT_REPOSITORY_SERVED:-} ]] || await 600 is_repository_served 2>/dev/null || true
  for location in ${PODWRIGHT_REPOSITORY_TYPE:+REPOSITORY} ${PODWRIGHT_SECOND_TYPE:+SECOND}; do
    extent=$(timeout 120 "$files/survey.sh" extent "$location" 2>"$run_dir/said") ||
      fail "a new cluster gets a database only once its archive is seen to be empty: $(sed -n 's/^podwright: //p' "$run_dir/said" | grep . || echo the repository does not answer)"
    [[ $extent == empty ]] || return 0
  done
  return 1
}

# refuse_used_archive [NEXT STEP] is for a bootstrap that has stayed in the file. After a disaster it would bring the data of
# the first day back, and that would be archived over all that has been written since.
refuse_used_archive() {
  ! has_used_archive || refuse "archive $PODWRIGHT_REPOSITORY_ARCHIVE holds an earlier database of this cluster or another, which the bootstrap would write over:" \
    "to go on from it, put resume: true in place of the source in spec.bootstrap${1:-}; to begin from the source, set another spec.backup.archive or path"
}

begin_filling() {
  may_fill || refuse "refusing to replace the data in ${data_dir%/*}: only an enabled spec.restore does that"
  if is_empty "$data_dir"; then refuse_other_database "$data_dir.*"; fi
  mkdir -p "${data_dir%/*}"
  touch "$unfinished"
  sync -f "$unfinished"
  undo_upgrade
  rm -rf "$unused" "$whose" "$unanalysed" "$data_dir".{new,{gap,missed}{,.second},restored,slots,libraries,reached} "$data_dir/postmaster.pid" "$data_dir"/pg_wal{,.moved} ${wal_dir:+"$wal_dir"}
}

# fill BACKUP TIMELINE [OPTIONS...] copies a backup, without the state of the member that it was taken on.
fill() {
  log "fetching backup $1"
  fetch_backup "$@" || fail "backup $1 cannot be fetched: $(last_error)"
  chmod 0700 "$data_dir"
  rm -f "$data_dir"/{patroni.dynamic.json,standby.signal,postmaster.pid}
  mkdir -p "$data_dir/pg_wal/archive_status"
  link_wal
  touch "$data_dir"/{postgresql.auto.conf,pg_hba.conf,pg_ident.conf,recovery.signal}
  sed -i -E '/^(# Recovery settings generated|restore_command|recovery_target|primary_conninfo|primary_slot_name|archive_)/d' "$data_dir/postgresql.auto.conf"
}

# Another server's files name its own paths and commands. This cluster's settings come from spec.config.
forget_foreign_settings() {
  agent libraries.py remember
  rm -f "$data_dir"/postgresql.{conf,base.conf}{,.backup}
  : >"$data_dir/postgresql.auto.conf"
  printf "%s\n" "default_text_search_config = 'pg_catalog.english'" "timezone = 'UTC'" "log_timezone = 'UTC'" >"$data_dir/postgresql.conf"
  # It gets the libraries that a new database would have in this image.
  [[ -n $(preload_line "$files/settings.conf") ]] || preload_line "$(share_directory)/postgresql.conf.sample" >>"$data_dir/postgresql.conf"
}

# fit_to_image runs on a promoted server whose data may have been written under another image.
fit_to_image() {
  local status=0
  { agent libraries.py check && agent collations.py; } || status=$?
  ((status == 0)) || { stop_server && exit "$status"; }
}

# fill_as_replica REPOSITORY|SOURCE leaves a consistent copy of the latest backup. Patroni would take a raw one for a crashed primary.
fill_as_replica() {
  choose_backup backup
  begin_filling
  fill "$backup" "$follow"
  recover_from "$1" archive_mode=off recovery_target=immediate recovery_target_action=shutdown
  wait "$server" || server_failed
  grep -q 'shutdown at recovery target' "$run_dir/server.log" || server_failed
  mv "$data_dir/recovery.signal" "$data_dir/standby.signal"
}

finish_filling() {
  sync -f "$data_dir" "$data_dir/pg_wal/"
  mv "$unfinished" "$unused"
  sync -f "$unused"
}

# start_server [NAME=VALUE...] sets $server. Without hot_standby, recovery does not need the limits
# of the server that wrote the WAL. Only prepared transactions must fit.
start_server() {
  local setting arguments=() recorded wanted
  use_settings "$(own_preload "$data_dir")"
  recorded=$(control 'max_prepared_xacts setting')
  wanted=$(sed -n "s/^max_prepared_transactions = '\\(.*\\)'$/\\1/p" "$files/settings.conf")
  for setting in "config_file=$wanted_settings" "${private_settings[@]}" "port=$PGPORT" hot_standby=off archive_command= primary_conninfo= \
    lc_messages=C log_min_messages=warning autovacuum=off "max_prepared_transactions=$((recorded > wanted ? recorded : wanted))" "$@"; do
    arguments+=(-c "$setting")
  done
  postgres -D "$data_dir" "${arguments[@]}" 2>"$run_dir/server.log" &
  server=$!
  tail --follow --lines=+1 --pid="$server" --sleep-interval=0.2 "$run_dir/server.log" >&2 2>/dev/null &
}

# recover_from REPOSITORY|SOURCE [NAME=VALUE...] starts the recovery of what fill left, as choose_backup planned it.
recover_from() {
  export PODWRIGHT_RECOVER_FROM=$1 PODWRIGHT_RECOVERY_TIMELINE=$timeline PODWRIGHT_TAKEN_TIMELINES=${taken_timelines:-0}
  : >"$run_dir/requested"
  start_server "restore_command=$files/wal.sh recover %f \"%p\"" "recovery_target_timeline=$follow" "${@:2}"
}

# Without hot_standby, the server is ready only once it is promoted. Trying to connect would flood its log.
is_promoted() { grep -qs '^ready' "$data_dir/postmaster.pid"; }

# replay_end prints where a promoted server left the history that it replayed.
replay_end() {
  local histories=("$data_dir"/pg_wal/*.history) parent position
  read -r parent position _ < <(tail -n1 "${histories[-1]}")
  echo "$position on timeline $parent"
}

# prove_replayed_all fails unless recovery got to the end of the archive. PostgreSQL takes a damaged or
# vanished segment for that end, and asks for the next segment only once it has read the whole of one.
prove_replayed_all() {
  grep -q "^........${beyond:8}$" "$run_dir/requested" && [[ $(replay_end) == *" $timeline" ]] && return
  stop_server
  fail "replay ended early, at $(replay_end): WAL segment $(grep -v history "$run_dir/requested" | sort -k1.9 | tail -n1) is damaged or gone"
}

# await_server COMMAND... repeats the command until it succeeds, unless the server ends first.
await_server() {
  until "$@"; do
    kill -0 "$server" 2>/dev/null || server_failed
    sleep 0.2
  done
}

server_failed() {
  local reason
  reason=$(grep -E 'FATAL|PANIC' "$run_dir/server.log" | tail -n1) || true
  reason="recovery failed: ${reason#*:  }"
  if [[ $reason =~ 'before configured recovery target'|'before consistent recovery point'|'not a child of'|'does not exist' ]]; then refuse "$reason"; fi
  fail "$reason"
}

stop_server() {
  kill -INT "$server"
  wait "$server" || server_failed
}

is_replaying() { grep -q 'consistent recovery state reached' "$run_dir/server.log"; }

sign_volume() {
  echo "$POD_NAMESPACE/$POD_NAME" >"$whose"
  sync "$whose"
}

# begin_using is a member's first word on its volumes. From here on, no Job takes them for its own leftovers.
begin_using() {
  [[ ! -e $unfinished ]] || refuse "a restore or a clone has not finished filling this member's volumes"
  mkdir -p "${data_dir%/*}"
  rm -f "$unused"
  if [[ ! -s $whose ]] || ! has_data; then sign_volume; fi
}

# stop_as_replica turns a raw copy into a stopped replica. Patroni would end a crashed primary's
# recovery with a checkpoint of its own, on the timeline that the real one still writes.
stop_as_replica() {
  touch "$data_dir/standby.signal"
  start_server archive_mode=off restore_command=
  await_server is_replaying
  stop_server
}

# adopt_copy does that for a snapshot of another member's volume.
adopt_copy() {
  [[ $(<"$whose") != "$POD_NAMESPACE/$POD_NAME" ]] || return 0
  log "this volume is a copy of $(<"$whose"), and starts as a replica"
  rm -rf "$data_dir"/pg_replslot/* "$data_dir"/pg_wal/archive_status/*.ready
  stop_as_replica
  sign_volume
}
