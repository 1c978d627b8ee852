#!/usr/bin/env bash
# Fills a stopped member from a source, and finishes the recovery, since Patroni would drop the target.
# The arguments are the user's options for the tool.
[[ -z ${PODWRIGHT_RESUME:-} ]] || exec "${0%/*}/resume.sh" "$@"
source "${0%/*}/lib.sh"
source "$files/repository.sh"
source "$files/recovery.sh"
source "$files/succession.sh"

# has_own_version succeeds if the member holds a whole database that this image can read.
has_own_version() { has_data && [[ ! -e $unfinished && $(<"$data_dir/PG_VERSION") == "$(postgres --version | major)" ]]; }

continues_own_archive() { [[ ${PODWRIGHT_REPLACE:-} == true || -n ${PODWRIGHT_OWN_ARCHIVE:-} ]]; }

# survey_own_archives sets $taken_timelines to the last timeline that the cluster's own archives have seen, and fills $owners.
# Data from elsewhere, or from before an upgrade, goes on in them, and must not write a name that they hold already.
survey_own_archives() {
  local location last owner
  taken_timelines=1
  if has_own_version; then taken_timelines=$(control "Latest checkpoint's TimeLineID"); fi
  for location in "${repositories[@]}"; do
    { last=$(visit "$location" ask_archive last-timeline) && owner=$(visit "$location" ask_archive owner); } || continue
    taken_timelines=$((last > taken_timelines ? last : taken_timelines)) owners[$location]=$owner
  done
  ((${#owners[@]} > 0)) || fail "the cluster's own repository cannot be read: $(last_error)"
}

goes_to_the_end() { [[ ${#target[@]} == 2 && ${PODWRIGHT_TARGET_TIMELINE:-latest} == latest ]]; }

# require_furthest keeps a restore to the end of one repository from giving up what only the other took during an outage.
require_furthest() {
  local -A fields=([REPOSITORY]=repository [SECOND]=secondRepository)
  local location own other
  own=$(use_source && ask_archive extent) || fail "the repository cannot be read: $(last_error)"
  for location in "${!owners[@]}"; do
    [[ ${owners[$location]} == "$owner_prefix"* ]] || continue
    other=$(visit "$location" ask_archive extent) || continue
    [[ $other != *-whole || ! ${other%-*} > ${own%-*} ]] ||
      refuse "spec.backup.${fields[$location]} has WAL up to ${other%-*}, and this repository ends at ${own%-*}: restore from that one, or give a target"
  done
}

records_of_data() {
  has_data || return 0
  identity
  cat "$predecessor" 2>/dev/null || true
}

# settle_generation sets $own_generation for a restore in place. The restored data keeps that of the data which it replaces, since
# the backup's may be of a copy that has been shut out. A volume that is not the owner's has to succeed it, as in a resume.
settle_generation() {
  local location others=()
  mkdir -p "${data_dir%/*}"
  [[ -e $unfinished ]] || records_of_data >"$replaced"
  touch "$replaced"
  own_generation=$(generation_of "$(head -n1 "$replaced")")
  for location in "${!owners[@]}"; do
    if [[ ${owners[$location]} == "$owner_prefix"* ]] && ! grep -qFx -- "${owners[$location]}" "$replaced"; then others+=("$location"); fi
  done
  ((${#others[@]} > 0)) || return 0
  await_silence "${others[@]}"
  own_generation=$(new_generation)
}

# Only the new timeline is news to the archive. An old segment's name may stand there for other content.
archive_only_new_timeline() {
  local file current
  current=$(printf '%08X' "$(control "Latest checkpoint's TimeLineID")")
  for file in "$data_dir"/pg_wal/[0-9A-F]*; do
    file=${file##*/}
    [[ $file != "$current"* ]] || continue
    rm -f "$data_dir/pg_wal/archive_status/$file.ready"
    touch "$data_dir/pg_wal/archive_status/$file.done"
  done
}

# last_commit says how recent the data is, which the end of an archive that lags does not.
last_commit() {
  local moment
  moment=$(sed -n 's/.*last completed transaction was at log time //p' "$run_dir/server.log" | tail -n1)
  if [[ -n $moment ]]; then date --utc --date="$moment" '+the transaction that ended at %FT%TZ'; else ask_archive end-of "$backup"; fi
}

target=(recovery_target_action=promote "recovery_target_inclusive=$([[ -n ${PODWRIGHT_TARGET_EXCLUSIVE:-} ]] && echo off || echo on)")
[[ -z ${PODWRIGHT_TARGET_TIME:-} ]] || target+=("recovery_target_time=$PODWRIGHT_TARGET_TIME")
[[ -z ${PODWRIGHT_TARGET_LSN:-} ]] || target+=("recovery_target_lsn=$PODWRIGHT_TARGET_LSN")
[[ -z ${PODWRIGHT_TARGET_TRANSACTION:-} ]] || target+=("recovery_target_xid=$PODWRIGHT_TARGET_TRANSACTION")
[[ -z ${PODWRIGHT_TARGET_NAME:-} ]] || target+=("recovery_target_name=$PODWRIGHT_TARGET_NAME")
[[ -z ${PODWRIGHT_TARGET_IMMEDIATE:-} ]] || target+=(recovery_target=immediate)

set_up_user
declare -A owners=()
own_generation=
if ! continues_own_archive; then
  refuse_used_archive
  own_generation=$(new_generation)
elif [[ -n ${PODWRIGHT_REPOSITORY_TYPE:-} ]]; then
  survey_own_archives
  if [[ ${PODWRIGHT_REPLACE:-} == true ]]; then settle_generation; fi
  if [[ -n ${PODWRIGHT_OWN_ARCHIVE:-} && ${#owners[@]} == 2 ]] && goes_to_the_end; then require_furthest; fi
fi
use_source
# The check saw the archive complete, but writes went on until the members stopped.
stopped=
if [[ -n ${PODWRIGHT_OWN_ARCHIVE:-} && -z ${PODWRIGHT_SKIP_CHECK:-} ]] && has_own_version; then
  stopped=$(control "Latest checkpoint's REDO WAL file")
fi
choose_backup target '' "$stopped"

begin_filling
fill "$backup" "$follow" "$@"
[[ -n ${PODWRIGHT_OWN_ARCHIVE:-} ]] || forget_foreign_settings
printf '%s' "$own_generation" >"$generation"
# A repository that did not answer belongs to the data that is replaced.
{ printf '%s\n' "${owners[@]}" && head -n1 "$replaced" 2>/dev/null || true; } >"$predecessor"

# With no archive_command, the new timeline waits in pg_wal for the member to archive it. A restore
# that is abandoned thus leaves no trace in the repository.
recover_from SOURCE archive_mode=on "${target[@]}"
await_server is_promoted
# PostgreSQL itself fails if it misses a target.
((${#target[@]} > 2)) || prove_replayed_all
fit_to_image
agent roles.py || fail "the restored database did not take the cluster's roles"
stop_server
archive_only_new_timeline
control "Latest checkpoint's TimeLineID" >"$restored_timeline"
finish_filling
rm -f "$replaced"
report "the data goes up to $(last_commit): backup $backup was replayed to $(replay_end)"
