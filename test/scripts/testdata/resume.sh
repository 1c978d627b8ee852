#!/usr/bin/env bash
# Copies of one cluster, with the same namespace and name, and which of them may write to the archive. Each shop-N is a site of its own.
# shellcheck source=members.sh
source "$1/members.sh"

resume() { on "$1" env PODWRIGHT_RESUME=true "${@:2}" "$files/restore.sh"; }
has_no_data() { [[ ! -e $work/$1/volume/data ]] || die "$1 has been filled"; }
# The lease of a server that has been silent for so long has run out.
outlast_lease() { echo 1 | tee "$work/$1/run/"archive-{owned,signed} >/dev/null; }
# shellcheck disable=SC2016
contents() { on shop-0 bash -c 'source "$0/lib.sh"; source "$0/repository.sh"; visit REPOSITORY ask_archive trace' "$files"; }
taken='another copy of this cluster has taken over'

say "a store that refuses is not taken for an empty archive, and an empty one fills nothing"
echo 'refuse /' >"$STORE_FAULT"
resume shop-0 &>"$work/first" &
eventually grep -qs 'waiting for the repository' "$work/first"
rm "$STORE_FAULT"
wait $! || die "$(<"$work/first")"
must grep 'the archive was empty' "$work/first"
has_no_data shop-0

say "an archive without a backup is neither empty nor a source"
create shop-0
insert shop-0 1 && archive_all shop-0
refused 64 'holds no backup' resume shop-1
back_up shop-0 && insert shop-0 2 && archive_all shop-0

say "a cluster of another namespace is refused"
refused 64 'is not that of staging/shop' resume shop-1 POD_NAMESPACE=staging

say "an idle cluster keeps its archive by its heartbeat"
resume shop-1 PODWRIGHT_SILENCE=600 &>"$work/second" &
eventually grep -qs 'to see that nobody writes' "$work/second"
must on shop-0 "$files/survey.sh" beat
! wait $! || die 'the second copy was filled'
must grep 'still writes' "$work/second"
has_no_data shop-1

say "of two copies that start at once, one gets the archive of a cluster that is cut off"
noon=$(now) && insert shop-0 3 && archive_all shop-0
declare -A jobs=()
for site in shop-1 shop-2; do
  resume $site PODWRIGHT_SILENCE=8 &>"$work/$site.out" &
  jobs[$site]=$!
done
winners=()
for site in shop-1 shop-2; do
  if wait "${jobs[$site]}"; then winners+=("$site"); else must grep 'still writes' "$work/$site.out"; fi
done
expect "${#winners[@]}" 1
heir=${winners[0]}
must grep 'the data goes up to the transaction that ended at' "$work/$heir.out"
start "$heir"
expect "$(rows "$heir")" '1 2 3'
insert "$heir" 4 && archive_all "$heir"

say "the first copy returns, and can write nothing"
outlast_lease shop-0
before=$(contents)
insert shop-0 100 && switch shop-0 >/dev/null
eventually grep -qs "$taken" "$work/shop-0/run/archive-fault"
refused 1 "$taken" on shop-0 "$files/backup.sh"
refused 1 "$taken" on shop-0 "$files/survey.sh" beat
must on "$heir" "$files/wal.sh" get 00000002.history "$work/history"
! on shop-0 "$files/wal.sh" get 00000002.history "$work/history" || die "its replicas would follow the other copy's timeline"
expect "$(contents)" "$before"

say "nor does a restore in place get it the archive"
must on shop-0 pg_ctl stop --mode=immediate
on shop-0 env "${own[@]}" PODWRIGHT_SKIP_CHECK=true PODWRIGHT_SILENCE=600 "$files/restore.sh" &>"$work/back" &
eventually grep -qs 'to see that nobody writes' "$work/back"
must on "$heir" "$files/survey.sh" beat
! wait $! || die 'it was restored'
must grep 'still writes' "$work/back"

say "a restore to before the disaster does not let the first copy back in"
back_up "$heir" && stop "$heir"
must on "$heir" env "${own[@]}" "PODWRIGHT_TARGET_TIME=$noon" PODWRIGHT_SILENCE=3600 "$files/restore.sh"
start "$heir"
expect "$(rows "$heir")" '1 2'
insert "$heir" 5 && archive_all "$heir"
refused 1 "$taken" on shop-0 "$files/survey.sh" beat

say "a replica of the resumed copy goes on after a failover, and a second disaster loses none of it"
follow shop-3 "$heir"
lose "$heir" shop-3 && promote shop-3
insert shop-3 6 && archive_all shop-3 && stop shop-3
must resume shop-4
start shop-4
expect "$(rows shop-4)" '1 2 5 6'
back_up shop-4 && stop shop-4
refused 1 "$taken" on shop-3 "$files/survey.sh" beat

say "an archive of the first release is resumed, and its owner is shut out"
mkdir "$work/release" && base64 --decode "$files/first-release" | tar -xzC "$work/release" && chmod +x "$work"/release/*
scripts=$work/release create old-0
insert old-0 1 && scripts=$work/release back_up old-0 && insert old-0 2 && archive_all old-0 && stop old-0
must resume old-1
start old-1
insert old-1 3 && archive_all old-1 && stop old-1
scripts=$work/release start old-0
refused 1 'refusing to write' on old-0 "$work/release/backup.sh"
must on old-0 pg_ctl stop --mode=immediate
finds '1 2 3' PODWRIGHT_SOURCE_ARCHIVE=old

say "of two sites that bootstrap at once, one gets the archive; and the bootstrap does not run again after a disaster"
bootstrap() { on "$1" env PODWRIGHT_SOURCE_ARCHIVE=old "$files/restore.sh"; }
must bootstrap moved-0 && must bootstrap moved-1
start moved-0 && back_up moved-0 && stop moved-0
start moved-1
refused 1 "$taken" on moved-1 "$files/backup.sh"
must on moved-1 pg_ctl stop --mode=immediate
refused 64 'put resume: true in place of the source' bootstrap moved-2
has_no_data moved-2
say passed
