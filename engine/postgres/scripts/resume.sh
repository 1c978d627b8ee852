#!/usr/bin/env bash
# Fills a new cluster's first member from the cluster's own archive, and makes it that archive's only writer.
# It writes to the archive last, so a resume that fails leaves no trace. The arguments are those of restore.sh.
source "${0%/*}/lib.sh"
source "$files/repository.sh"
source "$files/recovery.sh"
source "$files/succession.sh"

declare -A owners=()
used=() source='' furthest=''

# look LOCATION sets $extent and $owner. No answer is never taken for an empty archive.
look() {
  until extent=$(visit "$1" ask_archive extent) && owner=$(visit "$1" ask_archive owner); do
    log "waiting for the repository, which cannot be read: $(last_error)"
    sleep 10
    load_secrets "$in_force"
  done
}

find_source() {
  local location
  for location in "${repositories[@]}"; do
    look "$location"
    [[ $extent != empty ]] || continue
    [[ $owner == "$owner_prefix"* ]] ||
      refuse "archive $PODWRIGHT_REPOSITORY_ARCHIVE is not that of $POD_NAMESPACE/$PODWRIGHT_CLUSTER (${owner:-it names no owner}):" \
        "set another spec.backup.archive or path, and to copy its data, name it in spec.bootstrap.repository in place of resume"
    used+=("$location") owners[$location]=$owner
    if [[ $extent != no-backup && $extent > $furthest ]]; then source=$location furthest=$extent; fi
  done
}

restore_from() (
  for name in $(compgen -v "PODWRIGHT_$1_"); do export "${name/$1/SOURCE}=${!name}"; done
  PODWRIGHT_RESUME='' PODWRIGHT_OWN_ARCHIVE=true PODWRIGHT_SKIP_CHECK=true exec "$files/restore.sh" "${@:2}"
)

# replace_owner OLD NEW is for visit.
replace_owner() {
  local status=0
  # The archive's last database may be a later one than that of its last backup.
  unset PGBACKREST_PG1_PATH
  ask_archive replace-owner "$@" || status=$?
  ((status != 3)) || still_writes
  ((status == 0)) || fail "the repository cannot be written: $(last_error)"
}

# successor LOCATION prints the record that shuts the last writer out. The member corrects its database, if need be.
successor() { echo "${owners[$1]%, resumed *}$(<"$generation")"; }

take_archives() {
  local location now
  new_generation >"$generation"
  for location in "${used[@]}"; do successor "$location"; done >"$predecessor"
  sync "$generation" "$predecessor"
  require_silence "${used[@]}"
  for location in "${used[@]}"; do visit "$location" replace_owner "${owners[$location]}" "$(successor "$location")"; done
  # No store compares and writes in one step. Of two Jobs that got here at once, the later write stands by now.
  sleep "${PODWRIGHT_SILENCE:-15}"
  for location in "${used[@]}"; do
    now=$(visit "$location" read_archive owner)
    [[ $now == "$(successor "$location")" ]] || still_writes
  done
  now=$(traces "${used[@]}")
  if [[ $now != "$silent_traces" ]]; then
    # The last writer got a lease just before the record changed, and so it keeps the archive.
    for location in "${used[@]}"; do visit "$location" replace_owner "$(successor "$location")" "${owners[$location]}"; done
    still_writes
  fi
}

set_up_user
may_fill || refuse "refusing to replace the data in ${data_dir%/*}: only an enabled spec.restore does that"
find_source
if ((${#used[@]} == 0)); then
  # What an earlier run restored is of another repository.
  if [[ -e $unfinished || -e $unused ]]; then "$files/discard.sh"; fi
  report "the archive was empty, so the cluster began with a new database"
  exit
fi
[[ -n $source ]] ||
  refuse "archive $PODWRIGHT_REPOSITORY_ARCHIVE has been written to, and holds no backup to resume from: to begin empty, set another spec.backup.archive or path"
await_silence "${used[@]}"
restore_from "$source" "$@" &
wait $!
take_archives
log "the archive is this copy's from now on"
