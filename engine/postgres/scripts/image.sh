# shellcheck shell=bash disable=SC2154
# What a Job asks of a new image and of the running primary. It needs lib.sh.

check_programs() {
  local program
  for program in postgres initdb pg_ctl pg_controldata pg_basebackup pg_rewind psql patroni python3 flock "$@"; do
    command -v "$program" >/dev/null || refuse "the image has no $program on PATH"
  done
  patroni --version >/dev/null || refuse "the image's patroni does not run"
}

# check_extensions HOST refuses unless that server offers every extension that the primary's databases use.
check_extensions() {
  local used available missing
  used=$(in_each_database 'SELECT extname FROM pg_extension' | sort -u)
  available=$(sql --host="$1" --command='SELECT name FROM pg_available_extensions' | sort -u)
  missing=$(comm -23 <(echo "$used") <(echo "$available"))
  [[ -z $missing ]] || refuse "the image lacks extensions that the databases use: ${missing//$'\n'/, }"
}

# start_scratch starts an empty database in $scratch that loads the cluster's libraries.
start_scratch() {
  scratch=$(mktemp -d "$run_dir/trial.XXXXXX")
  trap 'pg_ctl stop --pgdata="$scratch" --mode=immediate --silent 2>/dev/null || true' EXIT
  create_database "$scratch" --auth=trust --wal-segsize=1 >/dev/null
  sed -n '/^shared_preload_libraries = /p' "$files/settings.conf" >>"$scratch/postgresql.conf"
  pg_ctl start --pgdata="$scratch" --timeout=600 --log="$scratch/log" --silent \
    --options="-c listen_addresses= -c unix_socket_directories=$scratch -c huge_pages=off -c shared_buffers=16MB" ||
    refuse "PostgreSQL does not start in the image: $(sed -n 's/.*FATAL: *//p' "$scratch/log")"
}
