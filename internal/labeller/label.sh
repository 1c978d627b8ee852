#!/bin/sh
# Keeps this Pod's role label as the engine's file says, and takes the primary's label from a former primary,
# which may be dead or cut off. It needs only sh, cat, mkdir, mkfifo, sleep and curl.
#
# Beside the role's file are:
#   wake       a pipe. An empty line in it has the role read at once
#   announced  the role that this script has last acted on, and the last that was not none. It outlives the container
#   stranded   the name and address of each other member whose kubelet is silent, for the engine to read
#   fact.*     conditions that a preset wants in this Pod's annotation
#   lost       what a preset says there of lost writes
set -eu

files=${0%/*} role_file='' primary_value='' replica_value=''
# shellcheck source=/dev/null
. "$files/label.conf"
run_dir=${role_file%/*}
role_key=${PODWRIGHT_ROLE_LABEL:-$PODWRIGHT_LABEL_DOMAIN/role}
# This annotation counts elections, so that two members can tell whose was the later without comparing clocks.
term_key=$PODWRIGHT_LABEL_DOMAIN/primary-term
account=/var/run/secrets/labeller
host=$KUBERNETES_SERVICE_HOST
case $host in *:*) host="[$host]" ;; esac
pods=https://$host:$KUBERNETES_SERVICE_PORT/api/v1/namespaces/$POD_NAMESPACE/pods
survey_seconds=10
# The Role names Pods in steps of this many.
names_at_a_time=16
newline='
'

log() { echo "podwright: $*" >&2; }

# request CURL-ARGUMENTS... The token goes through standard input, since arguments can be read by any process.
request() {
  printf 'Authorization: Bearer %s\n' "$(cat "$account/token")" |
    curl --silent --show-error --fail-early --globoff --noproxy '*' --max-time 20 --cacert "$account/ca.crt" --header @- "$@"
}

# patch POD METADATA
patch() {
  request --fail --output /dev/null --header 'Content-Type: application/merge-patch+json' --request PATCH --data "{\"metadata\":$2}" "$pods/$1"
}

# set_label POD VALUE removes the label if the value is empty.
set_label() {
  if [ -n "$2" ]; then patch "$1" "{\"labels\":{\"$role_key\":\"$2\"}}"; else patch "$1" "{\"labels\":{\"$role_key\":null}}"; fi
}

# read_role sets $role, and $value, which is what the label should hold.
read_role() {
  role=''
  [ ! -e "$role_file" ] || read -r role <"$role_file" || true
  case $role in
  primary) value=$primary_value ;;
  replica) value=$replica_value ;;
  *) role=none value='' ;;
  esac
}

# read_pod JSON sets $is_member, $label, $state, $address, $term and $has_facts. The image has no JSON parser, so this cuts
# the text at each opening brace, and looks only into objects that hold no other. The order of keys does not matter,
# and a quote within a string is escaped, so no annotation can pass for a field.
read_pod() {
  is_member=false label='' address='' term='' has_facts=false
  labels='' before='' ready='' containers_ready=''
  set -f
  IFS='{'
  for part in $1; do
    case $before in *'"labels":') labels=${labels:-${part%%\}*}} ;; esac
    case $part in
    *'"type":"Ready"'*) ready=${part%%\}*} ;;
    *'"type":"ContainersReady"'*) containers_ready=${part%%\}*} ;;
    esac
    case $part in *'"podIP":"'*) address=${part#*\"podIP\":\"} address=${address%%\"*} ;; esac
    case $part in *"\"$PODWRIGHT_LABEL_DOMAIN/facts\":"*) has_facts=true ;; esac
    case $part in *"\"$term_key\":\""*) term=${part#*\""$term_key"\":\"} term=${term%%\"*} ;; esac
    before=$part
  done
  unset IFS
  set +f
  case $term in '' | 0* | *[!0-9]*) term=0 ;; esac
  case $labels in *"\"$PODWRIGHT_LABEL_DOMAIN/cluster\":\"$PODWRIGHT_CLUSTER\""*) is_member=true ;; esac
  case $labels in *"\"$role_key\":\""*) label=${labels#*\""$role_key"\":\"} label=${label%%\"*} ;; esac
  # The node controller changes only Ready. A kubelet gives a reason, as for a failed probe or a readiness gate.
  case $ready in
  *'"status":"True"'*) state=ready ;;
  *'"reason":'*) state=unready ;;
  *) case $containers_ready in *'"status":"True"'*) state=stranded ;; *) state=unready ;; esac ;;
  esac
}

# was_elected_earlier NAME compares the Pod just read with this one. Of two that were elected at once, the higher number wins.
# Nothing is known of a Pod with no term, whose labeller may be an older one.
was_elected_earlier() {
  [ "$term" -gt 0 ] || return 1
  if [ "$term" = "$own_term" ]; then [ "${1##*-}" -lt "${POD_NAME##*-}" ]; else [ "$term" -lt "$own_term" ]; fi
}

# note_pod NAME JSON adds one member to what survey finds.
note_pod() {
  read_pod "$2"
  if [ "$1" = "$POD_NAME" ]; then
    own_label=$label own_state=$state own_term=$term last_term=$term
    $has_facts || stated=''
  elif $is_member; then
    [ "$label" != "$primary_value" ] || rivals="$rivals $1"
    [ "$label/$state" != "$primary_value/ready" ] || was_elected_earlier "$1" || has_successor=true
    [ "$term" -le "$last_term" ] || last_term=$term
    [ "$state" != stranded ] || silent="$silent$1 $address$newline"
  fi
}

# list_names listed|all sets $names. The file of members lags behind a scale-out, and lacks a member that is being scaled
# away, so all adds the spare names that the Role allows.
list_names() {
  names=' ' count=0
  while read -r name; do names="$names$name " count=$((count + 1)); done <"$files/members"
  [ "$1" = all ] || return 0
  number=$(((count / names_at_a_time + 1) * names_at_a_time))
  while [ "$number" -gt 0 ]; do
    number=$((number - 1))
    name=${POD_NAME%-*}-$number
    case $names in *" $name "*) ;; *) names="$names$name " ;; esac
  done
}

# survey listed|all reads Pods over one connection, this one first. It sets $own_label, $own_state, $own_term, $last_term,
# $silent, $rivals, which are the others with the primary's label, and $has_successor, if a ready one may have been elected later.
survey() {
  own_label='' own_state='' own_term=0 last_term=0 rivals='' has_successor=false silent=''
  list_names "$1"
  set -- "$pods/$POD_NAME?pretty=false"
  for name in $names; do
    [ "$name" = "$POD_NAME" ] || set -- "$@" "$pods/$name?pretty=false"
  done
  answers=$(request --write-out '\n%{http_code} %{url_effective}\n' "$@") || return 1
  set -f
  IFS=$newline
  # shellcheck disable=SC2086
  set -- $answers
  unset IFS
  set +f
  body=''
  for line; do
    case $line in
    '200 https://'*) name=${line##*/} && note_pod "${name%%\?*}" "$body" ;;
    # A member may have no Pod, and a tenant has no right to a name that is not in use.
    40[34]' https://'*) ;;
    [0-9][0-9][0-9]' https://'*) log "the API server answers $line" && return 1 ;;
    *) body=$line ;;
    esac
  done
  [ -n "$own_state" ] || { log "this Pod's account may not get the Pod $POD_NAME" && return 1; }
}

