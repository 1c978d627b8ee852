#!/usr/bin/env bash
# Finds out, while the cluster still runs, whether a restore can succeed.
source "${0%/*}/lib.sh"
source "$files/repository.sh"

# Recovery stops at the first commit after the target, and fails if there is none. So make one.
switch_wal() {
  segment=$(
    primary <<'SQL'
SET synchronous_commit = local;
SET default_transaction_read_only = off;
SELECT pg_current_xact_id() \g /dev/null
SELECT pg_walfile_name(pg_switch_wal() - 1);
SQL
  )
}

is_archived() {
  [[ $(primary --set=mark="pg_wal/archive_status/$segment.ready" <<<"SELECT (pg_stat_file(:'mark', true)).size IS NULL") == t ]]
}

set_up_user
if [[ -n ${PODWRIGHT_TARGET_TIME:-} ]] && (($(date --date="$PODWRIGHT_TARGET_TIME" +%s) > EPOCHSECONDS)); then
  refuse "the target $PODWRIGHT_TARGET_TIME is in the future"
fi
without_timeouts
use_source
segment=
if [[ -n ${PODWRIGHT_REPOSITORY_TYPE:-} ]]; then
  choose_backup backup
  await 120 switch_wal || fail "the primary cannot be reached: set spec.restore.skipCheck for a cluster that is down"
  await 600 is_archived || refuse "the latest WAL is not archived, and a restore would lose it: $(
    primary --set=error="$run_dir/archive-fault" <<<"SELECT pg_read_file(:'error', 0, 1000, true)"
  )"
fi
choose_backup target "${PODWRIGHT_OWN_ARCHIVE:+$segment}"
log "the restore will start from backup $backup, and follow timeline $timeline"
