# shellcheck shell=bash disable=SC2034
# What every script needs. Sourcing it starts no process and writes nothing.
# shellcheck source=../../internal/preset/prelude.sh
source "${BASH_SOURCE[0]%/*}/prelude.sh"
shopt -s nullglob
export LC_ALL=C

# The root of a volume may hold lost+found, which is not ours to delete.
data_dir=${VALKEY_VOLUME:-/data}/valkey
run_dir=${VALKEY_RUN_DIR:-/tmp/valkey}
port=6379
sentinel_port=26379
# Members and Sentinels log in under this name. It differs between clusters, so one that inherits
# a Pod's address is left alone even if it has the same passwords.
group=$PODWRIGHT_CLUSTER.$POD_NAMESPACE

flavour=valkey
hash valkey-server 2>/dev/null || flavour=redis

tls_dir=${PODWRIGHT_TLS_DIR:-}
# A member keeps the authorities that it trusts here. certificate.sh says why.
trusted=$run_dir/authorities.crt

# use_authority FILE sets $client, and $authority unless the file is missing or empty.
use_authority() {
  client=("$flavour-cli" -e) authority=''
  [[ -n $tls_dir ]] || return 0
  [[ ! -s $1 ]] || authority=$1
  client+=(--tls --cert "$tls_dir/tls.crt" --key "$tls_dir/tls.key" ${authority:+--cacert "$authority"})
}
if [[ -s $trusted ]]; then use_authority "$trusted"; else use_authority "$tls_dir/ca.crt"; fi

# The replication password that this member logs in with can trail the Secret's. follow-secrets.sh says why.
save_login() { mkdir -p "$run_dir/login" && printf '%s' "$REPLICATION_PASSWORD" | write_private "$run_dir/login/REPLICATION_PASSWORD"; }
load_login() { load_secrets "$run_dir/login"; }

# state_fact TYPE STATUS REASON MESSAGE has label.sh tell the planner. No word may hold a quote or a backslash.
declare -A stated
state_fact() {
  [[ ${stated[$1]:-} != "$*" ]] || return 0
  printf '\\"%s\\":{\\"status\\":\\"%s\\",\\"reason\\":\\"%s\\",\\"message\\":\\"%s\\"}\n' "$@" | write_private "$run_dir/fact.$1" || return 0
  stated[$1]=$*
  if [[ -p $run_dir/wake ]]; then echo 1<>"$run_dir/wake"; fi
}

# server HOST COMMAND... and sentinel HOST COMMAND... print the answer. Redis 7's client has no time limit of its own.
server() { REDISCLI_AUTH=$REPLICATION_PASSWORD timeout 10 "${client[@]}" --user "$group" -h "$1" -p "$port" "${@:2}"; }
sentinel() { REDISCLI_AUTH=$REPLICATION_PASSWORD timeout 10 "${client[@]}" -h "$1" -p "$sentinel_port" sentinel "${@:2}"; }

# inspect HOST fills $info with the fields of a server's INFO.
declare -A info
inspect() {
  local text name value
  info=()
  text=$(server "$1" info replication persistence keyspace 2>/dev/null) || return 1
  while IFS=: read -r name value; do
    [[ -z $value ]] || info[$name]=$value
  done <<<"${text//$'\r'/}"
  [[ -n ${info[role]:-} ]]
}

# resolve NAME sets $addresses.
resolve() {
  local address type
  addresses=()
  while read -r address type _; do
    [[ $type != STREAM ]] || addresses+=("$address")
  done < <(timeout 10 getent ahosts "$1.")
  ((${#addresses[@]} > 0))
}

# A member's history is three words, kept beside its data. The origin names the data set, the term grows with
# each promotion, and the last word is the role that the member last had. A server has no place for such
# facts outside its keys, so it shows them to its peers in its process title.
load_history() {
  local member pvc
  origin=none term=0 last_role=none
  [[ ! -s $data_dir/history ]] || read -r origin term last_role <"$data_dir/history"
  # The data of a bootstrap is a new data set, whose backups must not push out those of the snapshot's source.
  if read -r member pvc 2>/dev/null <"$files/from-snapshot" && [[ $member == "$POD_NAME" ]]; then origin=${pvc//-/}; fi
}

save_history() {
  printf '%s %s %s\n' "$origin" "$term" "$last_role" >"$data_dir/history.new"
  sync "$data_dir/history.new"
  mv "$data_dir/history.new" "$data_dir/history"
}

new_origin() { tr -d - </proc/sys/kernel/random/uuid; }

title() { printf '{title} %s %s %s' "$origin" "$term" "$last_role"; }

# ask_history HOST sets $peer_origin, $peer_term and $peer_role.
ask_history() {
  local text pattern='\{title\} ([a-z0-9]+) ([0-9]+) ([a-z]+)$'
  text=$(server "$1" config get proc-title-template 2>/dev/null) && [[ $text =~ $pattern ]] || return 1
  peer_origin=${BASH_REMATCH[1]} peer_term=${BASH_REMATCH[2]} peer_role=${BASH_REMATCH[3]}
}

# escape TEXT spells every byte out, for use between double quotes in a configuration file.
escape() {
  local i
  for ((i = 0; i < ${#1}; i++)); do printf '\\x%02x' "'${1:i:1}"; done
}

# network_config PORT prints the settings that the server and Sentinel share.
network_config() {
  echo "bind ${VALKEY_BIND:-* -::*}"
  if [[ -z $tls_dir ]]; then
    echo "port $1"
    return
  fi
  printf '%s\n' 'port 0' "tls-port $1" 'tls-replication yes' 'tls-auth-clients no' \
    "tls-cert-file $tls_dir/tls.crt" "tls-key-file $tls_dir/tls.key"
  if [[ -n $authority ]]; then echo "tls-ca-cert-file $authority"; else echo 'tls-ca-cert-dir /etc/ssl/certs'; fi
}
