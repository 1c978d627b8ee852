# shellcheck shell=bash disable=SC2034,SC2154
# pgBackRest, as repository.sh describes it. Settings travel as variables, since it refuses secrets as flags.

# A script of the last release may source this file, and sets none of the variables that have a default here.
configure() {
  export PGBACKREST_PG1_PATH=$data_dir PGBACKREST_PG1_PORT=$PGPORT PGBACKREST_PG1_SOCKET_PATH=$run_dir PGBACKREST_PG1_USER=postgres \
    PGBACKREST_LOCK_PATH=$run_dir/pgbackrest${of:-} PGBACKREST_SPOOL_PATH=$run_dir/pgbackrest \
    PGBACKREST_LOG_LEVEL_FILE=off PGBACKREST_LOG_LEVEL_CONSOLE=off PGBACKREST_LOG_LEVEL_STDERR=warn PGBACKREST_LOG_TIMESTAMP=n \
    PGBACKREST_REPO1_TYPE=${at[TYPE]/volume/posix} PGBACKREST_REPO1_PATH=${at[PATH]}
  [[ -z ${tool_options[*]:-} ]] || export_options
  # A background push could outlast PostgreSQL's use of its file, once the other repository has that.
  [[ -z ${PODWRIGHT_SECOND_TYPE:-} ]] || unset PGBACKREST_ARCHIVE_ASYNC PGBACKREST_ARCHIVE_PUSH_QUEUE_MAX
  # spec.pod.env may choose otherwise. Bundling spares an object store a request for each small file.
  export PGBACKREST_REPO1_BUNDLE=${PGBACKREST_REPO1_BUNDLE:-y} PGBACKREST_START_FAST=${PGBACKREST_START_FAST:-y} \
    PGBACKREST_ARCHIVE_TIMEOUT=${PGBACKREST_ARCHIVE_TIMEOUT:-600}
  [[ -z ${at[CA_FILE]} ]] || export PGBACKREST_REPO1_STORAGE_CA_FILE=${at[CA_FILE]}
  [[ -z ${at[ENCRYPTION_KEY]} ]] || export PGBACKREST_REPO1_CIPHER_TYPE=aes-256-cbc PGBACKREST_REPO1_CIPHER_PASS=${at[ENCRYPTION_KEY]}
  local -A suffixes=([none]=none [gzip]=gz [bzip2]=bz2 [lz4]=lz4 [zstd]=zst)
  [[ -z $compression ]] || export PGBACKREST_COMPRESS_TYPE=${suffixes[$compression]}
  ((parallelism == 0)) || export PGBACKREST_PROCESS_MAX=$parallelism
  if [[ -n ${at[PLAIN_HTTP]} ]]; then
    at[ENDPOINT]=${at[URL]}
    if [[ $(pgbackrest version) =~ \ 2\.([0-9]+) ]] && ((BASH_REMATCH[1] < 58)); then
      unusable="pgBackRest reaches a store over plain HTTP from version 2.58, and the image has 2.${BASH_REMATCH[1]}: use https, a newer image, or barman-cloud"
    fi
  fi
  [[ ${at[TYPE]} == volume ]] || "configure_${at[TYPE]}"
}

# As a variable, an option counts for each command that has it. The tool only warns of one that it does not know, and would
# go on without the encryption that was meant.
export_options() {
  local unknown
  # shellcheck disable=SC2163
  export "${tool_options[@]}"
  unknown=$(env -i "PATH=$PATH" "${tool_options[@]}" pgbackrest --no-config "--repo1-path=$run_dir/none" info 2>&1 | grep -o 'invalid option.*') || true
  [[ -z $unknown ]] || unusable="pgBackRest does not know one of the backup options: $unknown"
}

configure_s3() {
  export PGBACKREST_REPO1_S3_BUCKET=${at[BUCKET]} PGBACKREST_REPO1_S3_ENDPOINT=${at[ENDPOINT]} PGBACKREST_REPO1_S3_REGION=${at[REGION]}
  [[ -z ${at[PATH_STYLE]} ]] || export PGBACKREST_REPO1_S3_URI_STYLE=path
  # The cluster's own server is verified where the members verify each other.
  [[ -z ${at[SERVED]:-} || -n ${at[CA_FILE]} ]] || export PGBACKREST_REPO1_STORAGE_VERIFY_TLS=n
  if [[ -n ${at[ACCESS_KEY]} ]]; then
    export PGBACKREST_REPO1_S3_KEY=${at[ACCESS_KEY]} PGBACKREST_REPO1_S3_KEY_SECRET=${at[SECRET_KEY]}
  elif [[ -n ${AWS_WEB_IDENTITY_TOKEN_FILE:-} ]]; then
    export PGBACKREST_REPO1_S3_KEY_TYPE=web-id
  elif [[ -n ${AWS_CONTAINER_CREDENTIALS_FULL_URI:-} ]]; then
    export PGBACKREST_REPO1_S3_KEY_TYPE=pod-id
  else
    export PGBACKREST_REPO1_S3_KEY_TYPE=auto
  fi
}

