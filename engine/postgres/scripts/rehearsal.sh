#!/usr/bin/env bash
# Finds out, while the cluster still runs, whether an upgrade can succeed: it upgrades an empty copy of the schema.
source "${0%/*}/lib.sh"
source "$files/image.sh"
source "$files/convert.sh"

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
    ) used WHERE version IS NOT NULL" | sort -u >collations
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
  done <collations
}

# copy_schema DIRECTORY fills a database of the old version with all but the rows.
copy_schema() {
  # shellcheck disable=SC2016
  old bash -c 'source "$1/lib.sh" && create_database "${@:2}"' create "$files" "$1" >/dev/null
  primary >>"$1/postgresql.conf" <<'SQL'
SELECT format('%s = %L', name, setting) FROM pg_settings WHERE name IN ('shared_preload_libraries', 'max_locks_per_transaction', 'wal_level')
SQL
  old pg_dumpall --host="$PODWRIGHT_PRIMARY_HOST" --no-password --schema-only --no-role-passwords --file=dump.sql || fail "the schema cannot be read"
  grep -vx 'CREATE ROLE postgres;' dump.sql >schema.sql
  old pg_ctl start --pgdata="$1" --timeout=600 --log="$run_dir/copy.log" --silent --options="$private -c fsync=off" ||
    refuse "the old server does not start: $(tail -n3 copy.log)"
  old psql -Xq --set=ON_ERROR_STOP=1 --dbname=postgres --file=schema.sql >/dev/null 2>copied.log || failed=$(tail -n3 copied.log)
  old pg_ctl stop --pgdata="$1" --timeout=600 --silent
  [[ -z ${failed:-} ]] || refuse "the schema cannot be copied: $failed"
}

meet_old_image
check_programs pg_upgrade pg_resetwal vacuumdb
agent settings.py "$files/settings.conf" "spec.config does not fit PostgreSQL $to"
await_primary
spaces=$(primary --command="SELECT string_agg(spcname, ', ') FROM pg_tablespace WHERE spcname NOT IN ('pg_default', 'pg_global')")
[[ -z $spaces ]] || refuse "an upgrade does not move the tablespaces $spaces: import the databases into a new cluster"
primary --command="SELECT pg_read_file('postgresql.auto.conf')" >altered.conf
agent settings.py "$run_dir/altered.conf" "a setting from ALTER SYSTEM does not fit PostgreSQL $to"
start_scratch
check_extensions "$scratch"
check_collations
copy_schema "$run_dir/before"
convert "$run_dir/before" "$run_dir/after" --no-sync
log "the schema of PostgreSQL $from can be upgraded to PostgreSQL $to"
