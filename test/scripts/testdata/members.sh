# shellcheck shell=bash disable=SC2034
# Runs the preset's scripts on servers without Patroni. A scenario's arguments are a directory with the
# engine's files, and an empty one to work in. The repository is that of the PODWRIGHT_REPOSITORY variables.
set -euo pipefail
files=$1 work=$2
export SUPERUSER_PASSWORD=a REPLICATION_PASSWORD=b OWNER_PASSWORD=c PATRONI_RESTAPI_PASSWORD=d PODWRIGHT_OWNER=app PODWRIGHT_DATABASE=postgres
export PODWRIGHT_SILENCE=1 POD_NAMESPACE=store PGUSER=postgres PGPORT=5432 PODWRIGHT_SOURCE_TOOL=$PODWRIGHT_REPOSITORY_TOOL
for name in "${!PODWRIGHT_REPOSITORY_@}"; do export "${name/REPOSITORY/SOURCE}=${!name}"; done

# Nothing here has to outlive a power cut, and this would flush the whole machine's writes.
mkdir "$work/bin" && ln -s "$(type -P true)" "$work/bin/sync"
PATH=$work/bin:$PATH

# on MEMBER COMMAND... runs a command as a container of that member, or of a Job on its volumes, would.
on() {
  mkdir -p "$work/$1"/{run,volume,wal}
  PGDATA=$work/$1/volume/data PODWRIGHT_WAL_DIR=$work/$1/wal/wal PGHOST=$work/$1/run PGPASSFILE=$work/$1/run/pgpass \
    POD_NAME=${job:-$1} PODWRIGHT_MEMBER=$1 PODWRIGHT_CLUSTER=${1%-*} PODWRIGHT_PRIMARY_HOST=$work/$1/run \
    PODWRIGHT_REPOSITORY_ARCHIVE=${archive:-${1%-*}} PODWRIGHT_SECOND_ARCHIVE=${archive:-${1%-*}} "${@:2}"
}
ask() { on "$1" psql -XqAt --set=ON_ERROR_STOP=1 --command="$2"; }
say() { echo "== $SECONDS s: $*"; }
die() { echo "FAILED: $*"; tail -n 15 "$work"/*/log "$work/output" || true; exit 1; }
expect() { [[ $1 == "$2" ]] || die "got '$1', want '$2'"; }
must() { "$@" >"$work/output" 2>&1 || die "$*"; }
eventually() { for _ in {1..1500}; do if "$@"; then return; else sleep 0.2; fi; done && die "never: $*"; }
answers() { [[ $(ask "$1" "$2") == "$3" ]]; }
await() { eventually answers "$@"; }

# refused STATUS WORDS COMMAND...
refused() {
  local status=0
  "${@:3}" >"$work/output" 2>&1 || status=$?
  if ((status != $1)) || ! grep -qF -- "$2" "$work/output"; then die "${*:3} gave $status, want $1 and '$2'"; fi
}

# A replica needs the limits of the restore's own server, as a member has them.
limits=$(sed -nE "s/^(max_connections|max_wal_senders) = '(.*)'$/-c \1=\2/p" "$files/settings.conf" | tr '\n' ' ')

start() {
  rm -f "$work/$1/run/"archive-{owned,signed}
  # shellcheck disable=SC2016
  must on "$1" bash -c 'source "$0/lib.sh"; source "$0/recovery.sh"; begin_using; rm -f "$data_dir/postmaster.pid"; link_wal; adopt_copy' "$files"
  must on "$1" pg_ctl start --timeout=600 --log="$work/$1/log" --options="-c listen_addresses= -k $work/$1/run -c archive_mode=on \
    -c archive_command='test ! -e $work/$1/run/held && ${scripts:-$files}/wal.sh push %p $PODWRIGHT_REPOSITORY_TOOL' -c restore_command='$files/wal.sh get %f %p' -c hba_file=$work/hba.conf -c fsync=off -c wal_keep_size=64MB $limits ${2:-}"
}
stop() { must on "$1" pg_ctl stop --timeout=600; }
# Small segments and a single database make every copy quick.
initialise() {
  must on "$1" initdb --username=postgres --data-checksums --no-sync --wal-segsize="${segment_size:-1}"
  printf '%s\n' 'UPDATE pg_database SET datistemplate = false' 'DROP DATABASE template'{0,1} 'CREATE TABLE t (n int)' |
    must on "$1" postgres --single -F -c exit_on_error=on postgres
  must on "$1" pg_resetwal "$work/$1/volume/data"
}
create() { initialise "$1" && start "$1"; }
back_up() { job=backup-$EPOCHREALTIME must on "$1" env "${@:2}" "${scripts:-$files}/backup.sh"; }
insert() { ask "$1" "INSERT INTO t VALUES ($2)"; }
rows() { ask "$1" "SELECT string_agg(n::text, ' ' ORDER BY n) FROM t"; }
now() { sleep 1.1 && date --utc '+%F %T.%6N+00' && sleep 0.1; }
own=(PODWRIGHT_OWN_ARCHIVE=true PODWRIGHT_SOURCE_ARCHIVE=shop PODWRIGHT_REPLACE=true)

# restores ROWS [VARIABLES...] restores shop in place.
restores() {
  stop shop-0
  must on shop-0 env "${own[@]}" "${@:2}" "$files/restore.sh"
  start shop-0
  expect "$(rows shop-0)" "$1"
}

# finds ROWS [VARIABLES...] bootstraps a cluster that archives nowhere. Each run replaces what the last one left unused.
finds() {
  must on probe-0 env PODWRIGHT_SOURCE_ARCHIVE=shop "${@:2}" "$files/restore.sh"
  holds probe-0 "$1"
}

# holds MEMBER ROWS starts a server with none of the preset's scripts.
holds() {
  must on "$1" pg_ctl start --timeout=600 --log="$work/$1/log" \
    --options="-c listen_addresses= -k $work/$1/run -c hba_file=$work/hba.conf -c archive_mode=off -c fsync=off $limits"
  await "$1" 'SELECT pg_is_in_recovery()' f
  expect "$(rows "$1")" "$2"
  stop "$1"
}

stop_all() { for data in "$work"/*/volume/data; do pg_ctl stop --pgdata="$data" --mode=immediate &>/dev/null || true; done; }
trap stop_all EXIT
printf 'local all all trust\nlocal replication all trust\n' >"$work/hba.conf"

