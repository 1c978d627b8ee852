#!/usr/bin/env bash
# Empties a stopped member's volumes. Patroni then copies the primary's data.
source "${0%/*}/lib.sh"
source "$files/recovery.sh"

trap 'exit 143' TERM INT
PODWRIGHT_REPLACE=true begin_filling
rm -rf "$data_dir" "$replaced"
rm "$unfinished"
sync -f "${data_dir%/*}" ${wal_dir:+"${wal_dir%/*}"}
log "discarded the data of $PODWRIGHT_MEMBER"
