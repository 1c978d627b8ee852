# shellcheck shell=bash disable=SC2154
# Moves the primary's role without losing an acknowledged write. It needs lib.sh.

is_primary() { inspect "$1" && [[ ${info[role]} == master && ${info[master_failover_state]} == no-failover ]]; }

failover_ended() { inspect "$1" && [[ ${info[master_failover_state]} == no-failover ]]; }

# is_stranded ADDRESS says whether the labeller has found that a member's kubelet is silent.
is_stranded() {
  local address
  [[ -s $run_dir/stranded ]] || return 1
  while read -r _ address; do [[ $address != "$1" ]] || return 0; done <"$run_dir/stranded"
  return 1
}

# list_replicas sets $replicas to the addresses in $info that are online.
list_replicas() {
  local i count=${info[connected_slaves]} pattern='^ip=([^,]+),.*state=online'
  replicas=()
  for ((i = 0; i < count; i++)); do
    if [[ ${info[slave$i]:-} =~ $pattern ]]; then replicas+=("${BASH_REMATCH[1]}"); fi
  done
}

# hand_over FROM TO. The server's FAILOVER holds writes back until the replica has them all, which
# Sentinel's does not. The new primary then tells the Sentinels.
hand_over() {
  local address replicas
  inspect "$2" && [[ ${info[master_link_status]:-} == up && ${info[slave_priority]} != 0 ]] && is_primary "$1" || return 1
  list_replicas
  server "$1" failover to "$2" "$port" timeout 5000 >/dev/null || return 1
  if ! await 20 failover_ended "$1"; then
    # Writes would stay held for as long as the replica is silent.
    server "$1" failover abort >/dev/null || true
    return 1
  fi
  is_primary "$2" || return 1
  for address in "${replicas[@]}"; do
    [[ $address == "$2" ]] || server "$address" replicaof "$2" "$port" >/dev/null || true
  done
}
