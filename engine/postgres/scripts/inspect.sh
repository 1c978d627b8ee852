#!/usr/bin/env bash
# Finds out whether a member can start on data that something else has laid out. It only reads, since that
# server may be running. Its termination message is the database's identifier and a rank, which sorts later for newer data.
source "${0%/*}/lib.sh"

check_place() {
  local owner
  if [[ -d $data_dir ]]; then
    owner=$(stat --format=%u "$data_dir")
    ((owner == UID)) || refuse "the data belongs to the user $owner, and members run as $UID: set spec.pod.securityContext.runAsUser to $owner"
  fi
  if ! has_data; then
    refuse_other_database "$data_dir.new"
    refuse "the data volume holds no database"
  fi
  [[ -z $(ls -A "$data_dir/pg_tblspc") ]] || refuse "the database has tablespaces, whose volumes a member would lack: move their tables to the default one"
  if [[ -n $wal_dir && ! $data_dir/pg_wal -ef $wal_dir ]]; then
    refuse "pg_wal is not a link to $wal_dir: move the WAL into the data directory, and list no volume wal"
  fi
  [[ -d $data_dir/pg_wal/archive_status ]] || refuse "pg_wal leads outside the data volume: move the WAL into the data directory"
}

# check_inherited reads the files that stay in force. Patroni writes postgresql.conf anew, over the one that it first found.
check_inherited() {
  local base=$data_dir/postgresql.base.conf auto=$data_dir/postgresql.auto.conf found
  [[ -e $base ]] || base=$data_dir/postgresql.conf
  [[ -e $base ]] || refuse "the data directory has no postgresql.conf: create an empty one, and put the settings in spec.config"
  found=$(
    cd "$data_dir"
    grep -HioE '^\s*(data_directory|archive_(mode|command|library)|synchronous_standby_names)\b' "${base##*/}" || true
    grep -sHioE '^\s*(archive_(mode|command|library)|synchronous_standby_names|ssl\w*|unix_socket_directories)\b' "${auto##*/}" || true
  )
  [[ -z $found ]] || refuse "remove these settings, which Podwright manages: ${found//$'\n'/, }"
  found=$(postgres -C port -D "$data_dir" --config-file="$base" 2>&1 >/dev/null) ||
    refuse "this image does not take the old settings, and may lack the database's locale: $found"
}

# A name takes 64 bytes in a row of pg_authid. That file has another number once it has been rewritten.
check_superuser() {
  local roles=$data_dir/global/1260
  [[ ! -s $roles ]] || LC_ALL=C grep -qaP 'postgres\x00{56}' "$roles" ||
    refuse "members need the role postgres: run CREATE ROLE postgres SUPERUSER LOGIN, and then CHECKPOINT"
}

set_up_user
check_place
check_version
check_inherited
check_superuser
agent settings.py "$files/settings.conf" spec.config

# A server that has just been promoted has yet to write a checkpoint on its new timeline.
recovered=$(control "Min recovery ending loc's timeline")
timeline=$(control "Latest checkpoint's TimeLineID")
leads=1
if [[ -e $data_dir/standby.signal || -e $data_dir/recovery.signal ]]; then leads=0; fi
if [[ -n ${PODWRIGHT_LEADS:-} ]] && ((!leads)); then
  refuse "this is a replica's data: set spec.adopt.primary to the member that was the primary last"
fi
report "$(printf '%s %08X-%d' "$(control 'Database system identifier')" "$((timeline > recovered ? timeline : recovered))" "$leads")"
