#!/usr/bin/env bash
# Makes one of PODWRIGHT_CANDIDATES the primary.
source "${0%/*}/lib.sh"

# Only holding a pool needs a login, so without one an invalid Secret holds up no switchover.
if [[ -e $files/pool.ini ]]; then set_up_user; fi
exec python3 -B "$files/switchover.py"
