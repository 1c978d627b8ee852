#!/usr/bin/env bash
# Streams a snapshot from the primary into the cluster's archive.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=archive.sh
source "$files/archive.sh"

primary_answers() { ask_history "$PODWRIGHT_PRIMARY_HOST" && [[ $peer_role == primary ]]; }

# store_text NAME TEXT
store_text() {
  echo "$2" >"$staging/$POD_NAME.text.partial"
  store "$staging/$POD_NAME.text.partial" "$archive/$1"
}

await 120 primary_answers || fail "no primary answers at $PODWRIGHT_PRIMARY_HOST"
use_location REPOSITORY
archive=${at[ARCHIVE]}
prepare "$archive"
read_origin "$archive"
if ((${#backups[@]} == 0)) || [[ -z $archived_origin ]]; then
  store_text origin "$peer_origin"
elif [[ $archived_origin != "$peer_origin" ]]; then
  # A cluster made again without its PVCs would push the real backups out with empty ones.
  refuse "the archive $archive holds backups of other data: restore from it, or set another spec.backup.archive"
fi

partial=$staging/$POD_NAME.partial
trap 'rm -f "$partial"' EXIT
id=$(date -u +%Y%m%dT%H%M%SZ)
REDISCLI_AUTH=$REPLICATION_PASSWORD "${client[@]}" --user "$group" -h "$PODWRIGHT_PRIMARY_HOST" -p "$port" --rdb "$partial" ||
  fail "the snapshot could not be copied"
"$flavour-check-rdb" "$partial" >/dev/null || fail "the snapshot is not readable"
list "$archive"
if ! is_listed "$id.rdb"; then
  store_text "$id.sha256" "$(sha256sum <"$partial")"
  store "$partial" "$archive/$id.rdb"
fi

list_backups "$archive"
for ((i = 0; i < ${#backups[@]} - ${PODWRIGHT_KEEP:-${#backups[@]}}; i++)); do
  remove "$archive/${backups[i]}.rdb"
  remove "$archive/${backups[i]}.sha256"
done
log "backup $id is complete"
