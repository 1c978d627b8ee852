#!/usr/bin/env bash
# Lists the cluster's backups, for a person to run in a member.
source "${0%/*}/lib.sh"
source "$files/repository.sh"

trap forget_complaints EXIT
[[ -n ${PODWRIGHT_REPOSITORY_TYPE:-} ]] || give_up "spec.backup is not set"
use_location REPOSITORY
ask_archive describe
