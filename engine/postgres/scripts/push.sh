# shellcheck shell=bash disable=SC2154
# How a primary archives WAL, and keeps its archive whole across a failover. It needs repository.sh.

# close_gap HISTORY-FILE archives what the last primary did not. A promoted replica holds those segments,
# but PostgreSQL archives none that it received. The history file is the first that it does archive.
close_gap() {
  local names name status=0 lacking=() file=${1##*/}
  [[ $file == "$(cd "$data_dir/pg_wal" && printf '%s\n' *.history | tail -n1)" ]] || return 0
  # A backup follows every restore, and its earlier timelines may be another archive's.
  [[ ! -s $restored_timeline ]] || (($(<"$restored_timeline") != 16#${file%.*})) || return 0
  names=$(ask_archive unarchived "$1") || status=$?
  if ((status == 64)); then
    echo "$names" >"$gap"
    return
  elif ((status == 3)); then
    return 1
  elif ((status != 0)); then
    # A listing that fails for good must not stop the archiving for good.
    echo >>"$run_dir/gap-tries$of.$file"
    (($(wc -l <"$run_dir/gap-tries$of.$file") > 5)) || return 1
    echo "the archive could not be checked for a gap before timeline $((16#${file%.*})): $(last_error)" >"$gap"
    return
  fi
  for name in $names; do
    if [[ ! -e $data_dir/pg_wal/$name ]]; then
      lacking+=("$name")
    elif push_wal "$data_dir/pg_wal/$name"; then
      log "archived $name, which the last primary had not"
    else
      return 1
    fi
  done
  if ((${#lacking[@]} == 0)); then
    rm -f "$gap"
  else
    echo "the archive lacks WAL segment ${lacking[0]}, so no backup leads to timeline $((16#${file%.*}))" >"$gap"
  fi
}

# cover_gap starts a backup, and another every ten minutes until one succeeds. It deletes none.
cover_gap() {
  [[ -e $gap && -z $(find "$run_dir/backups/gap$of" -mmin -10 -newer "$gap" 2>/dev/null) ]] || return 0
  flock --nonblock "$run_dir/backup$of.lock" true || return 0
  log "$(<"$gap"): taking a backup"
  BACKUP_KIND=incremental BACKUP_TO=${at[NAME]} "$files/take-backup.sh" "gap$of" 0 "$(repository_digest "${at[NAME]}")"
}

# archive_file PATH is for visit.
archive_file() {
  local error
  # A history file could have the name of another copy's, so it relies on no earlier answer.
  if error=$(if [[ $1 == *.history ]]; then renew_lease; else claim_archive; fi); then
    if { [[ $1 != *.history ]] || close_gap "$1"; } && push_wal "$1"; then
      rm -f "$run_dir/archive-fault$of"
      # A restore can follow the new timeline once its first segment is archived too.
      [[ $1 != *.history ]] || timeout 10 psql --no-psqlrc --dbname=postgres --command='SELECT pg_catalog.pg_switch_wal()' &>/dev/null || true
      cover_gap || true
      return
    fi
    error=$(last_error)
  fi
  # The check and backup tasks quote this.
  printf '%s' "$error" >"$run_dir/archive-fault$of"
  log "$error"
  return 1
}

is_stopping() { ! grep -qsE '^(ready|standby|starting)' "$data_dir/postmaster.pid"; }

# is_overdue succeeds once a stop has waited for 20 seconds, which all segments share. It sets the clock going.
is_overdue() {
  [[ -n $(find "$run_dir/stopping" -mmin -2 2>/dev/null) ]] || echo "$EPOCHSECONDS" >"$run_dir/stopping"
  ((EPOCHSECONDS - $(<"$run_dir/stopping") >= 20))
}

# push PATH gives up on a store that holds a stop or a rewind up. The next primary archives what is left.
push() {
  local worker watch status=0
  # PostgreSQL tries a dozen more times, and a stop that takes a minute fails the liveness probe.
  if ! is_stopping; then rm -f "$run_dir/stopping"; elif is_overdue; then exit 1; fi
  # Each of the two gets a process group, by which it is ended with all that it started.
  set -m
  if ((${#repositories[@]} > 1)); then "$files/two-repositories.sh" push "$1"; else visit REPOSITORY archive_file "$1"; fi &
  worker=$!
  (
    until is_stopping; do
      sleep 1
      kill -0 "$worker" || exit
    done
    until is_overdue; do sleep 1; done
    log "the repository does not answer, so $1 is not archived before the server stops"
    kill -- "-$worker"
  ) &
  watch=$!
  set +m
  wait "$worker" || status=1
  kill -- "-$watch" 2>/dev/null || true
  exit "$status"
}
