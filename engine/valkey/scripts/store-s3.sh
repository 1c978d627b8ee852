# shellcheck shell=bash disable=SC2034,SC2154
# A repository in S3, as archive.sh describes it. The official images have no curl, so a sidecar on the labeller's
# image runs each request that it finds in the directory that both share. s3.go has its few lines.

exchange=$VALKEY_EXCHANGE_DIR
# One request takes at most 5 GiB.
part_size=${VALKEY_PART_SIZE:-$((512 << 20))}
# curl gives up on a request after so many seconds without a byte, and then tries three more times.
silence=${VALKEY_STORE_SILENCE:-120}

# encode TEXT [KEPT] prints the text with S3's percent-encoding, which leaves the kept character alone.
encode() {
  local i letter
  for ((i = 0; i < ${#1}; i++)); do
    letter=${1:i:1}
    if [[ $letter == [A-Za-z0-9._~-] || $letter == "${2:-}" ]]; then printf %s "$letter"; else printf '%%%02X' "'$letter"; fi
  done
}

# key_of PATH has no slash at its start.
key_of() {
  local key=${at[PATH]%/}/$1
  printf %s "${key#/}"
}

# option NAME VALUE prints a line of curl's configuration.
option() {
  local value=${2//\\/\\\\}
  value=${value//\"/\\\"}
  printf '%s = "%s"\n' "$1" "${value//$'\n'/\\n}"
}

# describe METHOD KEY QUERY BODY OUTPUT prints a request. The store checks the body against the digest that is signed.
describe() {
  local url=https:// digest
  [[ -z ${at[PLAIN_HTTP]} ]] || url=http://
  if [[ -n ${at[PATH_STYLE]} ]]; then url+=${at[ENDPOINT]}/${at[BUCKET]}; else url+=${at[BUCKET]}.${at[ENDPOINT]}; fi
  digest=$(sha256sum <"${4:-/dev/null}")
  printf '%s\n' silent show-error globoff path-as-is 'retry = 3' 'connect-timeout = 20' 'speed-limit = 1' "speed-time = $silence"
  option url "$url/$(encode "$2" /)${3:+?$3}"
  option request "$1"
  option aws-sigv4 "aws:amz:${at[REGION]}:s3"
  option user "${at[ACCESS_KEY]}:${at[SECRET_KEY]}"
  option header "x-amz-content-sha256: ${digest%% *}"
  option output "$5"
  option dump-header "$exchange/headers"
  option write-out '%{http_code}'
  [[ -z $4 ]] || option upload-file "$4"
  [[ -z ${at[CA_FILE]} ]] || { cat "${at[CA_FILE]}" >"$exchange/ca.crt" && option cacert "$exchange/ca.crt"; }
}

# request METHOD KEY [QUERY [BODY [OUTPUT]]] fails the script unless the store answers with a success. The query must be
# sorted and encoded, since curl before 8.3 signs it as it is.
request() {
  local output=${5:-$exchange/answer} deadline=$((SECONDS + 300)) status
  rm -f "$exchange/status" "$output"
  describe "$1" "$2" "${3:-}" "${4:-}" "$output" | write_private "$exchange/request"
  until [[ -e $exchange/status ]]; do
    [[ ! -e $exchange/request ]] || ((SECONDS < deadline)) || fail "the sidecar with curl does not run"
    sleep 0.1
  done
  [[ $(<"$exchange/status") == 0 ]] || fail "the store at ${at[ENDPOINT]} cannot be reached: $(tail -n 2 "$exchange/errors")"
  status=$(<"$exchange/code")
  [[ $status == 2?? ]] || fail "the store answers $1 ${2:-${at[BUCKET]}} with $status: $(element Code "$output") $(element Message "$output")"
}

# element NAME FILE prints the text of each such element.
element() { grep -aos "<$1>[^<]*" "$2" | cut -d'>' -f2- || true; }

list() {
  local prefix token='' name names=()
  prefix=$(key_of "${1:+$1/}")
  while :; do
    request GET '' "${token:+continuation-token=$(encode "$token")&}delimiter=%2F&list-type=2&prefix=$(encode "$prefix")"
    # Anything else must not pass for an empty archive.
    grep -q '</ListBucketResult>' "$exchange/answer" || fail "the store's answer is no listing"
    while IFS= read -r name; do
      name=${name%/}
      names+=("${name##*/}")
    done < <(element Key "$exchange/answer" && tr -d '\n' <"$exchange/answer" | grep -ao '<CommonPrefixes> *<Prefix>[^<]*' | cut -d'>' -f3-)
    [[ $(element IsTruncated "$exchange/answer") == true ]] || break
    token=$(element NextContinuationToken "$exchange/answer")
    [[ -n $token ]] || fail "the store's listing is not whole"
  done
  # Retention goes by this order, which not every store keeps.
  listed=()
  if ((${#names[@]} > 0)); then mapfile -t listed < <(printf '%s\n' "${names[@]}" | sort); fi
}

fetch() {
  local name=${1##*/}
  fetched=$exchange/fetched.${name##*.}
  request GET "$(key_of "$1")" '' '' "$fetched"
}

prepare() { staging=$exchange; }

store() {
  if (($(stat --format=%s "$1") > part_size)); then store_in_parts "$1" "$(key_of "$2")"; else request PUT "$(key_of "$2")" '' "$1"; fi
  rm "$1"
}

store_in_parts() {
  local upload number parts='' tag part=$exchange/part
  : >"$part"
  request POST "$2" uploads= "$part"
  upload=uploadId=$(encode "$(element UploadId "$exchange/answer")")
  for ((number = 1; (number - 1) * part_size < $(stat --format=%s "$1"); number++)); do
    dd if="$1" of="$part" bs=1M iflag=skip_bytes,count_bytes skip=$(((number - 1) * part_size)) count="$part_size" status=none
    # The store charges for the parts of an upload until that is ended.
    (request PUT "$2" "partNumber=$number&$upload" "$part") || { (request DELETE "$2" "$upload") || true; exit 1; }
    tag=$(grep -i '^etag:' "$exchange/headers" | tail -n1 | cut -d: -f2- | tr -d ' \r')
    parts+="<Part><PartNumber>$number</PartNumber><ETag>$tag</ETag></Part>"
  done
  printf '<CompleteMultipartUpload>%s</CompleteMultipartUpload>' "$parts" >"$part"
  request POST "$2" "$upload" "$part"
  # This request can fail after its status has been sent.
  grep -q '</CompleteMultipartUploadResult>' "$exchange/answer" || fail "the store did not join the parts: $(element Message "$exchange/answer")"
}

remove() { request DELETE "$(key_of "$1")"; }
