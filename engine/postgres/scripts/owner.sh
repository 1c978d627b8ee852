# shellcheck shell=bash disable=SC2034,SC2154
# Who may write to an archive. repository.sh sources it.
#
# An archive's owner record names a cluster, its database and, after a resume or a bootstrap, a generation. A primary writes only under a
# lease, for which it reads the record, writes a heartbeat, and reads the record again. succession.sh is the other half.

owner_prefix="# This archive belongs to $POD_NAMESPACE/$PODWRIGHT_CLUSTER, database "
# These two are in the data directory, so that every replica has them. The first tells copies of one database apart.
generation=$data_dir/podwright.generation
# A restore or an upgrade lists the records here that its database may replace.
predecessor=$data_dir/podwright.predecessor
lease_seconds=90

# identity [SYSTEM] prints the record of the database on this volume.
identity() { echo "$owner_prefix${1:-$(control 'Database system identifier')}$(cat "$generation" 2>/dev/null)"; }

new_generation() { echo ", resumed $(date --utc +%FT%TZ)/$RANDOM$RANDOM"; }

# is_current FILE succeeds if the file holds a time within the last lease.
is_current() {
  local as_of
  read -r as_of 2>/dev/null <"$1" && ((as_of <= EPOCHSECONDS && EPOCHSECONDS - as_of < lease_seconds))
}

# owns_archive succeeds if the archive is that of this cluster and database. It sets $owner to the
# record, and returns 1 for another or none, and 2 if it cannot tell.
owns_archive() {
  local began=$EPOCHSECONDS
  ! is_current "$run_dir/archive-owned$of" || return 0
  owner=$(ask_archive owner) || return 2
  [[ $owner == "$(identity)" ]] || return 1
  echo "$began" >"$run_dir/archive-owned$of"
}

# is_predecessor OWNER succeeds if that database of this cluster has been restored over, or upgraded, by the present one.
is_predecessor() { [[ $1 == "$owner_prefix"* ]] && grep -qsFx -- "$1" "$predecessor"; }

# is_anothers succeeds, and says so, if the $owner that owns_archive did not know keeps this database out.
is_anothers() {
  [[ -n $owner ]] && ! is_predecessor "$owner" || return 1
  if [[ $owner == "$owner_prefix"*', resumed '* ]]; then
    echo "refusing to write to an archive that another copy of this cluster has taken over (${owner#\# }):" \
      "keep clients away from one of the two, and delete this one or set another spec.backup.archive or path"
  else
    echo "refusing to write to another database's archive (${owner#\# }): set another spec.backup.archive or path"
  fi
}

prepare_archive() { if [[ -n $owner ]]; then reopen_archive; else open_archive; fi; }

# claim_archive gets a lease, and makes an empty archive this cluster's. Or else it prints why the archive cannot be written to.
claim_archive() { is_current "$run_dir/archive-signed$of" || renew_lease; }

# A tool's own check is not enough: a cluster restored from another has the same system identifier.
renew_lease() (
  local status=0 signed=0 began
  exec 8>"$run_dir/archive$of.lock"
  flock 8
  began=$EPOCHSECONDS
  rm -f "$run_dir/archive-owned$of"
  owner=$(ask_archive owner) || { echo "the repository cannot be read: $(last_error)" && return 1; }
  if [[ $owner != "$(identity)" ]]; then
    status=1
    if is_anothers; then
      rm -f "$run_dir/archive-signed$of"
      return 1
    elif ! prepare_archive >&2; then
      echo "refusing to write to archive ${at[ARCHIVE]}, which is not empty or cannot be made: set another spec.backup.archive or path. $(last_error)"
      return 1
    fi
  fi
  ask_archive sign "$(identity)" "$owner" || signed=$?
  if ((signed == 0)); then
    echo "$began" | tee "$run_dir/archive-owned$of" >"$run_dir/archive-signed$of"
  elif ((status == 0 && signed != 3)); then
    # There is no lease, so the next write asks again.
    log "the owner's record or its heartbeat cannot be written: $(last_error)"
  else
    echo "the repository cannot be written: $(last_error)"
    return 1
  fi
)
