#!/usr/bin/env bash
# Answers the watcher, or says why the repository cannot be read. For "ends" it prints when each of the
# cluster's backups ended, oldest first, and for "since" from when the archive has no gap. For "source-end"
# it prints the position at which the archive that a standby follows ends. For "extent" it prints what archive.py does,
# whoever owns the archive, and for "beat" it renews the primary's lease. A second argument names the location.
source "${0%/*}/lib.sh"
source "$files/repository.sh"

unreadable() { give_up "the repository cannot be read: $(last_error)"; }

trap forget_complaints EXIT
if [[ $1 == source-end ]]; then
  use_source
  ask_archive end || unreadable
  exit
fi
use_location "${2:-REPOSITORY}"
if [[ $1 == extent ]]; then
  ask_archive extent || unreadable
  exit
fi
status=0
owns_archive || status=$?
((status < 2)) || unreadable
if ((status == 1)); then
  ! error=$(is_anothers) || give_up "$error"
  # The first push makes it this database's.
  exit 0
fi
if [[ $1 == beat ]]; then
  error=$(renew_lease) || give_up "$error"
  exit
fi
# A watcher that started before there were heartbeats asks for none.
error=$(claim_archive) || give_up "$error"
ask_archive "$1" || unreadable
