#!/usr/bin/env bash
# Makes one of PODWRIGHT_CANDIDATES the primary.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=handover.sh
source "$files/handover.sh"

read -ra candidates <<<"$PODWRIGHT_CANDIDATES"
((${#candidates[@]} > 0)) || refuse "there is no candidate to switch over to"

step() {
  local candidate address standbys=()
  for candidate in "${candidates[@]}"; do
    resolve "$candidate.$PODWRIGHT_PEER_DOMAIN" || continue
    if is_primary "${addresses[0]}"; then return; fi
    standbys+=("${addresses[0]}")
  done
  for address in "${standbys[@]}"; do
    inspect "$address" || continue
    if hand_over "${info[master_host]:-}" "$address"; then return; fi
  done
  return 1
}

await 300 step || fail "no candidate caught up with $PODWRIGHT_FROM and took over: $PODWRIGHT_CANDIDATES"
log "$PODWRIGHT_FROM has handed over"
