#!/usr/bin/env bash
# The tools alone restore the preset's archives, as the manual says, and the preset restores theirs.
# shellcheck source=members.sh
source "$1/members.sh"

url=s3://backups$PODWRIGHT_REPOSITORY_PATH
if is_barman; then
  export AWS_ACCESS_KEY_ID=$PODWRIGHT_REPOSITORY_ACCESS_KEY AWS_SECRET_ACCESS_KEY=$PODWRIGHT_REPOSITORY_SECRET_KEY AWS_EC2_METADATA_DISABLED=true
  export AWS_REQUEST_CHECKSUM_CALCULATION=when_required
  store=(--endpoint-url "$PLAIN_STORE" "$url")
fi

# by_hand ARCHIVE ROWS
by_hand() {
  local data=$work/hand-0/volume/data id
  rm -rf "$work/hand-0" && mkdir -p "$data" && chmod 0700 "$data"
  if is_barman; then
    id=$(barman-cloud-backup-list "${store[@]}" "$1" | awk 'END { print $1 }')
    must barman-cloud-restore "${store[@]}" "$1" "$id" "$data"
    echo "restore_command = 'barman-cloud-wal-restore ${store[*]} $1 %f %p'" >>"$data/postgresql.auto.conf"
    touch "$data/recovery.signal"
  else
    PGBACKREST_SPOOL_PATH=$work/hand-0 must pgbackrest --no-config "--lock-path=$work/hand-0" --log-level-file=off "--stanza=$1" "--repo1-path=$PODWRIGHT_REPOSITORY_PATH" \
      "--pg1-path=$data" --archive-mode=off restore
  fi
  holds hand-0 "$2"
}

# Archives outlive releases, so the record's place and words are written out here.
current_record() {
  if is_barman; then object get old/podwright.owner; else cat "$PODWRIGHT_REPOSITORY_PATH"/archive/old/*/podwright.owner; fi
}

former_record() {
  if is_barman; then object get old/wals/FFFFFFFF.history.gz | gunzip; else cat "$PODWRIGHT_REPOSITORY_PATH"/archive/old/*/FFFFFFFF.history; fi 2>/dev/null
}

say "a new archive, with segments of the usual size"
segment_size=16 create shop-0
insert shop-0 1 && back_up shop-0 && insert shop-0 2 && archive_all shop-0
stop shop-0
by_hand shop '1 2'

say "an archive of the first release is restored as it is"
mkdir "$work/release" && base64 --decode "$files/first-release" | tar -xzC "$work/release" && chmod +x "$work"/release/*
scripts=$work/release create old-0
insert old-0 1 && scripts=$work/release back_up old-0 && insert old-0 2 && archive_all old-0
record=$(former_record) && expect "${record%%,*}" '# This archive belongs to store/old'
must on copy-0 env PODWRIGHT_SOURCE_ARCHIVE=old "$files/restore.sh"
archive=old start copy-0
expect "$(rows copy-0)" '1 2'
archive=old refused 1 "another database's archive" on copy-0 "$files/backup.sh"

say "its owner migrates it when the scripts change under the running server"
cp "$files"/* "$work/release/"
insert old-0 3 && archive_all old-0
expect "$(former_record || true)" ''
expect "$(current_record)" "# This archive belongs to store/old, database ${record##* }"
archive=old refused 1 "another database's archive (${record#\# })" on copy-0 "$files/backup.sh"
stop copy-0 && stop old-0
by_hand old '1 2 3'

# Each operator's archive is written here by the tool alone, with the names and options that the operator uses.
initialise theirs-0
if is_barman; then
  say "CloudNativePG's layout: a server named after the cluster, under destinationPath"
  theirs=(--cloud-provider aws-s3 --endpoint-url "$PLAIN_STORE" "$url/cnpg" cluster-example)
  command="barman-cloud-wal-archive --bzip2 ${theirs[*]} %p"
  source=("PODWRIGHT_SOURCE_PATH=$PODWRIGHT_REPOSITORY_PATH/cnpg" PODWRIGHT_SOURCE_ARCHIVE=cluster-example)
else
  say "Crunchy PGO's layout: the stanza db, under /pgbackrest/repo1"
  theirs=(pgbackrest --no-config --stanza=db "--repo1-path=$PODWRIGHT_REPOSITORY_PATH/pgbackrest/repo1" "--pg1-path=$work/theirs-0/volume/data"
    "--lock-path=$work/theirs-0/run" --log-level-file=off)
  command="${theirs[*]} archive-push %p"
  source=("PODWRIGHT_SOURCE_PATH=$PODWRIGHT_REPOSITORY_PATH/pgbackrest/repo1" PODWRIGHT_SOURCE_ARCHIVE=)
  must "${theirs[@]}" stanza-create --no-online
fi
# Their configuration names files and libraries that only their own Pods have.
printf '%s\n' "include 'custom.conf'" "ssl_cert_file = '/controller/certificates/server.crt'" "shared_preload_libraries = 'pgaudit'" \
  >>"$work/theirs-0/volume/data/postgresql.conf"
echo "archive_command = '$command'" >"$work/theirs-0/volume/data/custom.conf"
must on theirs-0 pg_ctl start --timeout=600 --log="$work/theirs-0/log" \
  --options="-c listen_addresses= -k $work/theirs-0/run -c archive_mode=on -c shared_preload_libraries= -c fsync=off"
insert theirs-0 1
if is_barman; then
  must on theirs-0 barman-cloud-backup --user postgres --name backup-20300304050607 --immediate-checkpoint "${theirs[@]}"
else
  must "${theirs[@]}" "--pg1-socket-path=$work/theirs-0/run" --pg1-user=postgres --start-fast --repo1-bundle --compress-level=1 backup
fi
insert theirs-0 2
stop theirs-0
finds '1 2' "${source[@]}"
say passed
