# shellcheck shell=bash disable=SC2154
# barman-cloud, as repository.sh describes it.

configure() {
  # Its list of backups spells times in the session's zone, without saying which.
  export PGTZ=UTC
  [[ -z ${at[CA_FILE]} ]] || export AWS_CA_BUNDLE=${at[CA_FILE]} REQUESTS_CA_BUNDLE=${at[CA_FILE]}
  case ${at[TYPE]} in
  s3)
    store=(--cloud-provider=aws-s3 "--endpoint-url=https://${at[ENDPOINT]}" "s3://${at[BUCKET]}${at[PATH]}")
    # Many compatible stores reject the checksums that recent clients send unasked.
    export AWS_DEFAULT_REGION=${at[REGION]} AWS_REQUEST_CHECKSUM_CALCULATION=${AWS_REQUEST_CHECKSUM_CALCULATION:-when_required}
    [[ -z ${at[ACCESS_KEY]} ]] || export AWS_ACCESS_KEY_ID=${at[ACCESS_KEY]} AWS_SECRET_ACCESS_KEY=${at[SECRET_KEY]} AWS_EC2_METADATA_DISABLED=true
    if [[ -z ${at[PATH_STYLE]} ]]; then
      # With an endpoint of its own, the client defaults to path style.
      export AWS_CONFIG_FILE=$files/aws-virtual-hosts.conf
    fi
    ;;
  gcs)
    store=(--cloud-provider=google-cloud-storage "gs://${at[BUCKET]}${at[PATH]}")
    [[ -z ${at[KEY_FILE]} ]] || export GOOGLE_APPLICATION_CREDENTIALS=${at[KEY_FILE]}
    ;;
  azure)
    store=(--cloud-provider=azure-blob-storage "https://${at[ACCOUNT]}.${at[ENDPOINT]}/${at[BUCKET]}${at[PATH]}")
    [[ -z ${at[ACCOUNT_KEY]} ]] || export AZURE_STORAGE_ACCOUNT=${at[ACCOUNT]} AZURE_STORAGE_KEY=${at[ACCOUNT_KEY]}
    ;;
  esac
}

# barman PROGRAM [ARGUMENTS...]
barman() { noted "barman-cloud-$1" "${store[@]}" "${at[ARCHIVE]}" "${@:2}"; }

list_archives() { :; }

list_backups() {
  local list
  list=$(barman backup-list --format=json) || return
  python3 -c '
import calendar, datetime, json, sys, time
for b in sorted(json.load(sys.stdin)["backups_list"], key=lambda b: b["backup_id"]):
    if b["status"] == "DONE":
        exact = b.get("end_time_iso")
        end = datetime.datetime.fromisoformat(exact).timestamp() if exact else calendar.timegm(time.strptime(b["end_time"]))
        print(b["backup_id"], int(b["end_wal"][:8], 16), b["end_xlog"], int(end), b.get("systemid"))
' <<<"$list"
}

take_backup() {
  barman backup --gzip --immediate-checkpoint "--host=$run_dir" "--port=$PGPORT" --user=postgres --verbose || return
  (($1 == 0)) || barman backup-delete "--retention-policy=REDUNDANCY $1"
}

fetch_backup() {
  rm -rf "$data_dir"
  barman restore "$1" "$data_dir" "${@:3}"
}

push_wal() { barman wal-archive "$1" --gzip; }
get_wal() { barman wal-restore "$1" "$2"; }

read_history() {
  local copy=$run_dir/history.$BASHPID
  get_wal "$1" "$copy" || return
  cat "$copy"
  rm "$copy"
}

open_archive() { barman check-wal-archive; }
reopen_archive() { :; }
