# shellcheck shell=bash disable=SC2034,SC2154
# What is the same for every backup tool. It needs lib.sh. A tool's own file defines:
#
#   configure              exports the tool's settings for the location
#   list_archives          prints the archives in the repository, if the tool can tell
#   ask_archive QUESTION [ARGUMENTS...]     runs archive.py on the location
#   take_backup full|differential|incremental   backs the local server up
#   expire COUNT           deletes all but so many full backups, and what only those need
#   fetch_backup ID TIMELINE [OPTIONS...]   makes the data directory a copy of the backup
#   push_wal PATH          archives a file
#   get_wal NAME PATH      fetches a file: 1 means that it is not there, and more than 1 an error
#   open_archive           creates the archive, and fails unless it is empty
#   reopen_archive         lets the archive take another database's WAL

# These stand beside the data directory, where no backup or copy carries them along. The first says
# why no backup leads to this primary's timeline, and the second names a timeline that a restore began.
gap=$data_dir.gap
restored_timeline=$data_dir.restored

source "$files/owner.sh"

# The locations that the cluster writes to.
repositories=(${PODWRIGHT_REPOSITORY_TYPE:+REPOSITORY} ${PODWRIGHT_SECOND_TYPE:+SECOND})

# suffix_of LOCATION prints what the names of the files end with in which a member keeps track of that repository.
suffix_of() { [[ $1 != SECOND ]] || echo .second; }

# place_of LOCATION prints what tells one repository from another.
place_of() {
  local name
  for name in "PODWRIGHT_$1"_{TYPE,ENDPOINT,ACCOUNT,BUCKET,PATH}; do printf '%s\n' "${!name:-}"; done
}

# use_location REPOSITORY|SECOND|SOURCE points the tool at a location, for good. To use several, visit each.
use_location() {
  local name suffix options=$1
  declare -gA at=()
  for suffix in TOOL TYPE BUCKET PATH ARCHIVE ENDPOINT PLAIN_HTTP REGION PATH_STYLE ACCOUNT ACCESS_KEY SECRET_KEY ACCOUNT_KEY KEY_FILE CA_FILE ENCRYPTION_KEY SERVED; do
    name=PODWRIGHT_$1_$suffix
    at[$suffix]=${!name:-}
  done
  at[NAME]=$1 of=$(suffix_of "$1")
  gap=$data_dir.gap$of
  [[ $1 != SECOND ]] || at[TOOL]=$PODWRIGHT_REPOSITORY_TOOL
  # A store that takes backups only with further options may not give them back without.
  if [[ $1 == SOURCE && ${at[TOOL]} == "${PODWRIGHT_REPOSITORY_TOOL:-}" ]]; then
    for name in "${repositories[@]}"; do [[ $(place_of "$name") != "$(place_of SOURCE)" ]] || options=$name; done
  fi
  for suffix in tool wal store; do
    name=PODWRIGHT_${options}_${suffix^^}_OPTIONS
    IFS=$'\n' read -rd '' -a "${suffix}_options" <<<"${!name:-}" || true
  done
  at[URL]=https://${at[ENDPOINT]}
  [[ -z ${at[PLAIN_HTTP]} ]] || at[URL]=http://${at[ENDPOINT]}
  # Once this is set, no tool is run, and it is the reason why.
  unusable=
  [[ ! -v PODWRIGHT_$1_ENCRYPTION_KEY || -n ${at[ENCRYPTION_KEY]} ]] || unusable="the encryption key in the Secret is empty"
  # shellcheck source=/dev/null
  source "$files/backup-options.sh"
  # shellcheck source=/dev/null
  source "$files/${at[TOOL]}.sh"
  configure
}

# visit LOCATION COMMAND... runs a command on a location, and leaves no setting behind for the next.
visit() (
  use_location "$1"
  "${@:2}"
)

# use_source also settles which archive is meant.
use_source() {
  local found
  export PODWRIGHT_SOURCE_TOOL=${PODWRIGHT_SOURCE_TOOL:-$(<"$files/source-tool")}
  if [[ -n ${PODWRIGHT_OWN_ARCHIVE:-} ]]; then export PODWRIGHT_SOURCE_TOOL=$PODWRIGHT_REPOSITORY_TOOL; fi
  if [[ -z ${PODWRIGHT_SOURCE_ARCHIVE:-} ]]; then
    found=$(use_location SOURCE && list_archives) || fail "the source repository cannot be read: $(last_error)"
    [[ -n $found && $found != *$'\n'* ]] || found=$PODWRIGHT_CLUSTER
    export PODWRIGHT_SOURCE_ARCHIVE=$found
  fi
  use_location SOURCE
}

# repository_digest [LOCATION] is equal in two containers that write to the same archive.
repository_digest() {
  local archive=PODWRIGHT_${1:-REPOSITORY}_ARCHIVE
  { echo "${PODWRIGHT_REPOSITORY_TOOL:-}" && place_of "${1:-REPOSITORY}" && echo "${!archive:-}"; } | sha256sum | cut -c1-16
}

# noted COMMAND... runs a tool, and keeps its complaints for last_error.
noted() {
  local status=0
  [[ -z $unusable ]] || set -- complain "$unusable"
  "$@" 2>"$run_dir/complaints.$$" || status=$?
  if [[ -s $run_dir/complaints.$$ ]]; then cat "$run_dir/complaints.$$" >&2; fi
  return "$status"
}

complain() { echo "$1" >&2 && return 2; }

# last_error starts at the first error. pgBackRest follows that with the request and its headers.
last_error() {
  local from=1
  ! grep -qs ERROR "$run_dir/complaints.$$" || from=/ERROR/
  sed -n "$from,\$p" "$run_dir/complaints.$$" 2>/dev/null |
    sed -E '/(^| )INFO: /d; /^ *\*\*\* /,/<Code>|ERROR/{/<Code>|ERROR/!d}; s|.*<Code>([^<]*)</Code>.*<Message>([^<]*)<.*|\1: \2|' |
    tr -s '\n ' ' ' | cut -c1-600 || true
}
forget_complaints() { rm -f "$run_dir/complaints.$$"; }

# choose_backup target|backup [NEWEST [STOPPED]] refuses unless the archive's WAL is continuous from a backup to
# the target, or to the end of that backup. It sets $backup, $timeline, $follow, which is the timeline as
# PostgreSQL must be told it, and $beyond, the segment after the last that is needed.
choose_backup() {
  local answer status=0 own
  answer=$(ask_archive plan "archive ${at[ARCHIVE]} at ${at[BUCKET]}${at[PATH]}" "$@") || status=$?
  ((status != 64)) || refuse "$answer"
  ((status == 0)) || fail "the repository cannot be read: $(last_error)"
  read -r backup own timeline beyond <<<"$answer"
  # A number needs a history file, which is not there if archiving began on that timeline.
  follow=$timeline
  ((timeline != own)) || follow=current
}

# without_timeouts keeps the limits that are meant for applications from ending a backup's sessions.
without_timeouts() {
  export PGOPTIONS="-c statement_timeout=0 -c lock_timeout=0 -c idle_session_timeout=0 -c idle_in_transaction_session_timeout=0"
  if (($(postgres --version | major) >= 17)); then PGOPTIONS+=" -c transaction_timeout=0"; fi
}
