#!/usr/bin/env bash
# Archives WAL to two repositories, so that an outage of one stops neither the other nor the database.
#
# "push PATH" succeeds once either has the file. What the other has missed is written down first, and that one is then left
# alone. The watcher runs "catch-up LOCATION", which copies from the one to the other. "store LOCATION PATH" is for this script.
source "${0%/*}/lib.sh"
source "$files/repository.sh"
source "$files/push.sh"

# missed LOCATION prints a directory with an empty file for each that the repository lacks. Only the primary's counts.
missed() { echo "$data_dir.missed$(suffix_of "$1")"; }
# While this file exists, no push waits for the repository.
down() { echo "$run_dir/down$(suffix_of "$1")"; }

# store_in SECONDS PATH LOCATIONS... tries them at once, and lists in $stored those that took the file in time.
store_in() {
  local location
  declare -gA workers=()
  for location in "${@:3}"; do
    # No copy may outlast the push, since PostgreSQL then reuses the file.
    timeout --kill-after=5 "$1" "$0" store "$location" "$2" &
    workers[$location]=$!
  done
  for location in "${!workers[@]}"; do
    if wait "${workers[$location]}"; then stored+=" $location"; fi
  done
}

push_to_either() {
  local location tried=() stored=''
  trap 'kill "${workers[@]}" 2>/dev/null; exit 1' TERM INT
  for location in "${repositories[@]}"; do [[ -e $(down "$location") ]] || tried+=("$location"); done
  store_in 30 "$1" "${tried[@]}"
  if [[ -z $stored ]]; then
    tried=("${repositories[@]}")
    store_in 120 "$1" "${tried[@]}"
  fi
  [[ -n $stored ]] || exit 1
  for location in "${repositories[@]}"; do
    if [[ $stored == *$location* ]]; then
      rm -f "$(down "$location")"
    else
      mkdir -p "$(missed "$location")"
      touch "$(missed "$location")/${1##*/}"
      sync "$(missed "$location")" "${data_dir%/*}"
      # One that was passed over may have come back meanwhile. A primary that pushes without a pause would never use it again.
      [[ ${tried[*]} != *$location* ]] || touch "$(down "$location")"
    fi
  done
}

# store_histories comes before any other write, since a history file shows whether its timeline's number is free in this archive.
store_histories() {
  local file
  for file in "$(missed "${at[NAME]}")"/*.history; do
    [[ ! -e $data_dir/pg_wal/${file##*/} ]] || archive_file "$data_dir/pg_wal/${file##*/}" || return 1
    rm -f "$file"
  done
}

store() { store_histories && archive_file "$1"; }

reconnect() {
  local error
  error=$(renew_lease) || { printf '%s' "$error" >"$run_dir/archive-fault$of" && return 1; }
  store_histories
}

list_own_wal() { owns_archive && ask_archive wal-names; }

# copy_from SOURCE TARGET gives the target what it lacks. It fails only if the target does, since the source may be gone for good.
copy_from() {
  local offered lacking name spool=$run_dir/copied.$2
  offered=$(visit "$1" list_own_wal) || return 0
  lacking=$(visit "$2" ask_archive lacks <<<"$offered") || return 1
  for name in $lacking; do
    rm -rf "$spool" && mkdir "$spool"
    visit "$1" get_wal "$name" "$spool/$name" || break
    visit "$2" store_copy "$spool/$name" || return 1
  done
  rm -rf "$spool"
}

store_copy() { claim_archive >&2 && push_wal "$1"; }

# settle NAMES... forgets those missed files. If WAL is still lacking, the gap takes their place until there is a new backup.
settle() {
  local lacking extent
  lacking=$(printf '%s\n' "$@" | ask_archive lacks) && extent=$(ask_archive extent) || return 1
  if [[ -n $lacking || $extent == *broken ]]; then
    echo "the archive lacks WAL from an outage, which the other repository could not supply" >"$gap"
  fi
  (cd "$(missed "${at[NAME]}")" && printf '%s\n' "$@" | xargs rm -f --)
  rm -f "$run_dir/archive-fault$of"
}

catch_up() {
  local names other=SECOND
  [[ $1 == REPOSITORY ]] || other=REPOSITORY
  visit "$1" reconnect || give_up "the repository is still out of reach"
  rm -f "$(down "$1")"
  mapfile -t names < <(ls "$(missed "$1")" 2>/dev/null)
  if ((${#names[@]} > 0)); then
    { copy_from "$other" "$1" && visit "$1" settle "${names[@]}"; } || give_up "the repository cannot catch up: $(last_error)"
  fi
  visit "$1" cover_gap
}

trap forget_complaints EXIT
case $1 in
push) push_to_either "$2" ;;
store) visit "$2" store "$3" ;;
catch-up) catch_up "$2" ;;
esac
