# shellcheck shell=bash disable=SC2154
# pgBackRest, as repository.sh describes it. Settings travel as variables, since it refuses secrets as flags.

configure() {
  export PGBACKREST_PG1_PATH=$data_dir PGBACKREST_PG1_PORT=$PGPORT PGBACKREST_PG1_SOCKET_PATH=$run_dir PGBACKREST_PG1_USER=postgres \
    PGBACKREST_LOCK_PATH=$run_dir/pgbackrest PGBACKREST_SPOOL_PATH=$run_dir/pgbackrest \
    PGBACKREST_LOG_LEVEL_FILE=off PGBACKREST_LOG_LEVEL_CONSOLE=off PGBACKREST_LOG_LEVEL_STDERR=warn PGBACKREST_LOG_TIMESTAMP=n \
    PGBACKREST_REPO1_TYPE=${at[TYPE]/volume/posix} PGBACKREST_REPO1_PATH=${at[PATH]}
  # spec.pod.env may choose otherwise. Bundling spares an object store a request for each small file.
  export PGBACKREST_REPO1_BUNDLE=${PGBACKREST_REPO1_BUNDLE:-y} PGBACKREST_START_FAST=${PGBACKREST_START_FAST:-y} \
    PGBACKREST_ARCHIVE_TIMEOUT=${PGBACKREST_ARCHIVE_TIMEOUT:-600}
  [[ -z ${at[CA_FILE]} ]] || export PGBACKREST_REPO1_STORAGE_CA_FILE=${at[CA_FILE]}
  [[ ${at[TYPE]} == volume ]] || "configure_${at[TYPE]}"
}

configure_s3() {
  export PGBACKREST_REPO1_S3_BUCKET=${at[BUCKET]} PGBACKREST_REPO1_S3_ENDPOINT=${at[ENDPOINT]} PGBACKREST_REPO1_S3_REGION=${at[REGION]}
  [[ -z ${at[PATH_STYLE]} ]] || export PGBACKREST_REPO1_S3_URI_STYLE=path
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

configure_azure() {
  export PGBACKREST_REPO1_AZURE_ACCOUNT=${at[ACCOUNT]} PGBACKREST_REPO1_AZURE_CONTAINER=${at[BUCKET]} PGBACKREST_REPO1_AZURE_ENDPOINT=${at[ENDPOINT]}
  if [[ -n ${at[ACCOUNT_KEY]} ]]; then export PGBACKREST_REPO1_AZURE_KEY=${at[ACCOUNT_KEY]}; else export PGBACKREST_REPO1_AZURE_KEY_TYPE=auto; fi
}

# The image's own configuration file is meant for another database, and may not even be readable.
backrest() { noted pgbackrest --no-config "$@"; }
stanza() { backrest "--stanza=${at[ARCHIVE]}" "$@"; }

list_archives() { backrest repo-ls backup; }

list_backups() {
  stanza info --output=json | python3 -c '
import json, sys
for stanza in json.load(sys.stdin):
    # info exits 0 even if it cannot reach the repository. The lower codes say that there is nothing in it.
    if stanza["status"]["code"] > 3:
        sys.exit("; ".join(repo["status"]["message"] for repo in stanza["repo"]))
    for b in stanza["backup"]:
        if b["archive"]["stop"]:
            print(b["label"], int(b["archive"]["stop"][:8], 16), b.get("lsn", {}).get("stop", "0/0"), b["timestamp"]["stop"], b["database"]["id"])
' 2> >(tee -a "$run_dir/complaints.$$" >&2)
}

take_backup() {
  local retention=(--no-expire-auto)
  (($1 == 0)) || retention=("--repo1-retention-full=$1")
  stanza backup --type=full "${retention[@]}" --log-level-stderr=info
}

fetch_backup() {
  # A delta restore copies only what differs, but takes only a directory that it recognises.
  [[ -e $data_dir/PG_VERSION || -e $data_dir/backup.manifest ]] || rm -rf "$data_dir"
  mkdir -p "$data_dir"
  stanza restore --delta "--set=$1" "--target-timeline=$2" "${@:3}"
}

push_wal() { stanza archive-push "$1"; }
get_wal() { stanza archive-get "$1" "$2"; }

# archive_ids prints the archive's directories, one for each database that it has served, the newest first.
archive_ids() { backrest repo-ls "archive/${at[ARCHIVE]}" --filter='^[0-9]+-[0-9]+$' | sort -t- -k2,2nr; }

# archive-get would need a data directory.
read_history() {
  local ids id status
  ids=$(archive_ids) || return 2
  for id in $ids; do
    status=0
    stanza repo-get --ignore-missing "archive/${at[ARCHIVE]}/$id/$1" || status=$?
    if ((status != 1)) || [[ $1 == "$owner_file" ]]; then return "$status"; fi
  done
  return 1
}

open_archive() {
  local ids content
  ids=$(archive_ids) || return
  if [[ -n $ids ]]; then
    content=$(backrest repo-ls "archive/${at[ARCHIVE]}/${ids%%$'\n'*}") && [[ -z $content ]] || return
  fi
  stanza stanza-create --no-online
}

reopen_archive() { stanza stanza-upgrade --no-online; }
