#!/usr/bin/env bash
# The readiness probe. Patroni 3's own calls any running replica ready, even one that cannot stream.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=patroni.sh
source "$files/patroni.sh"

not_ready() {
  echo "$*"
  exit 1
}

if state=$(rest localhost /leader); then
  # The state is unknown when a busy server answers Patroni late, which is no reason to cut its clients off.
  [[ $state =~ ^\{\"state\":\ \"(running|unknown)\" && $state =~ \"role\":\ \"(master|primary)\" ]] ||
    not_ready "this member holds the lock, but does not take writes"
  exit
fi
[[ $state == '{"state": "running"'* ]] || not_ready "PostgreSQL is not running"

if [[ $state == *'"cluster_unlocked": true'* ]]; then
  # With no primary to follow, a replica serves what it has. One that has just started waits to see
  # whether it wins the election. If not, the other members must not be left waiting for it.
  [[ ! -e $run_dir/caught-up ]] || exit 0
  [[ -s $run_dir/alone-since ]] || echo "$EPOCHSECONDS" >"$run_dir/alone-since"
  ((EPOCHSECONDS - $(<"$run_dir/alone-since") > 30)) || not_ready "there is no primary yet"
  exit
fi

[[ $state != *'"paused": true'* ]] || not_ready "replay is paused"
# Patroni 3.0.2 does not report this itself.
[[ $state == *'"replication_state": "streaming"'* || $(sql --command='SELECT status FROM pg_stat_wal_receiver') == streaming ]] ||
  not_ready "this replica does not stream from the primary"
# Lag counts only once, or a burst of writes would take every replica out of its Service.
if [[ ! -e $run_dir/caught-up ]]; then
  is localhost 'replica?lag=16MB' || not_ready "this replica is catching up"
  : >"$run_dir/caught-up"
fi
