#!/usr/bin/env bash
# Backs a server up to the repository of the PODWRIGHT_REPOSITORY variables, and restores others from it.
# SIDECAR is the script of the Jobs' sidecar, if they have one.
set -euo pipefail
files=$1 work=$2
export PODWRIGHT_CLUSTER=shop POD_NAMESPACE=store POD_NAME=job REDISCLI_AUTH=a REPLICATION_PASSWORD=b VALKEY_EXCHANGE_DIR=$work/exchange
for name in "${!PODWRIGHT_REPOSITORY_@}"; do export "${name/REPOSITORY/SOURCE}=${!name}"; done
export PODWRIGHT_REPOSITORY_ARCHIVE=shop
network=127.$((RANDOM % 254 + 1)).$((RANDOM % 256))
started=()
trap 'kill -KILL "${started[@]}" 2>/dev/null && wait 2>/dev/null' EXIT

die() { echo "FAILED: $*"; tail -n 15 "$work"/*.log; exit 1; }
ask() { valkey-cli -e -h "$network.$1" "${@:2}"; }
# on MEMBER [VARIABLES...] SCRIPT runs a script as that member, or as a Job on its volume to which it is the primary.
on() {
  exec env POD_IP="$network.$1" VALKEY_BIND="$network.$1" VALKEY_VOLUME="$work/$1" VALKEY_RUN_DIR="$work/$1/run" \
    PODWRIGHT_PRIMARY_HOST="$network.$1" PODWRIGHT_MEMBER="shop-$1" "${@:2}"
}
# ends STATUS WORDS MEMBER [VARIABLES...] SCRIPT
ends() {
  local status=0
  mkdir -p "$work/$3"
  (on "${@:3}") &>"$work/job.log" || status=$?
  if ((status != $1)) || ! grep -qF -- "$2" "$work/job.log"; then die "${*:3} gave $status, want $1 and '$2'"; fi
}
lead() {
  on "$1" "$files/start.sh" &>"$work/$1.log" &
  started+=($!)
  for _ in {1..120}; do if [[ $(ask "$1" info persistence 2>&1) == *$'\nloading:0'* ]]; then break; else sleep 1; fi; done
  ask "$1" replicaof no one >/dev/null
}
create() { mkdir -p "$work/$1/valkey" && echo "$2 1 primary" >"$work/$1/valkey/history" && lead "$1"; }
# promote stands in for sentinel.sh, and keeps the origin that the restore has chosen.
promote() { sed -i 's/ 0 none$/ 1 primary/' "$work/$1/valkey/history" && lead "$1"; }
back_up() {
  sleep 1
  ends 0 'is complete' "$@" "$files/backup.sh"
  id=$(grep -o '[0-9]*T[0-9]*Z' "$work/job.log" | tail -n1)
}
holds() { [[ $(ask "$1" get row) == "$2" ]] || die "member $1 has the row $(ask "$1" get row), want $2"; }

if [[ -n ${SIDECAR:-} ]]; then
  mkdir "$VALKEY_EXCHANGE_DIR"
  sh -c "$SIDECAR" &
  started+=($!)
fi

echo "three backups, of which two are kept, and the last is large"
create 1 ours
ask 1 config set repl-diskless-sync-delay 0 >/dev/null
ends 64 'has no backup' 2 "$files/check.sh"
ask 1 set row first >/dev/null && back_up 1 && first=$id
ask 1 set row second >/dev/null && back_up 1 && second=$id
head -c 12000000 /dev/urandom >"$work/noise"
ask 1 -x set noise <"$work/noise" >/dev/null
ask 1 set row third >/dev/null && back_up 1 PODWRIGHT_KEEP=2 VALKEY_PART_SIZE=$((5 << 20))
ends 64 "has no backup $first" 2 "PODWRIGHT_BACKUP_ID=$first" "$files/check.sh"
ends 0 'can be restored' 2 "$files/check.sh"

echo "the newest, from the only archive, and one by its ID"
ends 64 'holds backups of an earlier cluster' 2 "$files/restore.sh"
ends 0 "$id" 2 PODWRIGHT_CLUSTER=other PODWRIGHT_REPOSITORY_ARCHIVE=other "$files/restore.sh"
promote 2
holds 2 third
ask 2 --raw get noise >"$work/restored"
cmp --bytes=12000000 "$work/noise" "$work/restored" || die "the large value differs"
ends 0 "the data goes up to $(date -u -d "${second:0:8} ${second:9:2}:${second:11:2}:${second:13:2}" +%FT%TZ), when backup $second" 3 PODWRIGHT_REPLACE=true PODWRIGHT_SOURCE_ARCHIVE=shop "PODWRIGHT_BACKUP_ID=$second" "$files/restore.sh"
promote 3
holds 3 second

echo "restored data goes on in the archive, and other data does not"
ask 3 config set repl-diskless-sync-delay 0 >/dev/null
back_up 3
create 4 theirs
ends 64 'backups of other data' 4 "$files/backup.sh"

echo "nor does a bootstrap from a snapshot of this very cluster"
echo "$POD_NAME 12-34" >"$files/from-snapshot"
create 5 ours
rm "$files/from-snapshot"
ends 64 'backups of other data' 5 "$files/backup.sh"

echo "a damaged backup, or a store that refuses or hangs, replaces nothing"
if [[ $PODWRIGHT_REPOSITORY_TYPE == s3 ]]; then
  ends 1 SignatureDoesNotMatch 3 PODWRIGHT_REPLACE=true 'PODWRIGHT_SOURCE_SECRET_KEY=w"r\ong' "$files/restore.sh"
  ends 1 'cannot be reached' 3 PODWRIGHT_REPLACE=true PODWRIGHT_SOURCE_CA_FILE= "$files/restore.sh"
  echo "refuse $id.rdb" >"$STORE_FAULT"
  ends 1 'with 403' 3 PODWRIGHT_REPLACE=true "$files/restore.sh"
  echo "hang $id.rdb" >"$STORE_FAULT"
  ends 1 'cannot be reached' 3 PODWRIGHT_REPLACE=true VALKEY_STORE_SILENCE=1 "$files/restore.sh"

  echo "a backup that is refused or hangs is not listed, and removes no older one"
  echo "refuse .rdb" >"$STORE_FAULT"
  ends 1 'with 403' 3 PODWRIGHT_KEEP=1 "$files/backup.sh"
  echo "hang .sha256" >"$STORE_FAULT"
  ends 1 'cannot be reached' 3 PODWRIGHT_KEEP=1 VALKEY_STORE_SILENCE=1 "$files/backup.sh"
  rm "$STORE_FAULT"
  ends 0 "$id.rdb can be restored" 3 "$files/check.sh"
  ends 0 "$second.rdb can be restored" 3 "PODWRIGHT_BACKUP_ID=$second" "$files/check.sh"

  echo "the check fails if the restore could not read the cluster's own archive"
  ends 1 SignatureDoesNotMatch 3 PODWRIGHT_REPOSITORY_SECRET_KEY=wrong "$files/check.sh"
  echo other | curl --silent --fail --request PUT --data-binary @- --aws-sigv4 aws:amz:us-east-1:s3 --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' \
    --user "$PODWRIGHT_REPOSITORY_ACCESS_KEY:$PODWRIGHT_REPOSITORY_SECRET_KEY" "$PLAIN_STORE/backups/a%20b%2Bc%26/%C3%BC/shop/$id.rdb"
else
  echo other >"$PODWRIGHT_REPOSITORY_PATH/shop/$id.rdb"
fi
ends 64 'checksum differs' 3 PODWRIGHT_REPLACE=true "$files/restore.sh"
[[ -d $work/3/valkey/appendonlydir ]] || die "the data is gone"
echo passed
