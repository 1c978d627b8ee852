#!/usr/bin/env bash
# A store that hangs or refuses holds no member up, and is never taken for the end of the archive.
# shellcheck source=members.sh
source "$1/members.sh"

create shop-0
follow shop-1 shop-0
insert shop-0 1 && back_up shop-0 && insert shop-0 2 && needed=$(switch shop-0) && eventually is_archived shop-0 "$needed"

say "a wrong key is reported as the store's 403"
rm -f "$work/shop-0/run/archive-signed" "$work/shop-0/run/archive-owned"
refused 1 403 on shop-0 env PODWRIGHT_REPOSITORY_SECRET_KEY=wrong "$files/wal.sh" push "$work/shop-0/wal/wal/$needed"
fault=$(<"$work/shop-0/run/archive-fault")
say "$fault"
[[ $fault == *403* && ${fault,,} != *x-amz-* ]] || die "the fault is not the store's answer alone"

say "plain HTTP works, or the reason is the tool's version"
plain=(on shop-0 env PODWRIGHT_REPOSITORY_PLAIN_HTTP=true "PODWRIGHT_REPOSITORY_ENDPOINT=${PLAIN_STORE#http://}" "$files/list-backups.sh")
if is_barman || [[ $(pgbackrest version) > 'pgBackRest 2.57.9' ]]; then refused 0 ended "${plain[@]}"; else refused 2 'from version 2.58' "${plain[@]}"; fi

say "a restore fails if the store refuses a segment"
echo "refuse $needed" >"$STORE_FAULT"
refused 1 'recovery failed' on probe-0 env PODWRIGHT_SOURCE_ARCHIVE=shop "$files/restore.sh"

if is_barman; then
  say "a backup whose record cannot be read is not taken for absent"
  echo 'refuse backup.info' >"$STORE_FAULT"
  refused 1 'backup.info' on probe-0 env PODWRIGHT_SOURCE_ARCHIVE=shop "$files/restore.sh"
fi

say "a slow store still serves a replica, when it asks again"
echo "delay $needed" >"$STORE_FAULT"
fetch() { on shop-1 "$files/wal.sh" get "$needed" "$work/RECOVERYXLOG"; }
! fetch || die 'the replica waited for the store'
# While a later timeline's copy of the segment is on its way, this one is held back.
later=$(printf '%08X' 2)${needed:8}
eventually test -e "$work/shop-1/run/fetched/$needed"
exec 9>"$work/shop-1/run/fetched/$later.lock" && flock 9
! fetch || die "the earlier timeline's segment was served"
exec 9>&-
must fetch
must cmp "$work/RECOVERYXLOG" "$work/shop-0/wal/wal/$needed"

say "a failover, a start and a stop end although the store never answers"
echo 'hang /' >"$STORE_FAULT"
insert shop-0 3
lose shop-0 shop-1
promote shop-1 30
say promoted
insert shop-1 4
follow shop-2 shop-1
await shop-2 'SELECT max(n) FROM t' 4
stop shop-2
must on shop-1 pg_ctl stop --timeout=50
expect "$(grep -c 'not archived before the server stops' "$work/shop-1/log")" 1

say "nothing is missing once it does"
rm "$STORE_FAULT"
start shop-1
insert shop-1 5 && archive_all shop-1
finds '1 2 3 4 5'
say passed
