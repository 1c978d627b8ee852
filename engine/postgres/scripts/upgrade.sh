#!/usr/bin/env bash
# Prepares the stopped primary's data for this image, beside the old data. upgraded.sh decides between the two.
source "${0%/*}/lib.sh"
source "$files/repository.sh"
source "$files/upgraded.sh"
source "$files/convert.sh"

meet_old_image
undo_upgrade
has_data || refuse "$PODWRIGHT_MEMBER has no database"
[[ ! -e $data_dir/standby.signal ]] || refuse "$PODWRIGHT_MEMBER stopped as a replica, so another member may have later rows"
chmod 0700 "$data_dir"
rm -f "$data_dir/postmaster.pid"
preload=$(own_preload "$data_dir")
use_settings "$preload"
preload_line "$data_dir/postgresql.auto.conf" >>"$wanted_settings"

# This also recovers a primary that did not stop cleanly.
old pg_ctl start --pgdata="$data_dir" --timeout=86400 --log="$run_dir/old.log" --options="$private -c autovacuum=off" ||
  refuse "the old server does not start: $(tail -n3 "$run_dir/old.log")"
status=0
agent slot_upgrade.py save || status=$?
old pg_ctl stop --pgdata="$data_dir" --timeout=86400
((status == 0)) || exit "$status"
timeline=$(old_control "$data_dir" "Latest checkpoint's TimeLineID")
system=$(old_control "$data_dir" 'Database system identifier')

convert "$data_dir" "$upgraded"

# pg_upgrade starts again at timeline 1, and would write names that the archive holds already. Replicas need
# the settings that this resets, so the server starts once more as pg_upgrade starts it, which changes no linked file.
rm -rf "$upgraded"/pg_replslot/*
pg_resetwal --next-wal-file="$(printf '%08X%016X' "$((timeline + 1))" 1)" "$upgraded"
pg_ctl start --pgdata="$upgraded" --timeout=600 --options="-b $as_wanted"
agent slot_upgrade.py restore || status=$?
pg_ctl stop --pgdata="$upgraded" --timeout=600
((status == 0)) || exit "$status"

# The data keeps the libraries that it had, whatever the new image would give a new database.
sed -i -E '/^\s*shared_preload_libraries\b/Id' "$upgraded/postgresql.conf"
[[ -n $(preload_line "$files/settings.conf") ]] || echo "$preload" >>"$upgraded/postgresql.conf"
grep -shE '^(datestyle|timezone|log_timezone|lc_[a-z]+|default_text_search_config) = ' "$data_dir/postgresql.base.conf" >>"$upgraded/postgresql.conf" || true
cp "$data_dir/postgresql.auto.conf" "$upgraded"
errors=$(postgres -C port -D "$upgraded" 2>&1 >/dev/null) || refuse "a setting from ALTER SYSTEM does not fit PostgreSQL $to: $errors"
# With this, the new database may go on in the old one's archive.
identity "$system" >"$upgraded/${predecessor##*/}"
[[ ! -e $generation ]] || cp "$generation" "$upgraded"
sync -f "$upgraded"
echo "$PODWRIGHT_UPGRADE_ID" | write_private "$prepared"
sync -f "$prepared"
log "the data of PostgreSQL $from is ready for PostgreSQL $to"
