# shellcheck shell=bash disable=SC2034,SC2154
# Turns a target into a backup and a timeline. It needs repository.sh, with a location in use.
#
# The tools' own choice goes by time alone, so after an earlier restore they may pick a backup from
# the branch of history that it cut off.

# lsn POSITION prints a position as a number.
lsn() { echo $((16#${1%/*} << 32 | 16#${1#*/})); }

history_of() { read_history "$(printf '%08X.history' "$1")"; }

# newest_timeline FROM sets $timeline to the last of the timelines that follow on one.
newest_timeline() {
  local status=0
  timeline=$1
  while history_of $((timeline + 1)) >/dev/null || { status=$? && false; }; do timeline=$((timeline + 1)); done
  ((status == 1)) || fail "the repository cannot be read: $(last_words)"
}

# read_ancestors fills $forks with the position at which $timeline's history leaves each earlier one.
read_ancestors() {
  local history parent position status=0
  ((timeline > 1)) || return 0
  history=$(history_of "$timeline") || status=$?
  ((status < 2)) || fail "the repository cannot be read: $(last_words)"
  while read -r parent position _; do
    if [[ $parent =~ ^[0-9]+$ ]]; then forks[parent]=$(lsn "$position"); fi
  done <<<"$history"
}

# precedes END-LSN END-EPOCH succeeds if a backup ended before the target. Its time is rounded down.
precedes() {
  [[ -z ${PODWRIGHT_TARGET_TIME:-} ]] || (($2 < target_epoch)) || return
  [[ -z ${PODWRIGHT_TARGET_LSN:-} ]] || (($(lsn "$1") <= $(lsn "$PODWRIGHT_TARGET_LSN")))
}

# choose_backup sets $backup and $timeline, or refuses.
choose_backup() {
  local list named=${PODWRIGHT_BACKUP_ID:-} wanted=${PODWRIGHT_TARGET_TIMELINE:-latest} id line position ended system chosen_system
  local forks=() target_epoch candidates own_line
  [[ -z ${PODWRIGHT_TARGET_TIME:-} ]] || target_epoch=$(date --date="$PODWRIGHT_TARGET_TIME" +%s)
  list=$(list_backups) || fail "the backups cannot be listed: $(last_words)"
  [[ -n $list ]] || refuse "there is no backup in archive ${at[ARCHIVE]} at ${at[BUCKET]}${at[PATH]}"

  candidates=$(while read -r id line position ended system; do
    if [[ $id == "${named:-$id}" ]] && precedes "$position" "$ended"; then echo "$id $line $position $system"; fi
  done <<<"$list")
  if [[ -z $candidates ]]; then
    [[ -z $named || $'\n'$list == *$'\n'"$named "* ]] || refuse "there is no backup $named in archive ${at[ARCHIVE]}"
    read -r id _ position ended _ < <(grep -F -- "$named" <<<"$list")
    refuse "no backup ended before the target: the earliest that fits, $id, ended at $(date --utc --date="@$ended" +%FT%TZ) and $position"
  fi
  read -r backup own_line _ chosen_system <<<"${candidates##*$'\n'}"
  if [[ $wanted == current || -n $named && -n ${PODWRIGHT_TARGET_IMMEDIATE:-} ]]; then
    timeline=$own_line
    return
  elif [[ $wanted == latest ]]; then
    while read -r _ line _ _ system; do [[ $system != "$chosen_system" ]] || timeline=$line; done <<<"$list"
    newest_timeline "$timeline"
  else
    timeline=$wanted
  fi

  read_ancestors
  backup=
  while read -r id line position system; do
    if [[ $system == "$chosen_system" ]] && ((line == timeline || $(lsn "$position") <= ${forks[line]:--1})); then backup=$id; fi
  done <<<"$candidates"
  [[ -n $backup ]] || refuse "no backup before the target leads to timeline $timeline: set target.timeline to current, or to another number"
}
