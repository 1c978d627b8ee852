# shellcheck shell=bash disable=SC2034
# What every script needs. Sourcing it starts no process and writes nothing.
# shellcheck source=../../internal/preset/prelude.sh
source "${BASH_SOURCE[0]%/*}/prelude.sh"

data_dir=$PGDATA
data_volume=${PODWRIGHT_DATA_VOLUME:-${data_dir%/*}}
# Empty unless WAL has a volume of its own.
wal_dir=${PODWRIGHT_WAL_DIR:-}
run_dir=${PGPASSFILE%/*}

# The settings of a server that no client or worker may touch, and the file in which it trusts its own Pod.
private_hba=$run_dir/private_hba.conf
private_settings=("hba_file=$private_hba" ident_file=/dev/null listen_addresses= "unix_socket_directories=$run_dir" ssl=off synchronous_standby_names=
  shared_buffers=128MB huge_pages=off logging_collector=off log_destination=stderr wal_log_hints=on max_logical_replication_workers=0)
# A library's worker, such as pg_cron's, would run the application's jobs. A slot must keep all its WAL.
private_settings+=(max_worker_processes=0 max_slot_wal_keep_size=-1)
# An import sends password hashes, which no log and no statistics may keep.
private_settings+=(log_statement=none log_min_error_statement=panic log_min_duration_statement=-1 log_min_duration_sample=-1
  log_transaction_sample_rate=0 pgaudit.log=none pg_stat_statements.track=none)
private="${private_settings[*]/#/-c } -c archive_mode=off"
# use_settings writes this file, and the options have such a server read it.
wanted_settings=$run_dir/wanted.conf
as_wanted="-c config_file=$wanted_settings $private"

export LC_ALL=C.UTF-8 PGCLIENTENCODING=UTF8 PGCONNECT_TIMEOUT=10

# credentials.py says which passwords and storage keys are in force.
in_force=$run_dir/secrets
[[ -z ${PODWRIGHT_TASK:-} ]] || in_force=${PODWRIGHT_SECRETS_DIR:-}
load_secrets "$in_force"

# give_up REASON ends a script that runs inside a member. Unlike fail, it leaves the termination message alone.
give_up() { log "$@"; exit 1; }

# agent PROGRAM [ARGUMENTS...] runs one of ../agent. Bash runs a trap during wait, and not during a command.
agent() {
  python3 -B "$files/$1" "${@:2}" &
  wait $!
}

# sql [PSQL ARGUMENTS...] runs as the superuser, by default on the local server, and prints bare values.
sql() {
  local before=${SUPERUSER_PASSWORD:-}
  if [[ -n ${PODWRIGHT_TASK:-} ]]; then
    # A Job that outlasts a change of the password must log in again.
    load_secrets "$in_force"
    [[ ${SUPERUSER_PASSWORD:-} == "$before" ]] || agent credentials.py || true
  fi
  # A database's owner can set its search path, and would have the superuser run their functions.
  # Unlike an option, a variable is never read as a connection string.
  PGDATABASE=${in_database:-postgres} PGOPTIONS="${PGOPTIONS:-} -c search_path=pg_catalog -c role=none" \
    psql --no-psqlrc --no-password --quiet --tuples-only --no-align --set=ON_ERROR_STOP=1 "$@"
}

primary() { sql --host="$PODWRIGHT_PRIMARY_HOST" "$@"; }
await_primary() { await 300 primary --command=SELECT >/dev/null || fail "the primary cannot be reached"; }

# in_each_database SQL prints the primary's answers.
in_each_database() {
  local database
  primary --record-separator-zero --command='SELECT datname FROM pg_database WHERE datallowconn AND datconnlimit <> -2' |
    while IFS= read -r -d '' database; do
      in_database=$database primary --command="$1" </dev/null || exit
    done
}

# set_up_user makes a container's first process the user postgres, whatever its ID, and lets it log in to any member.
set_up_user() {
  # Process 1 ignores a signal that it does not handle. An image may have either as its stop signal.
  trap 'exit 143' TERM INT
  mkdir -p "$run_dir"
  export HOME=$run_dir
  if [[ $(id -un 2>/dev/null) != postgres ]]; then
    printf 'postgres:x:%s:%s::%s:/bin/bash\n' "$UID" "$(id -g)" "$run_dir" | write_private "$run_dir/passwd"
    printf 'postgres:x:%s:\n' "$(id -g)" | write_private "$run_dir/group"
    export LD_PRELOAD=libnss_wrapper.so${LD_PRELOAD:+:$LD_PRELOAD} NSS_WRAPPER_PASSWD=$run_dir/passwd NSS_WRAPPER_GROUP=$run_dir/group
    [[ $(id -un 2>/dev/null) == postgres ]] || refuse "the image has no user postgres with the ID $UID, and no libnss_wrapper.so to stand in for one"
  fi
  agent credentials.py
  load_secrets "$in_force"
  # A Job has few tries, and may start before the Pod that serves the repository.
  [[ -z ${PODWRIGHT_TASK:-} || -z ${PODWRIGHT_REPOSITORY_SERVED:-} ]] || await 600 is_repository_served 2>/dev/null ||
    log "no Pod of the Deployment $PODWRIGHT_CLUSTER-repository answers"
}

is_repository_served() { : <"/dev/tcp/${PODWRIGHT_REPOSITORY_ENDPOINT/://}"; }

# major reads what a program says to --version.
major() { sed -E 's/^[^)]*\) ([0-9]+).*/\1/'; }

# control NAME prints a value of pg_controldata.
control() { pg_controldata "$data_dir" | sed -n "s/^$1: *//p"; }

has_data() { [[ -s $data_dir/global/pg_control ]]; }

# check_version says what Patroni would bury in its log.
check_version() {
  local data image
  data=$(<"$data_dir/PG_VERSION") image=$(postgres --version | major)
  [[ $data == "$image" ]] || refuse "the data is of PostgreSQL $data, and the image has PostgreSQL $image"
}

# refuse_other_database PATTERN refuses a volume that holds a database outside the data directory, or may.
# It passes over the paths that match, and hidden ones, where file systems show their snapshots.
refuse_other_database() (
  shopt -s globstar nullglob
  remedy='set engine.postgres.dataDirectory to that'
  [[ ! -s $data_volume/global/pg_control ]] ||
    refuse "the data volume holds a database at its root: stop its server, move its files into a new directory with the mode 0700, and $remedy"
  for directory in "$data_volume"/**/; do
    # shellcheck disable=SC2053
    [[ $directory != $1/* && $directory != */lost+found/* ]] || continue
    directory=${directory%/}
    [[ -r $directory ]] ||
      refuse "$directory may hold a database, and only the user $(stat --format=%u "$directory") can read it: set spec.pod.securityContext.runAsUser, or remove it"
    [[ ! -s $directory/global/pg_control ]] ||
      refuse "the data volume holds a database in ${directory#"$data_volume/"}, and none in ${data_dir#"$data_volume/"}: $remedy"
  done
)

share_directory() { initdb --show --pgdata="$run_dir" 2>&1 | sed -n 's/^share_path=//p'; }

# preload_line FILE... prints the line by which the files preload libraries, if they have one.
preload_line() { { grep -shiE '^\s*shared_preload_libraries\b' "$@" || true; } | tail -n1; }

# own_preload DIRECTORY prints that line of the data's own settings. initdb took it from the image, as for timescaledb.
own_preload() { if [[ -e $1/postgresql.base.conf ]]; then preload_line "$1/postgresql.base.conf"; else preload_line "$1/postgresql.conf"; fi; }

# use_settings LINES gives a private server what a member has: those lines of its own, and spec.config, which overrides them.
use_settings() {
  echo 'local all all trust' >"$private_hba"
  cat - "$files/settings.conf" <<<"$1" >"$wanted_settings"
}

# create_database DIRECTORY [INITDB ARGUMENTS...] keeps initdb off huge pages. A node that has them lets a Pod map
# them, and kills it when it touches one that it did not ask for. Before 16, only the template can say so.
create_database() {
  local share templates=$run_dir/templates
  share=$(share_directory)
  rm -rf "$templates"
  mkdir "$templates"
  ln -s "$share"/* "$templates"
  rm "$templates/postgresql.conf.sample"
  cat "$share/postgresql.conf.sample" - <<<'huge_pages = off' >"$templates/postgresql.conf.sample"
  initdb -L "$templates" --pgdata="$1" --username=postgres --encoding=UTF8 --locale=C.UTF-8 \
    --auth-local=peer --auth-host=scram-sha-256 --no-instructions --no-sync "${@:2}"
  # Its probes read no template. Where they are killed, it settles for the least that PostgreSQL runs on.
  sed -i -E '/^(huge_pages|max_connections|autovacuum_worker_slots) = /d; s/^shared_buffers = [^[:space:]]+/shared_buffers = 128MB/' "$1/postgresql.conf"
}

# link_wal moves pg_wal to the WAL volume, if there is one. It can be stopped at any point.
link_wal() {
  local link=$data_dir/pg_wal
  if [[ -n $wal_dir && ! -L $link ]]; then
    if [[ -d $link ]]; then
      rm -rf "$wal_dir"
      cp -R "$link" "$wal_dir"
      sync -f "$wal_dir"
      mv -T "$link" "$link.moved"
    fi
    ln -s "$wal_dir" "$link"
  fi
  [[ -d $link ]] || refuse "$link leads nowhere: bring back the volume that held this member's WAL, or delete all of the member's PVCs"
  rm -rf "$link.moved"
}
