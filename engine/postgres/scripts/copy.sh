#!/usr/bin/env bash
# Patroni runs this to fill an empty member from a running one. It copies beside the data directory,
# since Patroni can neither use nor replace what a killed copy leaves there.
source "${0%/*}/lib.sh"

for argument; do
  [[ $argument != --connstring=* ]] || from=${argument#*=}
done
! has_data || fail "refusing to copy over the database in $data_dir"

new=$data_dir.new
rm -rf "$new" ${wal_dir:+"$wal_dir"}
pg_basebackup --dbname="$from" --no-password --pgdata="$new" ${wal_dir:+"--waldir=$wal_dir"} \
  --wal-method=stream --checkpoint=fast --no-manifest
chmod 0700 "$new"
touch "$new/standby.signal"
mv -T "$new" "$data_dir"
