# shellcheck shell=bash disable=SC2034,SC2154
# An archive is a directory with ID.rdb and ID.sha256 for each backup, and the origin of its data set. It needs lib.sh.
# The file of a kind of repository defines these, whose paths are relative to the repository's. Each fails the script on an error.
#
#   list DIRECTORY      sets $listed to the names in it, sorted
#   fetch PATH          sets $fetched to a local file with that content, which lasts until the next fetch of the same suffix
#   prepare DIRECTORY   sets $staging to a local directory for files that are to be stored there
#   store FILE PATH     moves a staged file in, in one step
#   remove PATH

staging=''

# use_location REPOSITORY|SOURCE
use_location() {
  local name suffix
  declare -gA at=()
  for suffix in TYPE BUCKET PATH ARCHIVE ENDPOINT PLAIN_HTTP REGION PATH_STYLE ACCESS_KEY SECRET_KEY CA_FILE; do
    name=PODWRIGHT_$1_$suffix
    at[$suffix]=${!name:-}
  done
  # shellcheck source=/dev/null
  source "$files/store-${at[TYPE]}.sh"
}

is_listed() { [[ /$(IFS=/ && echo "${listed[*]}")/ == */"$1"/* ]]; }

# list_backups ARCHIVE sets $backups to the IDs, oldest first.
list_backups() {
  local name
  list "$1"
  backups=()
  for name in "${listed[@]}"; do
    if [[ $name == [0-9]*T*Z.rdb ]]; then backups+=("${name%.rdb}"); fi
  done
}

# read_origin ARCHIVE sets $backups, and $archived_origin unless the archive has none.
read_origin() {
  archived_origin=''
  list_backups "$1"
  if is_listed origin; then fetch "$1/origin" && archived_origin=$(<"$fetched"); fi
}

# read_own_origin does that for the cluster's own archive, if it has one.
read_own_origin() {
  archived_origin=''
  [[ -n ${PODWRIGHT_REPOSITORY_TYPE:-} ]] || return 0
  use_location REPOSITORY
  read_origin "${at[ARCHIVE]}"
}

# choose_archive sets $archive to the source's only one, unless that is named.
choose_archive() {
  local name archives=()
  archive=${at[ARCHIVE]}
  [[ -z $archive ]] || return 0
  list ''
  for name in "${listed[@]}"; do
    list "$name"
    if is_listed origin; then archives+=("$name"); fi
  done
  if ((${#archives[@]} == 1)); then archive=${archives[0]}; else archive=$PODWRIGHT_CLUSTER; fi
}

# choose_backup sets $backup to a local file with the source's backup that is to be restored, and $id and $checksum to its own.
choose_backup() {
  use_location SOURCE
  choose_archive
  list_backups "$archive"
  ((${#backups[@]} > 0)) || refuse "the repository has no backup in the archive $archive"
  id=${PODWRIGHT_BACKUP_ID:-${backups[-1]}}
  is_listed "$id.rdb" || refuse "the archive $archive has no backup $id; its newest is ${backups[-1]}"
  is_listed "$id.sha256" || refuse "the backup $id is damaged: its checksum is missing"
  fetch "$archive/$id.sha256"
  checksum=$(<"$fetched")
  fetch "$archive/$id.rdb"
  backup=$fetched
}

# verify FILE checks the chosen backup, or a copy of it. A server cannot read the snapshots of every other version.
verify() {
  local output
  [[ $(sha256sum <"$1") == "$checksum" ]] || refuse "the backup $id.rdb is damaged: its checksum differs"
  output=$("$flavour-check-rdb" "$1" 2>&1) || refuse "this image cannot read the backup $id.rdb: $(tail -n 8 <<<"$output")"
}
