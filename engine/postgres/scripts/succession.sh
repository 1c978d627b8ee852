# shellcheck shell=bash disable=SC2154
# How a Job makes sure that an archive's last writer is gone. It needs repository.sh, and owner.sh has the writer's half.
#
# Silence does not prove that a cluster is dead: it may be cut off, or hibernate. It proves that no lease is in force. A new
# generation in the owner record then keeps that cluster from getting another.

# read_archive QUESTION is for visit.
read_archive() { ask_archive "$@" || fail "the repository cannot be read: $(last_error)"; }

# traces LOCATIONS... prints what changes with each heartbeat, WAL file and backup.
traces() { for location; do visit "$location" read_archive trace || exit; done; }

still_writes() {
  refuse "another copy of $POD_NAMESPACE/$PODWRIGHT_CLUSTER still writes to archive $PODWRIGHT_REPOSITORY_ARCHIVE:" \
    "stop that one for good, or give this one another spec.backup.archive and name the first in spec.bootstrap"
}

# require_silence LOCATIONS... refuses if anything has been written since await_silence began.
require_silence() {
  local now
  now=$(traces "$@") || exit
  [[ $now == "$silent_traces" ]] || still_writes
}

# await_silence LOCATIONS... goes by this Job's own clock, so that it trusts neither the writer's nor the store's.
await_silence() {
  # Two leases, which is three heartbeats.
  local patience=$((2 * lease_seconds)) deadline
  silent_traces=$(traces "$@") || exit
  # A release without heartbeats shows only in its WAL, which it archives within five minutes.
  [[ $silent_traces == *heartbeat* ]] || patience=360
  patience=${PODWRIGHT_SILENCE:-$patience}
  log "waiting $patience seconds, to see that nobody writes to archive $PODWRIGHT_REPOSITORY_ARCHIVE"
  deadline=$((SECONDS + patience))
  while ((SECONDS < deadline)); do
    sleep "$((deadline - SECONDS < 15 ? deadline - SECONDS : 15))"
    require_silence "$@"
  done
}

# generation_of RECORD
generation_of() { [[ $1 != *', resumed '* ]] || echo ", resumed ${1##*, resumed }"; }
