#!/usr/bin/env bash
# Puts the mounted Secrets in force in a running member. The watcher then has Patroni reload.
source "${0%/*}/lib.sh"

exec python3 -B "$files/rotation.py"
