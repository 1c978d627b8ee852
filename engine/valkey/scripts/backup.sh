#!/usr/bin/env bash
# Streams a snapshot from the primary into the cluster's archive.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=archive.sh
source "$files/archive.sh"

primary_answers() { ask_history "$PODWRIGHT_PRIMARY_HOST" && [[ $peer_role == primary ]]; }

await 120 primary_answers || fail "no primary answers at $PODWRIGHT_PRIMARY_HOST"
mkdir -p "$own_archive"
cd "$own_archive"
list_backups .
if ((${#backups[@]} == 0)) || [[ ! -s origin ]]; then
  echo "$peer_origin" >origin
elif [[ $(<origin) != "$peer_origin" ]]; then
  # A cluster made again without its claims would push the real backups out with empty ones.
  refuse "the archive ${own_archive##*/} holds backups of other data: restore from it, or set another spec.backup.archive"
fi

find . -maxdepth 1 -name '*.partial' -mtime +0 -delete
partial=$POD_NAME.partial
trap 'rm -f "$partial"' EXIT
id=$(date -u +%Y%m%dT%H%M%SZ)
REDISCLI_AUTH=$REPLICATION_PASSWORD "${client[@]}" --user "$group" -h "$PODWRIGHT_PRIMARY_HOST" -p "$port" --rdb "$partial" ||
  fail "the snapshot could not be copied"
"$flavour-check-rdb" "$partial" >/dev/null || fail "the snapshot is not readable"
if [[ ! -e $id.rdb ]]; then
  sha256sum <"$partial" >"$id.sha256"
  sync "$partial" "$id.sha256" origin
  mv "$partial" "$id.rdb"
  sync .
fi

list_backups .
for ((i = 0; i < ${#backups[@]} - ${PODWRIGHT_KEEP:-${#backups[@]}}; i++)); do
  rm -f "${backups[i]}.rdb" "${backups[i]}.sha256"
done
log "backup $id is complete"
