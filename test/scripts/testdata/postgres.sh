#!/usr/bin/env bash
# Takes the backup and restore scripts through every kind of target, and the rules of who may write where.
# shellcheck source=members.sh
source "$1/members.sh"

two_backups() {
  say "a backup, and a second one after the target"
  create shop-0
  early=$(now)
  insert shop-0 1 && back_up shop-0 && insert shop-0 2
  noon=$(now)
  position=$(ask shop-0 'SELECT pg_current_wal_insert_lsn()')
  transaction=$(ask shop-0 'INSERT INTO t VALUES (3) RETURNING pg_current_xact_id()')
  insert shop-0 4 && ask shop-0 "SELECT pg_create_restore_point('it''s \$HOME')" >/dev/null
  back_up shop-0 && insert shop-0 5
  first=$(on shop-0 "$files/list-backups.sh" 2>/dev/null | sed -n '1s/ .*//p')
}

the_check() {
  say "the check refuses what cannot work, and passes a target after the last commit"
  refused 64 'no backup ended before' on shop-0 env "${own[@]}" "PODWRIGHT_TARGET_TIME=$early" "$files/check.sh"
  refused 64 'in the future' on shop-0 env "${own[@]}" 'PODWRIGHT_TARGET_TIME=2999-01-01 00:00:00+00' "$files/check.sh"
  refused 64 'no backup nothing' on shop-0 env "${own[@]}" PODWRIGHT_BACKUP_ID=nothing "$files/check.sh"
  late=$(now)
  must on shop-0 env "${own[@]}" "PODWRIGHT_TARGET_TIME=$late" "$files/check.sh"
  finds '1 2 3 4 5' "PODWRIGHT_TARGET_TIME=$late"
}

every_target() {
  say "every other kind of target"
  finds '1 2' "PODWRIGHT_TARGET_LSN=$position" PODWRIGHT_TARGET_EXCLUSIVE=true
  finds '1 2 3' "PODWRIGHT_TARGET_TRANSACTION=$transaction" "PODWRIGHT_BACKUP_ID=$first"
  finds '1 2' "PODWRIGHT_TARGET_TRANSACTION=$transaction" "PODWRIGHT_BACKUP_ID=$first" PODWRIGHT_TARGET_EXCLUSIVE=true
  finds '1 2 3 4' "PODWRIGHT_TARGET_NAME=it's \$HOME" "PODWRIGHT_BACKUP_ID=$first"
  finds '1' PODWRIGHT_TARGET_IMMEDIATE=true "PODWRIGHT_BACKUP_ID=$first"
  refused 64 'before configured recovery target' on probe-0 env PODWRIGHT_SOURCE_ARCHIVE=shop PODWRIGHT_TARGET_NAME=never "PODWRIGHT_BACKUP_ID=$first" "$files/restore.sh"
}

branched_history() {
  say "a restore to latest follows the restored history, not the later backup that was cut off"
  restores '1 2' "PODWRIGHT_TARGET_TIME=$noon"
  insert shop-0 6
  restores '1 2 6'
  finds '1 2 3 4 5' "PODWRIGHT_TARGET_TIME=$late" PODWRIGHT_TARGET_TIMELINE=1
}

new_members() {
  say "a clone and a snapshot follow the primary"
  insert shop-0 7
  must on shop-1 "$files/clone.sh"
  mkdir "$work/shop-2"
  ask shop-0 CHECKPOINT && insert shop-0 8
  cp -a "$work/shop-0/volume" "$work/shop-0/wal" "$work/shop-2/"
  ln -sfn "$work/shop-2/wal/wal" "$work/shop-2/volume/data/pg_wal"
  insert shop-0 9
  for member in shop-1 shop-2; do
    start $member "-c primary_conninfo='host=$work/shop-0/run user=postgres'"
    await $member 'SELECT max(n), pg_is_in_recovery() FROM t' '9|t'
    stop $member
  done
}

refused_replacement() {
  say "only a restore in place, or a discard, replaces a database"
  archive=unused refused 64 'refusing to replace' on shop-1 env PODWRIGHT_SOURCE_ARCHIVE=shop "$files/restore.sh"
  refused 64 'refusing to replace' on shop-1 "$files/clone.sh"
  touch "$work/shop-1/volume/data.reached"
  must on shop-1 "$files/discard.sh"
  expect "$(find "$work/shop-1/volume" "$work/shop-1/wal" -mindepth 1)" ''
}

foreign_archive() {
  say "neither a restored copy nor a new database of the same name writes to the archive"
  must on copy-0 env PODWRIGHT_SOURCE_ARCHIVE=shop "$files/restore.sh"
  archive=shop start copy-0
  archive=shop refused 1 "another database's archive" on copy-0 "$files/backup.sh"
  stop copy-0
  create shop-3
  refused 1 "another database's archive" on shop-3 "$files/backup.sh"
  stop shop-3
}

foreign_database() {
  say "another database restored in place goes on in the same archive"
  create other-0
  insert other-0 100 && back_up other-0 && stop other-0
  stop shop-0
  must on shop-0 env PODWRIGHT_REPLACE=true PODWRIGHT_SOURCE_ARCHIVE=other "$files/restore.sh"
  start shop-0
  expect "$(ask shop-0 'SELECT timeline_id FROM pg_control_checkpoint()')" 4
  back_up shop-0 && insert shop-0 101
  restores '100 101'
}

retention() {
  say "two backups at once, and retention"
  job=second on shop-0 env PODWRIGHT_KEEP=2 "$files/backup.sh" &>"$work/second" &
  back_up shop-0 PODWRIGHT_KEEP=2
  wait $! || die "the second backup: $(<"$work/second")"
  expect "$(backup_count shop-0)" 2
}

two_backups
the_check
every_target
branched_history
new_members
refused_replacement
foreign_archive
foreign_database
retention
insert shop-0 102
restores '100 101 102'
say passed
