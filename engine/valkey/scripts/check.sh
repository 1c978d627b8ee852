#!/usr/bin/env bash
# Finds out whether a restore can succeed, while the cluster still runs.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=archive.sh
source "$files/archive.sh"

# The restore reads this too. If that store is down, it must show before any member is stopped.
read_own_origin
choose_backup
verify "$backup"
log "$id.rdb can be restored"
