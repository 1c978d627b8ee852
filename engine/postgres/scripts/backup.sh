#!/usr/bin/env bash
# Has the primary back itself up. A backup reads the data directory, so it must run beside the server;
# asking through the primary Service follows a failover, and needs no right that the superuser lacks.
source "${0%/*}/lib.sh"
source "$files/repository.sh"

is_primary() { [[ $(primary --command='SELECT pg_is_in_recovery()') == f ]]; }

# read_log fetches the next part of the log. No session stays open meanwhile, since its snapshot
# would hold vacuum back for hours.
read_log() {
  part=$(primary --set=log="$run_dir/backups/$POD_NAME" --set=from="$shown" \
    <<<"SELECT coalesce(encode(pg_read_binary_file(:'log', :from, 1 << 22, true), 'base64'), '-')")
}

# A new Pod has changed storage keys before the primary does.
primary_has_keys() {
  local name theirs
  for name in PODWRIGHT_REPOSITORY_{ACCESS_KEY,SECRET_KEY,ACCOUNT_KEY}; do
    [[ -n ${!name:-} ]] || continue
    theirs=$(primary --set=file="$run_dir/secrets/$name" <<<"SELECT encode(sha256(pg_read_binary_file(:'file', 0, 65536, true)), 'hex')") || return 1
    [[ -z $theirs || "$theirs  -" == "$(printf '%s' "${!name}" | sha256sum)" ]] || return 1
  done
}

set_up_user
without_timeouts
keep=${PODWRIGHT_KEEP:-0} days=${PODWRIGHT_KEEP_DAYS:-0} kind=${PODWRIGHT_BACKUP_KIND:-full}
[[ $POD_NAME =~ ^[a-z0-9.-]+$ && $keep$days =~ ^[0-9]+$ && $kind =~ ^(full|incremental)$ ]] || refuse "POD_NAME or a PODWRIGHT variable has been overridden"
await 600 is_primary || fail "there is no primary to back up"
await 180 primary_has_keys || log "the primary has other storage keys than this Job"
primary --set=program="BACKUP_KIND=$kind KEEP_DAYS=$days $files/take-backup.sh $POD_NAME $keep $(repository_digest)" \
  <<<"COPY (SELECT WHERE false) TO PROGRAM :'program'" || fail "the primary did not start the backup"

shown=0 text='' pause=0.2
ended=$'(.*)\nexit ([0-9]+)\n$'
until [[ $text =~ $ended ]]; do
  await 120 read_log || fail "the primary stopped answering during the backup"
  [[ $part != - ]] || fail "the primary changed or restarted during the backup"
  base64 --decode <<<"$part" | tee "$run_dir/part.$$" >&2
  shown=$((shown + $(stat --format=%s "$run_dir/part.$$")))
  # The dot keeps the last newline, which shows that the line is whole.
  text=$(printf '%s' "$text" | cat - "$run_dir/part.$$" | tail -c 4000 | tr -cd '[:print:]\n' && echo .)
  text=${text%.}
  ((SECONDS < 20)) || pause=3
  [[ -n $part ]] || sleep "$pause"
done
((BASH_REMATCH[2] == 0)) || fail "${BASH_REMATCH[1]##*podwright: }"
