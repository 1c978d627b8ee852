#!/usr/bin/env bash
# Answers the watcher, or says why the repository cannot be read. For "ends" it prints when each of the
# cluster's backups ended, oldest first, and for "since" from when the archive has no gap. For "source-end"
# it prints the position at which the archive that a standby follows ends.
source "${0%/*}/lib.sh"
source "$files/repository.sh"

unreadable() { give_up "the repository cannot be read: $(last_error)"; }

trap forget_complaints EXIT
if [[ $1 == source-end ]]; then
  use_source
  ask_archive end || unreadable
  exit
fi
use_location REPOSITORY
status=0
owns_archive || status=$?
((status < 2)) || unreadable
# The archive is empty, or another database's. In the second case the next push says so.
((status == 0)) || exit 0
ask_archive "$1" || unreadable
