#!/usr/bin/env bash
# Applies the live files to PODWRIGHT_MEMBERS.
source "${0%/*}/lib.sh"

set_up_user
exec python3 -B "$files/reconfigure.py"
