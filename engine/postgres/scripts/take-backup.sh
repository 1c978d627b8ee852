#!/usr/bin/env bash
# The server runs this for backup.sh, with an ID, the number of backups to keep, and the digest of
# the repository that is meant. BACKUP_KIND, BACKUP_TO and KEEP_DAYS are variables, so that a Job and a member
# whose scripts differ in version understand each other. It returns at once, and ends its log with the line "exit STATUS".
source "${0%/*}/lib.sh"
source "$files/repository.sh"

if [[ $# -eq 3 ]]; then
  mkdir -p "$run_dir/backups"
  find "$run_dir/backups" -type f -mtime +7 -delete
  log "backing up $POD_NAME" 2>"$run_dir/backups/$1"
  # In a session of its own, the end of the server's process does not take it along.
  setsid "$0" "$@" detached </dev/null >>"$run_dir/backups/$1" 2>&1 &
  exit
fi

# No Job fails for the second repository. Its gap has the primary say so, and try again.
not_taken() {
  [[ ${at[NAME]} != SECOND || -e $gap ]] || echo "a backup has failed, and is tried again: $1" >"$gap"
  give_up "$1"
}

trap 'echo "exit $?"; forget_complaints' EXIT
[[ $3 == "$(repository_digest "${BACKUP_TO:-}")" ]] || give_up "$POD_NAME has not been restarted with this repository yet"
use_location "${BACKUP_TO:-REPOSITORY}"
exec 9>"$run_dir/backup$of.lock"
flock --nonblock 9 || { log "waiting for another backup to end" && flock 9; }
without_timeouts
error=$(renew_lease) || not_taken "$error"
known_gap=$(cat "$gap" 2>/dev/null) || true
take_backup "${BACKUP_KIND:-full}" || not_taken "the backup failed: $(last_error)"
[[ ! -e $gap || $(<"$gap") != "$known_gap" ]] || rm -f "$gap"
# Only a backup that succeeded makes an older one dispensable.
keep=$2
# A backup can take hours, and the archive may be another copy's by now.
error=$(claim_archive) || give_up "$error"
((${KEEP_DAYS:-0} == 0)) || keep=$(ask_archive to-keep "$2" "$KEEP_DAYS") || give_up "the backups cannot be listed: $(last_error)"
((keep == 0)) || expire "$keep" || give_up "the backup is complete, but older ones cannot be deleted: $(last_error)"
log "the backup is complete"
