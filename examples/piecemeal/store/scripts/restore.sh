#!/bin/sh
# Replaces the data with the backup that BACKUP names. The status 64 says that trying again cannot help.
set -eu
case $BACKUP in */* | .*) echo "$BACKUP is not the name of a backup" >&2 && exit 64 ;; esac
pg_verifybackup "/backups/$BACKUP" || exit 64
rm -rf "$PGDATA"
cp -R "/backups/$BACKUP" "$PGDATA"
sync --file-system "$PGDATA"
