#!/usr/bin/env bash
# Fills a new member from the cluster's own repository. It then catches up from the archive, and streams.
source "${0%/*}/lib.sh"
source "$files/repository.sh"
source "$files/recovery.sh"

set_up_user
use_location REPOSITORY
fill_as_replica REPOSITORY
finish_filling
log "cloned backup $backup"
