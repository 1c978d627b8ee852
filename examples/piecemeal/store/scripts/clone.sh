#!/bin/sh
# Makes a replica of the primary, which PGHOST names. An earlier try may have left half a copy.
set -eu
rm -rf "$PGDATA"
exec pg_basebackup --checkpoint=fast --write-recovery-conf --pgdata="$PGDATA"