# take_label TERM follows a survey, during which another member may have taken over.
take_label() {
  read_role
  [ "$role" = primary ] || return 1
  patch "$POD_NAME" "{\"labels\":{\"$role_key\":\"$value\"},\"annotations\":{\"$term_key\":\"$1\"}}" || return 1
  for rival in $rivals; do
    set_label "$rival" '' || return 1
    log "took the former primary $rival out of the primary Service"
  done
}

# A primary that was replaced may not know it yet, so it takes the label only while it is ready and has no ready successor.
may_reclaim() {
  [ -z "$rivals" ] || { [ "$own_state" = ready ] && ! $has_successor; }
}

# reclaim is for a primary that has won no new election, and so keeps its term.
reclaim() {
  survey all || return 1
  if may_reclaim; then take_label "$own_term"; fi
}

# announce acts on a new role. Of all who call themselves the primary, the one that has just become it is right.
# One that has only failed to answer for a while has not just become it.
announce() {
  if [ "$role" != primary ]; then
    set_label "$POD_NAME" "$value" || return 1
  elif [ "$last_role" = primary ]; then
    reclaim || return 1
  else
    survey all && take_label "$((last_term + 1))" || return 1
  fi
  announced=$role
  [ "$role" = none ] || last_role=$role
  echo "$announced $last_role" >"$run_dir/announced"
}

