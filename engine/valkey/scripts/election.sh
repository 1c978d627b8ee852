# shellcheck shell=bash disable=SC2034,SC2154
# Finds a primary for a server that has none. Sentinel can only replace a primary that it has seen, and
# only with a majority, which leaves out a cold start and a cluster of two. It needs lib.sh.

# list_members sets $addresses. An answer that lacks this Pod is out of date.
list_members() { resolve "$PODWRIGHT_PEER_DOMAIN" && [[ " ${addresses[*]} " == *" $POD_IP "* ]]; }

# explain REASON logs each new reason once.
explain() {
  [[ $1 == "${explained:-}" ]] || log "$1"
  explained=$1
}

has_keys() { [[ " ${!info[*]}" == *" db"[0-9]* ]]; }

# rank ADDRESS prints text that sorts the best member last, from $info and the member's history.
# One that has replicated since it started comes before any that has only read its own disk.
rank() {
  local offset=0 keys=0 led=0
  [[ ${info[slave_priority]} == 0 ]] || offset=$((info[slave_repl_offset] + 1))
  if has_keys; then keys=1; fi
  [[ $peer_role != primary ]] || led=1
  printf '%d %020d %020d %d %s' "$keys" "$offset" "$peer_term" "$led" "$1"
}

# follow ADDRESS refuses a primary with another data set, since following it would erase this one.
follow() {
  ask_history "$1" && [[ $peer_role == primary ]] && inspect "$POD_IP" && [[ ${info[role]} == slave && ${info[loading]} == 0 ]] || return 0
  if has_keys && [[ $origin != "$peer_origin" ]]; then
    explain "not following $1: its data does not descend from this member's. Delete the PVCs of the side that is not wanted"
  elif [[ ${info[master_host]}:${info[master_port]} != "$1:$port" ]]; then
    explain "following $1"
    origin=$peer_origin
    save_history || return 0
    server "$POD_IP" replicaof "$1" "$port" >/dev/null
  fi
}

# may_lead SECONDS says whether the best member has gone without a primary for long enough.
may_lead() {
  local address
  inspect "$POD_IP" && [[ ${info[role]} == slave ]] || return 1
  if [[ ${info[slave_priority]} != 0 ]]; then
    # Sentinel may promote this member or another, and has the first turn.
    (($1 > VALKEY_DOWN_AFTER + 30)) || return 1
    for address in "${addresses[@]}"; do
      [[ $(sentinel "$address" master "$group" 2>/dev/null) != *failover_in_progress* ]] || return 1
    done
  elif [[ -n ${PODWRIGHT_CONTESTED:-} || -n ${VALKEY_STATEFULSET_POD:-} && $last_role != primary ]]; then
    # A better member may be starting too, and DNS takes 30 seconds to show it.
    (($1 > 45))
  fi
}

# seek_primary SECONDS follows the primary if there is one. Otherwise it promotes this member if it is the
# best, and only if every member that has a Pod answers: a silent one may be a primary behind a partition.
seek_primary() {
  local address primaries=() silent='' best='' candidate
  resolve "$PODWRIGHT_PEER_DOMAIN" || return 0
  [[ " ${addresses[*]} " == *" $POD_IP "* ]] || silent="DNS, which does not list this Pod yet"
  for address in "${addresses[@]}"; do
    if ! inspect "$address" || [[ ${info[loading]} != 0 ]]; then
      silent=$address
    elif [[ ${info[role]} == master ]]; then
      primaries+=("$address")
    elif [[ ${info[master_link_status]} == down && ${info[master_failover_state]} == no-failover ]] && ask_history "$address"; then
      candidate=$(rank "$address")
      [[ $candidate < $best ]] || best=$candidate
    else
      silent="the primary of $address"
    fi
  done
  if ((${#primaries[@]} > 0)); then
    # Of two, Sentinel demotes one.
    ((${#primaries[@]} > 1)) || follow "${primaries[0]}"
  elif [[ -n $silent ]]; then
    explain "no primary is in sight; waiting for $silent"
  elif [[ ${best##* } != "$POD_IP" ]]; then
    explain "there is no primary; waiting for ${best##* }, which has the best data"
  elif [[ ! -e $run_dir/stopping ]] && may_lead "$1"; then
    explain "there is no primary, and this member has the best data"
    server "$POD_IP" replicaof no one >/dev/null
  fi
}
