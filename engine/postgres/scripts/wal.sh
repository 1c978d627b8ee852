#!/usr/bin/env bash
# PostgreSQL runs this to move WAL: "push PATH" and "get NAME PATH" in a member, and
# "recover NAME PATH" in a restore or clone Job.

# The synchronous standby has every commit and every timeline, so its promotion need not wait for the store.
# PostgreSQL asks five times or so on the way, which is why this comes before anything is loaded. takeover.py writes the file.
if [[ $1 == get && $3 == *RECOVERY* ]] && read -r as_of 2>/dev/null <"${PGPASSFILE%/*}/is-standby"; then
  (($(printf '%(%s)T' -1) - as_of > 60)) || exit 1
fi

source "${0%/*}/lib.sh"

# has_repository ACTION: the settings can reach a member before the restart that gives it the repository, and before its scripts.
has_repository() {
  if [[ -z ${PODWRIGHT_STANDBY:-} ]]; then
    [[ -n ${PODWRIGHT_REPOSITORY_TYPE:-} ]]
  else
    # A standby reads only the archive that it follows, and writes to none.
    [[ -n ${PODWRIGHT_SOURCE_TYPE:-} && $1 != push ]]
  fi
}

[[ $1 == recover ]] || has_repository "$1" || exit 1
source "$files/repository.sh"
source "$files/push.sh"

trap forget_complaints EXIT

spool=$run_dir/fetched

# A member can always ask its primary, so the store must never hold it up: a promotion waits for this
# command. The fetch goes on in the background, and PostgreSQL finds the file when it next asks.
get() {
  local seconds=3 lock
  mkdir -p "$spool"
  # PostgreSQL falls back on an earlier timeline's copy of a segment, which goes another way after the fork.
  for lock in "$spool"/????????"${1:8}".lock; do
    if [[ $1 != *.history && $lock > $spool/$1.lock && -e $lock ]]; then flock --nonblock "$lock" true || exit 1; fi
  done
  if [[ ! -e $spool/$1 ]]; then
    if flock --nonblock "$spool/busy" true; then
      rm -f "$spool"/*.lock
      find "$spool" -name '[0-9A-F]*' -mmin +10 -delete
    else
      # An earlier fetch is overdue.
      seconds=0
    fi
    # Any other caller, such as pg_rewind, asks only once.
    [[ $2 == *RECOVERYXLOG || $2 == *RECOVERYHISTORY ]] || seconds=60
    exec 7>"$spool/busy" 8>"$spool/$1.lock"
    flock --shared 7
    if flock --nonblock 8; then setsid timeout --kill-after=5 120 "$0" fetch "$1" </dev/null >/dev/null & fi
    exec 7>&- 8>&-
    flock --wait "$seconds" "$spool/$1.lock" true || true
  fi
  mv "$spool/$1" "$2" 2>/dev/null || exit 1
}

fetch() {
  if [[ -n ${PODWRIGHT_STANDBY:-} ]]; then use_source; else use_location REPOSITORY; fi
  # Another copy's history file would lead this replica away from its own primary.
  [[ $1 != *.history ]] || rm -f "$run_dir/archive-owned"
  [[ -n ${PODWRIGHT_STANDBY:-} ]] || owns_archive || return
  get_wal "$1" "$spool/$1.part" && mv "$spool/$1.part" "$spool/$1"
}

# PostgreSQL takes any status up to 125 for the end of the archive, and would promote too early.
recover() {
  local attempt status
  if [[ $1 == *.history ]] && ((16#${1%.*} > PODWRIGHT_RECOVERY_TIMELINE && 16#${1%.*} <= PODWRIGHT_TAKEN_TIMELINES)); then
    # It is only looking for a free number.
    : >"$2"
    return
  fi
  echo "$1" >>"$run_dir/requested"
  use_location "$PODWRIGHT_RECOVER_FROM"
  for attempt in 1 2 3 4; do
    status=0
    get_wal "$1" "$2" || status=$?
    ((status > 1)) || exit "$status"
    sleep "$attempt"
  done
  exit 126
}

case $1 in
push) push "$2" ;;
get) get "$2" "$3" ;;
fetch) fetch "$2" ;;
recover) recover "$2" "$3" ;;
esac