# follow MEMBER PRIMARY makes a new replica.
follow() {
  must on "$1" "$files/copy.sh" "--connstring=host=$work/$2/run user=postgres"
  start "$1" "-c primary_conninfo='host=$work/$2/run user=postgres'"
}

# switch MEMBER ends the current segment, and prints its name.
switch() { ask "$1" 'SELECT pg_walfile_name(pg_switch_wal() - 1)'; }
is_archived() { [[ ! -e $work/$1/wal/wal/archive_status/$2.ready ]]; }
archive_all() { eventually is_archived "$1" "$(switch "$1")"; }
hold_archiving() { touch "$work/$1/run/held"; }

# lose PRIMARY REPLICA kills a primary, once the replica has all that it wrote.
lose() {
  await "$2" "SELECT pg_last_wal_replay_lsn() >= '$(ask "$1" 'SELECT pg_current_wal_flush_lsn()')'" t
  must on "$1" pg_ctl stop --mode=immediate
}
promote() { must on "$1" pg_ctl promote --timeout="${2:-600}"; }

# object get|put|delete PATH reaches a file under the repository's path, without the tools.
object() {
  local -A methods=([get]=GET [put]=PUT [delete]=DELETE)
  local file=$PODWRIGHT_REPOSITORY_PATH/$2 body=()
  if [[ $PODWRIGHT_REPOSITORY_TYPE == volume ]]; then
    case $1 in get) cat "$file" ;; put) cat >"$file" ;; delete) rm "$file" ;; esac
    return
  fi
  [[ $1 != put ]] || body=(--data-binary @-)
  curl --silent --fail --request "${methods[$1]}" "${body[@]}" --aws-sigv4 aws:amz:us-east-1:s3 --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' \
    --user "$PODWRIGHT_REPOSITORY_ACCESS_KEY:$PODWRIGHT_REPOSITORY_SECRET_KEY" "$PLAIN_STORE/backups$file"
}

is_barman() { [[ $PODWRIGHT_REPOSITORY_TOOL == barman-cloud ]]; }

# segment_path NAME prints where shop's archive keeps a segment.
segment_path() {
  if is_barman; then echo "shop/wals/${1:0:16}/$1.gz"; else (cd "$PODWRIGHT_REPOSITORY_PATH" && echo archive/shop/*/"${1:0:16}/$1"-*); fi
}

backup_count() { on "$1" "$files/list-backups.sh" 2>/dev/null | wc -l; }
