#!/usr/bin/env bash
# PostgreSQL runs this to move WAL: "push PATH" and "get NAME PATH" in a member, and
# "recover NAME PATH" in a restore or clone Job.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=repository.sh
source "$files/repository.sh"

trap forget_complaints EXIT

push() {
  local fault
  use_location REPOSITORY
  if fault=$(claim_archive); then
    if push_wal "$1"; then return; fi
    fault=$(last_words)
  fi
  # The check and backup tasks quote this.
  printf '%s' "$fault" >"$run_dir/archive-fault"
  log "$fault"
  exit 1
}

# A member can always ask its primary, so no fault here may stop it.
get() {
  use_location REPOSITORY
  owns_archive && get_wal "$1" "$2" || exit 1
}

# PostgreSQL takes any status up to 125 for the end of the archive, and would promote too early.
recover() {
  local attempt status
  if [[ $1 == *.history ]] && ((16#${1%.*} > PODWRIGHT_RECOVERY_TIMELINE && 16#${1%.*} <= PODWRIGHT_TAKEN_TIMELINES)); then
    # It is only looking for a free number.
    : >"$2"
    return
  fi
  use_location "$PODWRIGHT_RECOVER_FROM"
  for attempt in 1 2 3 4; do
    status=0
    get_wal "$1" "$2" || status=$?
    ((status > 1)) || exit "$status"
    sleep "$attempt"
  done
  exit 126
}

# The settings can reach a member before the restart that gives it the repository.
[[ $1 == recover || -n ${PODWRIGHT_REPOSITORY_TYPE:-} ]] || exit 1
case $1 in
push) push "$2" ;;
get) get "$2" "$3" ;;
recover) recover "$2" "$3" ;;
esac
