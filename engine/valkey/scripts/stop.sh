#!/usr/bin/env bash
# Runs before the server is told to stop. A primary hands over, so that deleting its Pod loses no write.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=handover.sh
source "$files/handover.sh"
# shellcheck source=quorum.sh
source "$files/quorum.sh"

# The server ignores the signal to stop while it writes its first log.
log_is_written() { ! inspect "$POD_IP" || [[ ${info[aof_rewrite_in_progress]}${info[aof_rewrite_scheduled]} == 00 ]]; }

load_login
: >"$run_dir/stopping"
server "$POD_IP" config set replica-priority 0 >/dev/null || exit 0
if is_primary "$POD_IP" && [[ ${info[connected_slaves]} != 0 ]]; then
  list_replicas
  # When the whole cluster stops, the replicas need a moment to withdraw, and this member stays the last primary.
  sleep 3
  for replica in "${replicas[@]}"; do
    if ! is_stranded "$replica" && hand_over "$POD_IP" "$replica"; then break; fi
  done
fi
await 120 log_is_written || true
leave_write_quorum || true
