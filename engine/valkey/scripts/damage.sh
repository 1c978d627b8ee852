# shellcheck shell=bash disable=SC2154
# Lets a replica whose append-only log cannot be read start empty. It needs lib.sh, and runs in the data directory.

# find_successor succeeds if a primary has this member's data set, in its term or a later one.
# A restarted replica is overwritten by such a primary anyway.
find_successor() {
  local address
  resolve "$PODWRIGHT_PEER_DOMAIN" || return 1
  for address in "${addresses[@]}"; do
    if inspect "$address" && [[ ${info[role]} == master ]] && ask_history "$address"; then
      if [[ $peer_role == primary && $peer_origin == "$origin" ]] && ((peer_term >= term)); then return 0; fi
    fi
  done
  return 1
}

# discard_damaged_log keeps the log of a member that was last the primary, which may hold writes that no other has.
discard_damaged_log() {
  local manifest=appendonlydir/appendonly.aof.manifest
  [[ $last_role == replica && -e $manifest ]] && hash "$flavour-check-aof" 2>/dev/null || return 0
  ! "$flavour-check-aof" "$manifest" >&2 && find_successor || return 0
  log "discarding this replica's damaged append-only log, to copy the primary's data again"
  rm -rf dump.rdb appendonlydir
}
