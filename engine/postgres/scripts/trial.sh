#!/usr/bin/env bash
# Finds out, while the cluster still runs on another image, whether this one can run its database.
source "${0%/*}/lib.sh"
source "$files/image.sh"

# shellcheck disable=SC2119
check_programs
set_up_user
await_primary
running=$(primary --command="SELECT current_setting('server_version_num')::int / 10000")
offered=$(postgres --version | major) || refuse "the image's postgres does not run"
((offered == running)) || refuse "the data is of PostgreSQL $running, and the image has PostgreSQL $offered: a newer one takes a higher spec.upgrade.id"

read_settings
start_scratch
check_scratch
log "the image can run the database"
