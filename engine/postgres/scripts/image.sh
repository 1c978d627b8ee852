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

# check_collations refuses if this image may sort text in another order, which would corrupt indexes silently.
# The columns that name a locale differ between versions.
check_collations() {
  local provider version locale now
  in_each_database "SELECT * FROM (
      SELECT datlocprovider, pg_database_collation_actual_version(oid) AS version, coalesce(r->>'datlocale', r->>'daticulocale', datcollate)
        FROM pg_database d, to_jsonb(d) r WHERE datname = current_database()
      UNION SELECT collprovider, pg_collation_actual_version(oid), coalesce(r->>'colllocale', r->>'colliculocale', collcollate)
        FROM pg_collation c, to_jsonb(c) r WHERE collprovider <> 'd' AND oid IN (
          SELECT refobjid FROM pg_depend WHERE refclassid = 'pg_collation'::regclass UNION SELECT unnest(indcollation::oid[]) FROM pg_index)
    ) used WHERE version IS NOT NULL" | sort -u >"$run_dir/collations"
  while IFS='|' read -r provider version locale; do
    now=$(sql --host="$scratch" --set=provider="$provider" --set=locale="$locale" 2>&1 <<'SQL'
SELECT CASE :'provider' WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' ELSE 'libc' END AS provider \gset
SET client_min_messages = error;
BEGIN;
CREATE COLLATION probe (provider = :provider, locale = :'locale');
SELECT collversion FROM pg_collation WHERE collname = 'probe';
SQL
    ) || refuse "the image lacks the collation $locale: $now"
    [[ $now == "$version" ]] || refuse "the collation $locale changes from version $version to $now, which can corrupt indexes:" \
      "use an image on the same release of its system, or import the databases into a new cluster"
  done <"$run_dir/collations"
}

# check_plugins refuses unless the image can decode for every logical slot.
check_plugins() {
  local plugins plugin error
  plugins=$(primary --command='SELECT DISTINCT plugin FROM pg_replication_slots WHERE plugin IS NOT NULL AND NOT temporary')
  while read -r plugin; do
    [[ -z $plugin ]] || error=$(sql --host="$scratch" --set=plugin="$plugin" 2>&1 <<<"LOAD :'plugin'") ||
      refuse "the image lacks the plugin $plugin, which a replication slot uses: $error"
  done <<<"$plugins"
}

# read_settings fetches what the primary has beside spec.config: the libraries in the data's own file, and ALTER SYSTEM's settings.
read_settings() {
  local own
  own=$(primary --command="SELECT format('%s = %L', name, setting) FROM pg_file_settings
    WHERE name = 'shared_preload_libraries' AND sourcefile !~ '/postgresql(.auto)?.conf$' ORDER BY seqno")
  use_settings "$own"
  primary --command="SELECT pg_read_file('postgresql.auto.conf')" | tee -a "$wanted_settings" >"$run_dir/altered.conf"
}

# start_scratch starts an empty database in $scratch, with what read_settings has fetched.
start_scratch() {
  scratch=$(mktemp -d "$run_dir/trial.XXXXXX")
  trap 'pg_ctl stop --pgdata="$scratch" --mode=immediate --silent 2>/dev/null || true' EXIT
  create_database "$scratch" --auth=trust --wal-segsize=1 >/dev/null
  pg_ctl start --pgdata="$scratch" --timeout=600 --log="$scratch/log" --silent \
    --options="$as_wanted -c unix_socket_directories=$scratch -c shared_buffers=16MB" ||
    refuse "PostgreSQL does not start in the image: $(sed -n 's/.*FATAL: *//p' "$scratch/log")"
}

# check_scratch refuses unless that server has all that the primary's data depends on.
check_scratch() {
  check_extensions "$scratch"
  check_collations
  check_plugins
}