# mend puts back a label that someone has changed. It asks for nothing more while all is well.
mend() {
  if [ "$role" != primary ]; then
    [ "$own_label" = "$value" ] || set_label "$POD_NAME" "$value"
  elif [ "$own_label" != "$value" ] || [ -n "$rivals" ]; then
    if may_reclaim; then reclaim; fi
  fi
}

# list_stranded names a member that two surveys in a row have found so. A member that is not ready itself, or cannot
# ask, names nobody, so that an outage of the API server moves no primary.
list_stranded() {
  [ "$own_state" = ready ] || silent=''
  if [ "$silent" = "$silent_before" ]; then printf '%s' "$silent"; fi >"$run_dir/stranded"
  silent_before=$silent
}

state_facts() {
  conditions=''
  for file in "$run_dir"/fact.*; do
    if [ -e "$file" ] && read -r fact <"$file"; then conditions=${conditions:+$conditions,}$fact; fi
  done
  facts="\\\"conditions\\\":{$conditions}"
  if [ -e "$run_dir/lost" ] && read -r lost <"$run_dir/lost"; then facts="$facts,\\\"lost\\\":\\\"$lost\\\""; fi
  volumes=''
  if [ -e "$run_dir/volumes" ] && read -r volumes <"$run_dir/volumes"; then facts="$facts,\\\"volumes\\\":{$volumes}"; fi
  [ -n "$conditions$volumes" ] && [ "$facts" != "$stated" ] || return 0
  patch "$POD_NAME" "{\"annotations\":{\"$PODWRIGHT_LABEL_DOMAIN/facts\":\"{$facts}\"}}" && stated=$facts
}

# set_timer has the seconds that have passed written to the pipe, once, so that no ticks pile up behind a slow request.
# A file whose writer wakes this script need not be polled.
set_timer() {
  if $is_woken; then set -- "$survey_seconds"; else set -- 2; fi
  { sleep "$1" && echo "$1"; } >&3 &
}

if ! command -v curl >/dev/null; then
  log "this image has no curl: give the labeller one that has, in labellerImage of a preset or primary.labeller.image of an engine"
  exit 1
fi

mkdir -p "$run_dir"
[ -p "$run_dir/wake" ] || mkfifo "$run_dir/wake" || [ -p "$run_dir/wake" ]
exec 3<>"$run_dir/wake"
trap 'exit 0' TERM INT

announced=unknown last_role='' stated='' silent_before='' waited=0 is_woken=false has_timer=false
[ ! -s "$run_dir/announced" ] || read -r announced last_role <"$run_dir/announced"
while :; do
  read_role
  # A file that is being written is empty for a moment.
  if [ "$role" != "$announced" ] && [ -e "$role_file" ] && [ ! -s "$role_file" ]; then sleep 1 && read_role; fi
  if [ "$role" != "$announced" ]; then
    if ! announce; then
      : >"$run_dir/stranded"
      sleep 2
      continue
    fi
  elif [ "$waited" -ge "$survey_seconds" ]; then
    waited=0
    if survey listed; then mend || true; else own_state=''; fi
    list_stranded
  fi
  state_facts || true
  $has_timer || set_timer
  read -r line <&3 || true
  case $line in
  2 | "$survey_seconds") waited=$((waited + line)) has_timer=false ;;
  *) is_woken=true has_timer=true ;;
  esac
done
