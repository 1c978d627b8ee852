#!/usr/bin/env bash
# Runs Sentinel, and keeps it, the role label and the readiness probe in step with this Pod's server.
# Sentinel's own file is never read again: after a restart the addresses in it belong to other Pods.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=disk.sh
source "$files/disk.sh"
# shellcheck source=election.sh
source "$files/election.sh"
# shellcheck source=handover.sh
source "$files/handover.sh"
# shellcheck source=certificate.sh
source "$files/certificate.sh"
# shellcheck source=quorum.sh
source "$files/quorum.sh"

sentinel_pid='' label=unknown settled=''
orphaned_at=$SECONDS next_search=0 next_upkeep=0 next_renewal=0 next_label=0 next_relief=0 evict_at='' whole_at=$SECONDS
# What is wrong with replication must last this many seconds, so that a restart or a failover raises no alarm.
patience=60

stop_sentinel() {
  if [[ -n $sentinel_pid ]] && kill "$sentinel_pid" 2>/dev/null; then wait "$sentinel_pid" || true; fi
  sentinel_pid=''
}

sentinel_runs() { [[ -n $sentinel_pid ]] && kill -0 "$sentinel_pid" 2>/dev/null; }

# start_sentinel PRIMARY EPOCH. Sentinels adopt the primary with the highest epoch that any of them announces.
# The ID comes from the Pod's name, so that a replaced Pod does not count as one more voter.
# After a split vote the Sentinels wait for twice failover-timeout, so that is short.
start_sentinel() {
  local id password quorum=2
  stop_sentinel
  if list_members; then quorum=$((${#addresses[@]} / 2 + 1)); fi
  id=$(sha1sum <<<"$POD_NAME.$group")
  password=$(escape "$REPLICATION_PASSWORD")
  (
    umask 077
    cat >"$run_dir/sentinel.conf" <<END
$(network_config "$sentinel_port")
dir "$run_dir"
requirepass "$password"
sentinel myid ${id%% *}
sentinel announce-ip $POD_IP
sentinel monitor $group $1 $port $quorum
sentinel auth-user $group $group
sentinel auth-pass $group "$password"
sentinel down-after-milliseconds $group ${VALKEY_DOWN_AFTER}000
sentinel failover-timeout $group 10000
sentinel config-epoch $group $2
sentinel current-epoch $2
END
  )
  "$flavour-server" "$run_dir/sentinel.conf" --sentinel </dev/null &
  sentinel_pid=$!
}

# ask_sentinel fills $view with what this Pod's Sentinel knows of the primary.
declare -A view
ask_sentinel() {
  local name value
  view=()
  while read -r name && read -r value; do
    view[$name]=$value
  done < <(sentinel "$POD_IP" master "$group" 2>/dev/null)
  [[ -n ${view[ip]:-} ]]
}

# record ROLE writes the history down, and makes the server fit for promotion.
record() {
  last_role=$1
  save_history && server "$POD_IP" config set proc-title-template "$(title)" >/dev/null || return 1
  [[ -e $run_dir/stopping ]] || server "$POD_IP" config set replica-priority 100 >/dev/null
}

# report_loss runs on a new primary. After a handover, its Sentinel still takes the former one for a healthy primary.
# The offsets count the Sentinels' own messages too, so they cannot say whether a client's write is among the lost.
report_loss() {
  [[ ${view[ip]} == "$POD_IP" || ${view[flags]} == *_down* ]] || return 0
  TZ=UTC0 printf 'it took over at %(%FT%TZ)T with no handover, so any write that had not reached it is lost\n' -1 | write_private "$run_dir/lost" || true
}

# However this member was promoted, it starts a term that outranks what any Sentinel remembers.
settle_as_primary() {
  if [[ $last_role != primary || -e $run_dir/unannounced ]]; then
    local epoch=0
    if ask_sentinel; then
      epoch=${view[config-epoch]}
      report_loss
    fi
    term=$((term > epoch ? term + 1 : epoch + 1))
    term=$((term > EPOCHSECONDS ? term : EPOCHSECONDS))
  fi
  [[ $origin != none ]] || origin=$(new_origin)
  record primary || return 1
  rm -f "$run_dir/unannounced"
  start_sentinel "$POD_IP" "$term"
}

settle_as_replica() {
  ask_history "$1" && [[ $peer_origin != none ]] || return 1
  # Clients that stay connected to a former primary would get errors for ever. They go once the Service has moved.
  [[ $last_role != primary ]] || evict_at=$((SECONDS + 5))
  origin=$peer_origin term=$peer_term
  # Once it is promoted, it must take writes before the other replicas have found it.
  require_replicas "$POD_IP" 0 && record replica || return 1
  sentinel_runs || start_sentinel "$1" 0
}

# Sentinel never forgets a member, and those that are gone would count against its majority.
track_members() {
  list_members && ask_sentinel && [[ ${view[flags]} == master ]] || return 0
  local count=${#addresses[@]}
  if ((${view[num-other-sentinels]} >= count || ${view[num-slaves]} >= count)); then
    # After SENTINEL RESET it would know no replica for ten seconds. A new process asks at once.
    start_sentinel "${view[ip]}" "${view[config-epoch]}"
  elif [[ ${view[quorum]} != $((count / 2 + 1)) ]]; then
    sentinel "$POD_IP" set "$group" quorum $((count / 2 + 1)) >/dev/null
  fi
}

# follow_secrets starts Sentinel again, with what it knows, when its password or its certificates have changed.
follow_secrets() {
  local before=$REPLICATION_PASSWORD changed=false
  load_login
  [[ $REPLICATION_PASSWORD == "$before" ]] || changed=true
  if ((SECONDS >= next_renewal)); then
    if follow_certificate; then changed=true; fi
    next_renewal=$((SECONDS + 15))
  fi
  $changed && sentinel_runs || return 0
  if REPLICATION_PASSWORD=$before ask_sentinel; then start_sentinel "${view[ip]}" "${view[config-epoch]}"; else stop_sentinel; fi
}

# report_replication FAULT states the condition. The fault is empty if there is none.
report_replication() {
  if [[ -z $1 ]]; then
    whole_at=$SECONDS
    state_fact Replicating True Streaming "every replica is in step"
  elif ((SECONDS - whole_at > patience)); then
    state_fact Replicating False NotStreaming "$1"
  else
    state_fact Replicating Unknown Joining "$1"
  fi
}

count_replicas() {
  list_members && inspect "$POD_IP" || return 0
  list_replicas
  if ((${#addresses[@]} == 1)); then
    whole_at=$SECONDS
    state_fact Replicating Unknown Joining "no replica has an address"
  elif ((${#replicas[@]} >= ${#addresses[@]} - 1)); then
    report_replication ''
  else
    report_replication "${#replicas[@]} of $((${#addresses[@]} - 1)) replicas are in step"
  fi
}

# set_label ROLE tells the labeller. It does so once a minute anyway, since the last release's mends a label only when woken.
set_label() {
  [[ $1 != "$label" ]] || ((SECONDS >= next_label)) || return 0
  label=$1 next_label=$((SECONDS + 60))
  echo "$label" >"$run_dir/role"
  echo >&"$wake"
}

# relieve PRIMARY takes the role from a primary whose kubelet is silent. Sentinel sees no fault in that one, while
# Kubernetes has taken it out of its Service.
relieve() {
  ((SECONDS >= next_relief)) && [[ ! -e $run_dir/stopping ]] && is_stranded "$1" || return 0
  next_relief=$((SECONDS + 10))
  log "taking over from $1, whose kubelet is silent"
  hand_over "$1" "$POD_IP" || true
}

# on_serving ROLE PRIMARY runs each second while the server is the primary, or is in step with it.
on_serving() {
  orphaned_at=$SECONDS
  if [[ $settled != "$*" ]] || ! sentinel_runs; then
    "settle_as_$1" "$2" || return 0
    log "serving as a $1; the primary is $2"
    settled=$*
  fi
  set_label "$1"
  [[ $1 == primary ]] || report_replication ''
  echo "$EPOCHSECONDS" >"$run_dir/serving"
  if [[ -n $evict_at ]] && ((SECONDS >= evict_at)); then
    [[ $1 == primary ]] || server "$POD_IP" client kill user default >/dev/null || true
    evict_at=''
  fi
  if [[ $1 == primary ]]; then keep_write_quorum || true; else relieve "$2"; fi
  if ((SECONDS >= next_upkeep)); then
    track_members || true
    [[ ! -e $run_dir/lost ]] || find "$run_dir/lost" -mmin +1440 -delete || true
    if [[ $1 == primary ]]; then count_replicas; fi
    next_upkeep=$((SECONDS + 15))
  fi
}

on_idle() {
  settled=''
  set_label ''
  : >"$run_dir/serving"
}

# on_orphaned STATE runs each second while the server is a replica without a working link.
on_orphaned() {
  on_idle
  : >"$run_dir/unannounced"
  if [[ $1 == sync ]]; then orphaned_at=$SECONDS whole_at=$SECONDS; fi
  report_replication "it has no link to a primary${explained:+: $explained}"
  [[ $1 != sync ]] && ((SECONDS >= next_search)) || return 0
  seek_primary $((SECONDS - orphaned_at)) || true
  next_search=$((SECONDS + 3))
}

# watch_server reads the server's role from one long-lived client, so that a quiet second starts no process.
watch_server() {
  local line newer role primary state answered=''
  exec {roles}< <(REDISCLI_AUTH=$REPLICATION_PASSWORD exec "${client[@]}" --user "$group" -h "$POD_IP" -p "$port" --csv -r -1 -i 1 role 2>/dev/null)
  local client_pid=$!
  while read -r -u "$roles" line; do
    # Answers pile up while a step runs, and only the last is true.
    while read -r -t 0 -u "$roles" && read -r -u "$roles" newer; do line=$newer; done
    follow_secrets
    measure_disk
    IFS=, read -r role primary _ state _ <<<"${line//\"/}"
    case $role/$state in
    master/*) on_serving primary "$POD_IP" ;;
    slave/connected) on_serving replica "$primary" ;;
    slave/*) on_orphaned "$state" ;;
    *) break ;;
    esac
    answered=true
  done
  kill "$client_pid" 2>/dev/null || true
  exec {roles}<&-
  # Sentinel drops a server's clients whenever it changes its role, so one lost connection means nothing.
  [[ -z $answered ]] || return 0
  if distrusts_itself; then explain "the TLS Secret has no ca.crt, and no authority in the image has signed its certificate"; fi
  on_idle && orphaned_at=$SECONDS && sleep 2
}

trap 'exit 0' TERM INT
trap stop_sentinel EXIT
mkdir -p "$run_dir" "$data_dir"
[[ -p $run_dir/wake ]] || mkfifo "$run_dir/wake" || [[ -p $run_dir/wake ]]
exec {wake}<>"$run_dir/wake"
trust_authority
while :; do
  load_history
  follow_secrets
  measure_disk
  watch_server
done
