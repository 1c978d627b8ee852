#!/usr/bin/env bash
# Finds out whether a restore can succeed, while the cluster still runs.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=archive.sh
source "$files/archive.sh"

choose_backup
verify "$backup"
log "${backup##*/} can be restored"
