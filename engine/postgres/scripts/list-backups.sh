#!/usr/bin/env bash
# Lists the cluster's backups, for a person to run in a member. With the argument "second", it lists those in the second repository.
source "${0%/*}/lib.sh"
source "$files/repository.sh"

trap forget_complaints EXIT
[[ -n ${PODWRIGHT_REPOSITORY_TYPE:-} ]] || give_up "spec.backup is not set"
if [[ ${1:-} == second ]]; then
  [[ -n ${PODWRIGHT_SECOND_TYPE:-} ]] || give_up "spec.backup.secondRepository is not set"
  use_location SECOND
else
  use_location REPOSITORY
fi
ask_archive describe
