# shellcheck shell=bash disable=SC2154
# Has a primary refuse writes once it is cut off from enough members to replace it, since it would lose them.
# This is set at run time, because a primary that has had no replica yet must take writes.
# It needs lib.sh and handover.sh, and keep_write_quorum needs election.sh.

# Replicas answer, and the server counts them, once a second. So writes stop within five seconds.
max_lag=3
next_quorum=0

is_configured() { grep -qE "^min-(replicas|slaves)-$1 " "$files/server.conf"; }

# require_replicas HOST COUNT leaves alone what spec.config sets.
require_replicas() {
  local settings=(min-replicas-to-write "$2")
  ! is_configured to-write || return 0
  is_configured max-lag || settings+=(min-replicas-max-lag "$max_lag")
  server "$1" config set "${settings[@]}" >/dev/null
}

# ask_quorum HOST sets $required, $info and $replicas.
ask_quorum() {
  required=$(server "$1" config get min-replicas-to-write) && required=${required##*$'\n'} && inspect "$1" && list_replicas
}

# keep_write_quorum runs on the primary. Silence never lowers the number: only a replica that is there and is being copied
# does, or a shorter list of members once writes are refused. A Pod that is missing from the list may be about to return.
keep_write_quorum() {
  local required connected members wanted copying listed=true
  ((SECONDS >= next_quorum)) || return 0
  next_quorum=$((SECONDS + 5))
  list_members || listed=false addresses=()
  ask_quorum "$POD_IP" || return 1
  connected=${info[connected_slaves]}
  # DNS can trail a new replica.
  members=$((${#addresses[@]} > connected ? ${#addresses[@]} : connected + 1))
  # With this many on its side, the rest are no majority of the Sentinels.
  wanted=$(((members - 1) / 2))
  copying=$((connected - ${#replicas[@]}))
  if ((wanted < required)) && { ! $listed || ((${info[min_slaves_good_slaves]:-0} >= required)); }; then
    wanted=$required
  elif ((${#replicas[@]} >= wanted)); then
    next_quorum=$((SECONDS + 15))
  elif ((copying > 0)); then
    wanted=${#replicas[@]}
  elif ((required < wanted)); then
    wanted=$required
  fi
  ((wanted == required)) || require_replicas "$POD_IP" "$wanted"
}

# leave_write_quorum runs on a replica that stops, so that its primary does not refuse writes until DNS has caught up.
leave_write_quorum() {
  local required primary
  inspect "$POD_IP" && [[ ${info[master_link_status]:-} == up ]] || return 0
  primary=${info[master_host]}
  ask_quorum "$primary" || return 1
  local others=$((${#replicas[@]} - 1))
  ((others < 0 || others >= required)) || require_replicas "$primary" "$others"
}
