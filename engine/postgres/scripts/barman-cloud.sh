# shellcheck shell=bash disable=SC2154
# barman-cloud, as repository.sh describes it.

configure() {
  # A backup's record spells times in the session's zone.
  export PGTZ=UTC
  [[ -z ${at[CA_FILE]} ]] || export AWS_CA_BUNDLE=${at[CA_FILE]} REQUESTS_CA_BUNDLE=${at[CA_FILE]}
  # These are meant for pgBackRest, to which this member has yet to change.
  [[ $compression != @(lz4|zstd) ]] || compression=
  compress=("--${compression:-gzip}") upload=()
  [[ $compression != none ]] || compress=()
  ((parallelism == 0)) || upload=("--jobs=$parallelism")
  case ${at[TYPE]} in
  s3)
    store=(--cloud-provider=aws-s3 "--endpoint-url=${at[URL]}" "s3://${at[BUCKET]}${at[PATH]}")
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
    # For this store the tool writes each tar file whole to /tmp, and by default ends one at 100 GB.
    upload+=(--max-archive-size=256MiB)
    [[ -z ${at[KEY_FILE]} ]] || export GOOGLE_APPLICATION_CREDENTIALS=${at[KEY_FILE]}
    ;;
  azure)
    store=(--cloud-provider=azure-blob-storage "https://${at[ACCOUNT]}.${at[ENDPOINT]}/${at[BUCKET]}${at[PATH]}")
    [[ -z ${at[ACCOUNT_KEY]} ]] || export AZURE_STORAGE_ACCOUNT=${at[ACCOUNT]} AZURE_STORAGE_KEY=${at[ACCOUNT_KEY]}
    if [[ -n ${at[PATH_STYLE]} ]]; then
      store[1]=${at[URL]}/${at[ACCOUNT]}/${at[BUCKET]}${at[PATH]}
      export AZURE_STORAGE_CONNECTION_STRING="AccountName=${at[ACCOUNT]};AccountKey=${at[ACCOUNT_KEY]};BlobEndpoint=${at[URL]}/${at[ACCOUNT]}"
    fi
    ;;
  esac
  store=("${store_options[@]}" "${store[@]}")
}

# barman PROGRAM [ARGUMENTS...]
barman() { noted "barman-cloud-$1" "${store[@]}" "${at[ARCHIVE]}" "${@:2}"; }

list_archives() { :; }

# The tool's library is known only to the Python that its programs name.
ask_archive() {
  local python=(python3) program
  if program=$(command -v barman-cloud-backup); then read -ra python < <(sed -n '1s/^#! *//p' "$program"); fi
  noted "${python[@]}" -B "$files/archive.py" barman-cloud "${store[@]}" "${at[ARCHIVE]}" "${wal_options[@]}" -- "$@"
}

take_backup() { barman backup "${compress[@]}" "${upload[@]}" "${tool_options[@]}" --immediate-checkpoint "--host=$run_dir" "--port=$PGPORT" --user=postgres --verbose; }
expire() { barman backup-delete "--retention-policy=REDUNDANCY $1"; }

fetch_backup() {
  rm -rf "$data_dir"
  barman restore "$1" "$data_dir" "${@:3}"
}

push_wal() { barman wal-archive "$1" "${compress[@]}" "${wal_options[@]}"; }

# Version 3.20 makes a spool under /var/tmp, which is read-only here. Older ones have no spool, and refuse the option.
get_wal() {
  local usage=$run_dir/wal-restore.usage own_spool=()
  [[ -s $usage ]] || barman-cloud-wal-restore --help >"$usage" || true
  if [[ $(<"$usage") == *--spool-dir* ]]; then own_spool=("--spool-dir=$run_dir/barman"); fi
  barman wal-restore "$1" "$2" "${own_spool[@]}"
}

open_archive() { barman check-wal-archive; }
reopen_archive() { :; }
