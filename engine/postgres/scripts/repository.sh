# shellcheck shell=bash disable=SC2034,SC2154
# What is the same for every backup tool. It needs lib.sh. A tool's own file defines:
#
#   configure              exports the tool's settings for the location
#   list_archives          prints the archives in the repository, if the tool can tell
#   list_backups           prints "ID TIMELINE END-LSN END-EPOCH SYSTEM" for each whole backup, oldest first
#   take_backup KEEP       backs the local server up, and keeps so many backups, or all for 0
#   fetch_backup ID TIMELINE [OPTIONS...]   makes the data directory a copy of the backup
#   push_wal PATH          archives a file
#   get_wal NAME PATH      fetches a file: 1 means that it is not there, and more than 1 a fault
#   read_history NAME      prints a timeline's history file, with the same statuses
#   open_archive           creates the archive, and fails unless it is empty
#   reopen_archive         lets the archive take another database's WAL

# The archive's owner is recorded as the history of a timeline that no database reaches, since that is
# the one kind of small file that every tool stores, and that no retention removes.
owner_file=FFFFFFFF.history
# An in-place restore leaves the owner's record here, to let a database from elsewhere succeed it.
predecessor=$data_dir/podwright.predecessor

# use_location REPOSITORY|SOURCE points the tool at a location. Use a subshell to visit a second one.
use_location() {
  local name suffix
  declare -gA at=()
  for suffix in TOOL TYPE BUCKET PATH ARCHIVE ENDPOINT REGION PATH_STYLE ACCOUNT ACCESS_KEY SECRET_KEY ACCOUNT_KEY KEY_FILE CA_FILE; do
    name=PODWRIGHT_$1_$suffix
    at[$suffix]=${!name:-}
  done
  # shellcheck source=/dev/null
  source "$files/${at[TOOL]}.sh"
  configure
}

# use_source also settles which archive is meant.
use_source() {
  local found
  if [[ -n ${PODWRIGHT_OWN_ARCHIVE:-} ]]; then export PODWRIGHT_SOURCE_TOOL=$PODWRIGHT_REPOSITORY_TOOL; fi
  if [[ -z ${PODWRIGHT_SOURCE_ARCHIVE:-} ]]; then
    found=$(use_location SOURCE && list_archives) || fail "the source repository cannot be read: $(last_words)"
    [[ -n $found && $found != *$'\n'* ]] || found=$PODWRIGHT_CLUSTER
    export PODWRIGHT_SOURCE_ARCHIVE=$found
  fi
  use_location SOURCE
}

# repository_digest is equal in two containers that write to the same archive.
repository_digest() {
  local name
  for name in PODWRIGHT_REPOSITORY_{TOOL,TYPE,ENDPOINT,ACCOUNT,BUCKET,PATH,ARCHIVE}; do printf '%s\n' "${!name:-}"; done | sha256sum | cut -c1-16
}

# noted COMMAND... runs a tool, and keeps its complaints for last_words.
noted() {
  local status=0
  "$@" 2>"$run_dir/complaints.$$" || status=$?
  if [[ -s $run_dir/complaints.$$ ]]; then cat "$run_dir/complaints.$$" >&2; fi
  return "$status"
}

last_words() { sed '/^INFO: /d' "$run_dir/complaints.$$" 2>/dev/null | tail -c 600 | tr -s '\n ' ' '; }
forget_complaints() { rm -f "$run_dir/complaints.$$"; }

# control NAME prints a value of pg_controldata.
control() { pg_controldata "$data_dir" | sed -n "s/^$1: *//p"; }

owner_prefix="# This archive belongs to $POD_NAMESPACE/$PODWRIGHT_CLUSTER, database "

# owns_archive succeeds if the archive is that of this cluster and database. It sets $owner to the
# record, and returns 1 for another or none, and 2 if it cannot tell.
owns_archive() {
  local status=0
  [[ ! -e $run_dir/archive-owned ]] || return 0
  owner=$(read_history "$owner_file") || status=$?
  ((status < 2)) || return 2
  [[ $owner == "$owner_prefix$(control 'Database system identifier')" ]] || return 1
  : >"$run_dir/archive-owned"
}

# claim_archive makes an empty archive this cluster's, or else prints why it cannot be written to.
# A tool's own check is not enough: a cluster restored from another has the same system identifier.
claim_archive() (
  local status=0 remedy="set another spec.backup.archive or path"
  [[ ! -e $run_dir/archive-owned ]] || return 0
  exec 8>"$run_dir/archive.lock"
  flock 8
  owns_archive || status=$?
  if ((status == 0)); then
    return 0
  elif ((status > 1)); then
    echo "the repository cannot be read: $(last_words)"
  elif [[ -n $owner && ! ($owner == "$owner_prefix"* && -s $predecessor && $owner == "$(<"$predecessor")") ]]; then
    echo "refusing to write to another database's archive (${owner#\# }): $remedy"
  elif ! if [[ -n $owner ]]; then reopen_archive; else open_archive; fi >&2; then
    echo "refusing to write to archive ${at[ARCHIVE]}, which is not empty or cannot be made: $remedy. $(last_words)"
  elif echo "$owner_prefix$(control 'Database system identifier')" >"$run_dir/$owner_file" && push_wal "$run_dir/$owner_file" >&2; then
    : >"$run_dir/archive-owned"
    return 0
  else
    echo "the repository cannot be written: $(last_words)"
  fi
  return 1
)
