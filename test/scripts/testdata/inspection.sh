#!/usr/bin/env bash
# Inspects data that was laid out by hand. The arguments are a directory with the engine's files, and an empty one to work in.
set -euo pipefail
files=$1 work=$2
export SUPERUSER_PASSWORD=a REPLICATION_PASSWORD=b OWNER_PASSWORD=c PATRONI_RESTAPI_PASSWORD=d PODWRIGHT_TASK=inspect
export PGPASSFILE=$work/run/pgpass PGHOST=$work PGUSER=postgres PGDATA=$work/unused POD_NAME=inspection
# shellcheck source=../../../engine/postgres/scripts/lib.sh
source "$files/lib.sh"
set_up_user
cd "$work"
stop() { pg_ctl stop --silent --mode=immediate --pgdata="$1/pgdata" 2>/dev/null; }
trap 'stop one || true; stop two || true' EXIT

inspect() { PODWRIGHT_DATA_VOLUME=$work/$1 PGDATA=$work/$1/${2:-pgdata} "$files/inspect.sh" 2>&1; }
die() { echo "FAILED: $*" && exit 1; }
start() { pg_ctl start --silent --pgdata="$1/pgdata" --log="$1.log" --options="-c listen_addresses= -c fsync=off -k $work -p $2"; }

# refused WORDS VOLUME [DIRECTORY]
refused() {
  local said status=0
  said=$(inspect "${@:2}") || status=$?
  [[ $status == 64 && $said == *"$1"* ]] || die "got $status and '$said', want 64 and '$1'"
}

# with FILE LINE WORDS refuses the first volume while a file has one more line.
with() {
  cp "one/pgdata/$1" saved
  echo "$2" >>"one/pgdata/$1"
  refused "$3" one
  cp saved "one/pgdata/$1"
}

mkdir -p one/{lost+found,.snapshot/daily/global} two empty
chmod 0 one/lost+found
echo copy >one/.snapshot/daily/global/pg_control
initdb --no-sync --auth=trust --username=postgres --pgdata=one/pgdata >/dev/null

echo "it changes nothing"
before=$(ls -lR --full-time one/pgdata && ls -A one)
first=$(PODWRIGHT_LEADS=true inspect one)
[[ $first == *' 00000001-1' && $before == "$(ls -lR --full-time one/pgdata && ls -A one)" ]] || die "$first"

echo "it says where the data is"
refused 'holds a database in pgdata, and none in data' one data
refused 'holds a database at its root' one/pgdata data
refused 'holds no database' empty
mkdir -m 0 empty/closed
refused 'closed may hold a database' empty

echo "it refuses what a member cannot run"
with PG_VERSION 9 'the data is of PostgreSQL'
with postgresql.conf "lc_messages = 'xx_XX.utf8'" "may lack the database's locale"
with postgresql.conf 'archive_mode = on' 'postgresql.conf:archive_mode'
with postgresql.auto.conf "ssl_cert_file = '/old'" 'postgresql.auto.conf:ssl_cert_file'
PODWRIGHT_WAL_DIR=$work/empty refused 'pg_wal is not a link' one
ln -s /elsewhere one/pgdata/pg_tblspc/16384
refused tablespaces one
rm one/pgdata/pg_tblspc/16384
initdb --no-sync --username=shop --pgdata=other/pgdata >/dev/null
refused 'members need the role postgres' other

echo "it ranks running servers, and a replica that has just been promoted comes last"
start one 5432
pg_basebackup --no-sync --checkpoint=fast --write-recovery-conf --pgdata=two/pgdata
start two 5433
[[ $(inspect one) == "$first" && $(inspect two) == "${first%-1}-0" ]] || die "$(inspect one) and $(inspect two)"
PODWRIGHT_LEADS=true refused "this is a replica's data" two
pg_ctl promote --silent --pgdata=two/pgdata
stop two
[[ $(inspect two) == "${first% *} 00000002-1" ]] || die "$(inspect two)"
chmod 700 one/lost+found empty/closed
echo passed
