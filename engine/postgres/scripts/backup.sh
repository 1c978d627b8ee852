#!/usr/bin/env bash
# Has the primary back itself up. A backup reads the data directory, so it must run beside the server;
# asking through the primary Service follows a failover, and needs no right that the superuser lacks.
source "${0%/*}/lib.sh"
source "$files/repository.sh"

is_primary() { [[ $(primary --command='SELECT pg_is_in_recovery()') == f ]]; }

# read_log fetches the next part of the log. No session stays open meanwhile, since its snapshot
# would hold vacuum back for hours.
read_log() {
  part=$(primary --set=log="$run_dir/backups/$id" --set=from="$shown" \
    <<<"SELECT coalesce(encode(pg_read_binary_file(:'log', :from, 1 << 22, true), 'base64'), '-')")
}

# A new Pod has changed storage keys before the primary does.
primary_has_keys() {
  local name theirs
  for name in PODWRIGHT_{REPOSITORY,SECOND}_{ACCESS_KEY,SECRET_KEY,ACCOUNT_KEY}; do
    [[ -n ${!name:-} ]] || continue
    theirs=$(primary --set=file="$run_dir/secrets/$name" <<<"SELECT encode(sha256(pg_read_binary_file(:'file', 0, 65536, true)), 'hex')") || return 1
    [[ -z $theirs || "$theirs  -" == "$(printf '%s' "${!name}" | sha256sum)" ]] || return 1
  done
}

# back_up LOCATION fail|give_up ends with the second argument if there is no backup. Only fail sets the Job's termination message.
back_up() (
  id=$POD_NAME$(suffix_of "$1")
  primary --set=program="BACKUP_KIND=$kind KEEP_DAYS=$days BACKUP_TO=$1 $files/take-backup.sh $id $keep $(repository_digest "$1")" \
    <<<"COPY (SELECT WHERE false) TO PROGRAM :'program'" || "$2" "the primary did not start the backup"

  shown=0 text='' pause=0.2
  ended=$'(.*)\nexit ([0-9]+)\n$'
  until [[ $text =~ $ended ]]; do
    await 120 read_log || "$2" "the primary stopped answering during the backup"
    [[ $part != - ]] || "$2" "the primary changed or restarted during the backup"
    base64 --decode <<<"$part" | tee "$run_dir/part.$$" >&2
    shown=$((shown + $(stat --format=%s "$run_dir/part.$$")))
    # The dot keeps the last newline, which shows that the line is whole.
    text=$(printf '%s' "$text" | cat - "$run_dir/part.$$" | tail -c 4000 | tr -cd '[:print:]\n' && echo .)
    text=${text%.}
    ((SECONDS < 20)) || pause=3
    [[ -n $part ]] || sleep "$pause"
  done
  ((BASH_REMATCH[2] == 0)) || "$2" "${BASH_REMATCH[1]##*podwright: }"
)

set_up_user
without_timeouts
keep=${PODWRIGHT_KEEP:-0} days=${PODWRIGHT_KEEP_DAYS:-0} kind=${PODWRIGHT_BACKUP_KIND:-full}
[[ $POD_NAME =~ ^[a-z0-9.-]+$ && $keep$days =~ ^[0-9]+$ && $kind =~ ^(full|differential|incremental)$ ]] || refuse "POD_NAME or a PODWRIGHT variable has been overridden"
await 600 is_primary || fail "there is no primary to back up"
await 180 primary_has_keys || log "the primary has other storage keys than this Job"

status=0
back_up REPOSITORY fail || status=$?
# A new member is cloned from the first repository.
[[ -n ${PODWRIGHT_SECOND_TYPE:-} && ${PODWRIGHT_BACKUP_CAUSE:-} != clone ]] || exit "$status"
if ! back_up SECOND give_up; then
  log "the second repository has no new backup, and the primary tries again"
elif ((status != 0)); then
  # Each further try would add a backup to the second repository, and push an older one out.
  status=64
fi
((status == 0)) || exit "$status"
