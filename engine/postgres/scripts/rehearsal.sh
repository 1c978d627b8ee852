#!/usr/bin/env bash
# Finds out, while the cluster still runs, whether an upgrade can succeed: it upgrades an empty copy of the schema.
source "${0%/*}/lib.sh"
source "$files/image.sh"
source "$files/convert.sh"

# copy_schema DIRECTORY fills a database of the old version with all but the rows.
copy_schema() {
  # shellcheck disable=SC2016
  old bash -c 'source "$1/lib.sh" && create_database "${@:2}"' create "$files" "$1" >/dev/null
  primary --command="SELECT format('%s = %L', name, setting) FROM pg_file_settings
    WHERE name IN ('shared_preload_libraries', 'dynamic_library_path', 'max_locks_per_transaction', 'wal_level') OR name ~ '[.]' ORDER BY seqno" >>"$1/postgresql.conf"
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
read_settings
agent settings.py "$run_dir/altered.conf" "a setting from ALTER SYSTEM does not fit PostgreSQL $to"
start_scratch
check_scratch
copy_schema "$run_dir/before"
convert "$run_dir/before" "$run_dir/after" --no-sync
agent slot_upgrade.py rehearse
log "the schema of PostgreSQL $from can be upgraded to PostgreSQL $to"
