# shellcheck shell=bash disable=SC2034,SC2154
# An archive is a directory with ID.rdb and ID.sha256 for each backup, and the origin of its data set. It needs lib.sh.

own_archive=${PODWRIGHT_REPOSITORY_PATH:-}/${PODWRIGHT_REPOSITORY_ARCHIVE:-}

# list_backups DIRECTORY sets $backups to the IDs, oldest first.
list_backups() {
  local file
  backups=()
  for file in "$1"/[0-9]*T*Z.rdb; do
    file=${file##*/}
    backups+=("${file%.rdb}")
  done
}

# choose_backup sets $backup to the source's file that is to be restored.
choose_backup() {
  local root=$PODWRIGHT_SOURCE_PATH archive archives id
  archives=("$root"/*/origin)
  if [[ -n ${PODWRIGHT_SOURCE_ARCHIVE:-} ]]; then
    archive=$root/$PODWRIGHT_SOURCE_ARCHIVE
  elif ((${#archives[@]} == 1)); then
    archive=${archives[0]%/*}
  else
    archive=$root/$PODWRIGHT_CLUSTER
  fi
  list_backups "$archive"
  ((${#backups[@]} > 0)) || refuse "the repository has no backup in the archive ${archive##*/}"
  id=${PODWRIGHT_BACKUP_ID:-${backups[-1]}}
  backup=$archive/$id.rdb
  [[ -f $backup ]] || refuse "the archive ${archive##*/} has no backup $id; its newest is ${backups[-1]}"
}

# verify FILE checks the chosen backup, or a copy of it. A server cannot read the snapshots of every other version.
verify() {
  local output
  [[ $(sha256sum <"$1") == "$(<"${backup%.rdb}.sha256")" ]] || refuse "the backup ${backup##*/} is damaged: its checksum differs"
  output=$("$flavour-check-rdb" "$1" 2>&1) || refuse "this image cannot read the backup ${backup##*/}: $(tail -n 8 <<<"$output")"
}
