#!/usr/bin/env bash
# Two repositories, of which each in turn is out of reach. They are two paths in one store, so that a fault can pick either.
# shellcheck source=members.sh
source "$1/members.sh"

for name in "${!PODWRIGHT_REPOSITORY_@}"; do export "${name/REPOSITORY/SECOND}=${!name}"; done
export PODWRIGHT_SECOND_PATH=/spare
is_barman || export PODWRIGHT_SECOND_ENCRYPTION_KEY=only-the-second
from_second=(PODWRIGHT_SOURCE_PATH=/spare ${PODWRIGHT_SECOND_ENCRYPTION_KEY:+PODWRIGHT_SOURCE_ENCRYPTION_KEY=only-the-second})
# A bootstrap waits for the reader's own repositories, so this reader has none.
finds_in_second() { finds "$1" "${from_second[@]}" PODWRIGHT_REPOSITORY_TYPE= PODWRIGHT_SECOND_TYPE=; }
catch_up() { on "$1" "$files/two-repositories.sh" catch-up "$2"; }
has_missed() { [[ -n $(ls "$work/$1/volume/data.missed${2:-}" 2>/dev/null) ]]; }
second_count() { on "$1" "$files/list-backups.sh" second 2>/dev/null | wc -l; }

say "both get the backup and the WAL"
create shop-0
follow shop-1 shop-0
insert shop-0 1 && back_up shop-0 && insert shop-0 2 && archive_all shop-0
expect "$(backup_count shop-0) $(second_count shop-0)" '1 1'

say "the second hangs, and holds up only one segment"
echo 'hang /spare' >"$STORE_FAULT"
insert shop-0 3 && archive_all shop-0
must test -e "$work/shop-0/run/down.second"
insert shop-0 4 && archive_all shop-0
must has_missed shop-0 .second

say "it catches up across a failover, with no new backup"
echo 'refuse /spare' >"$STORE_FAULT"
lose shop-0 shop-1 && promote shop-1
insert shop-1 5 && archive_all shop-1
refused 1 'out of reach' catch_up shop-1 SECOND
rm "$STORE_FAULT"
must catch_up shop-1 SECOND
! has_missed shop-1 .second || die 'the second is still behind'
finds_in_second '1 2 3 4 5'
expect "$(second_count shop-1)" 1

say "while the first is gone, the second takes WAL and a backup, and the Job is not tried again"
echo 'refuse /test' >"$STORE_FAULT"
insert shop-1 6 && archive_all shop-1
job=alone refused 64 'the backup is complete' on shop-1 "$files/backup.sh"
expect "$(second_count shop-1)" 2
noon=$(now) && insert shop-1 7 && archive_all shop-1

say "the first returns as the second goes, so it has a gap, which no restore passes, until a backup covers it"
echo 'refuse /spare' >"$STORE_FAULT"
insert shop-1 8 && archive_all shop-1
refused 64 'lacks WAL segment' on probe-0 env PODWRIGHT_SECOND_TYPE= PODWRIGHT_SOURCE_ARCHIVE=shop "$files/restore.sh"
expect "$(on shop-1 "$files/survey.sh" since)" ''
must catch_up shop-1 REPOSITORY
eventually grep -qs '^exit 0' "$work/shop-1/run/backups/gap"
must test ! -e "$work/shop-1/volume/data.gap"
finds '1 2 3 4 5 6 7 8' PODWRIGHT_SECOND_TYPE=

say "a backup that fails only in the second fails no Job, and leaves a note"
back_up shop-1
must grep 'a backup has failed' "$work/shop-1/volume/data.gap.second"

say "a restore in place from the second, while the first is gone"
echo 'refuse /test' >"$STORE_FAULT"
must on shop-1 pg_ctl stop --mode=immediate
must on shop-1 env "${own[@]}" "${from_second[@]}" "PODWRIGHT_TARGET_TIME=$noon" "$files/restore.sh"
start shop-1
expect "$(rows shop-1)" '1 2 3 4 5 6'
insert shop-1 9 && archive_all shop-1
must on shop-1 pg_ctl stop --mode=immediate

say "the first is back, and no restore stops at its end while the second goes further"
rm "$STORE_FAULT"
refused 64 'spec.backup.secondRepository has WAL up to' on shop-1 env "${own[@]}" PODWRIGHT_SKIP_CHECK=true "$files/restore.sh"

say "a resume takes the repository that goes further, and shuts the first copy out of both"
must on shop-2 env PODWRIGHT_RESUME=true "$files/restore.sh"
start shop-2
expect "$(rows shop-2)" '1 2 3 4 5 6 9'
back_up shop-2
must test ! -e "$work/shop-2/volume/data.gap.second"
for location in REPOSITORY SECOND; do refused 1 'has taken over' on shop-1 "$files/survey.sh" beat $location; done
say passed