configure_gcs() {
  export PGBACKREST_REPO1_GCS_BUCKET=${at[BUCKET]} PGBACKREST_REPO1_GCS_ENDPOINT=${at[ENDPOINT]}
  if [[ -n ${at[KEY_FILE]} ]]; then export PGBACKREST_REPO1_GCS_KEY=${at[KEY_FILE]}; else export PGBACKREST_REPO1_GCS_KEY_TYPE=auto; fi
}

azure_identity="on Azure, pgBackRest would use the node's identity and not the Pod's: give an account key, or use barman-cloud"

configure_azure() {
  export PGBACKREST_REPO1_AZURE_ACCOUNT=${at[ACCOUNT]} PGBACKREST_REPO1_AZURE_CONTAINER=${at[BUCKET]} PGBACKREST_REPO1_AZURE_ENDPOINT=${at[ENDPOINT]}
  if [[ -n ${at[ACCOUNT_KEY]} ]]; then export PGBACKREST_REPO1_AZURE_KEY=${at[ACCOUNT_KEY]}; else export PGBACKREST_REPO1_AZURE_KEY_TYPE=auto; fi
  [[ -z ${at[PATH_STYLE]} ]] || export PGBACKREST_REPO1_AZURE_URI_STYLE=path
  # Older versions take a port only as a setting of its own.
  if [[ -z ${at[PLAIN_HTTP]} && ${at[ENDPOINT]} =~ ^(.*):([0-9]+)$ ]]; then
    export PGBACKREST_REPO1_AZURE_ENDPOINT=${BASH_REMATCH[1]} PGBACKREST_REPO1_STORAGE_PORT=${BASH_REMATCH[2]}
  fi
}

# The image's own configuration file is meant for another database, and may not even be readable.
backrest() { noted pgbackrest --no-config "$@"; }
stanza() { backrest "--stanza=${at[ARCHIVE]}" "$@"; }

list_archives() { backrest repo-ls backup; }

ask_archive() { noted python3 -B "$files/archive.py" pgbackrest "${at[ARCHIVE]}" -- "$@"; }

# Without a full backup to build on, the tool takes one. Its name for each kind is the first four letters of ours.
take_backup() { stanza backup "--type=${1:0:4}" --no-expire-auto --log-level-stderr=info; }
expire() { stanza expire --repo1-retention-full-type=count "--repo1-retention-full=$1" --log-level-stderr=info; }

fetch_backup() {
  # A delta restore copies only what differs, but takes only a directory that it recognises.
  [[ -e $data_dir/PG_VERSION || -e $data_dir/backup.manifest ]] || rm -rf "$data_dir"
  mkdir -p "$data_dir"
  stanza restore --delta "--set=$1" "--target-timeline=$2" "${@:3}"
}

push_wal() (
  # The tool's queue and its background process serve only the files that PostgreSQL marks as ready.
  [[ -e $data_dir/pg_wal/archive_status/${1##*/}.ready ]] || unset PGBACKREST_ARCHIVE_ASYNC PGBACKREST_ARCHIVE_PUSH_QUEUE_MAX
  stanza archive-push "$1"
)
get_wal() { stanza archive-get "$1" "$2"; }

# archive_ids prints the archive's directories, one for each database that it has served, the newest first.
archive_ids() { backrest repo-ls "archive/${at[ARCHIVE]}" --filter='^[0-9]+-[0-9]+$' | sort -t- -k2,2nr; }

open_archive() {
  local ids content
  # An archive that exists already goes on, since it may have been set up for the node's identity.
  [[ ${at[TYPE]} != azure || -n ${at[ACCOUNT_KEY]} ]] || unusable=$azure_identity
  ids=$(archive_ids) || return
  if [[ -n $ids ]]; then
    content=$(backrest repo-ls "archive/${at[ARCHIVE]}/${ids%%$'\n'*}") && [[ -z $content ]] || return
  fi
  stanza stanza-create --no-online
}

reopen_archive() { stanza stanza-upgrade --no-online; }
