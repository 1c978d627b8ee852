#!/usr/bin/env bash
# Runs beside Patroni, whose process number is the argument, and keeps the tag that the readiness probe
# asks for. Before 4.1, Patroni itself calls any running replica ready, even one that cannot stream.
# A tag costs far less than a probe that starts a program every few seconds.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"

patroni=$1
# What is wrong must last this many seconds, so that a failover does not empty the replica Service.
patience=30

# get PATH sets $answer to a response of the local Patroni, without starting a process.
get() {
  answer=
  {
    printf 'GET %s HTTP/1.0\r\n\r\n' "$1" >&3
    read -r -d '' -t 15 answer <&3 || true
  } 2>/dev/null 3<>"/dev/tcp/$POD_IP/8008"
}

is_streaming() {
  # Patroni 3.0.2 does not report this itself.
  [[ $answer == *'"replication_state": "streaming"'* || $(sql --command='SELECT status FROM pg_stat_wal_receiver') == streaming ]]
}

# find_fault sets $fault from Patroni's status in $answer.
find_fault() {
  fault=
  [[ $answer == *'"cluster_unlocked": true'* && $answer == *'{"state": "running"'* ]] || led=$SECONDS
  if [[ $answer =~ \{\"state\":\ \"(running|unknown)\" && $answer =~ \"role\":\ \"(master|primary)\" ]]; then
    # The state is unknown when a busy server answers late, which is no reason to cut its clients off.
    return
  elif [[ $answer != *'{"state": "running"'* ]]; then
    fault="PostgreSQL is not running"
  elif [[ $answer == *'"cluster_unlocked": true'* ]]; then
    # With no primary to follow, a replica serves what it has. One that has just started first waits
    # to see whether it wins the election. If it cannot, the other members must not wait for it.
    $ready || ((SECONDS - led > patience)) || fault="there is no primary yet"
  elif [[ $answer == *'"paused": true'* ]]; then
    fault="replay is paused"
  elif ! is_streaming; then
    fault="this replica does not stream from the primary"
  elif ! $ready; then
    # Lag counts only at first, or a burst of writes would take every replica out of its Service.
    get '/replica?lag=16MB' || true
    [[ $answer == 'HTTP/1.'?' 200 '* ]] || fault="this replica is catching up"
  fi
}

set_tag() {
  printf '{"tags": {"ready": %s}}\n' "$1" >"$run_dir/tags.new"
  mv "$run_dir/tags.new" "$run_dir/patroni/tags.yaml"
  kill -HUP "$patroni"
}

ready=false led=$SECONDS well=$SECONDS reported=
while kill -0 "$patroni"; do
  if $ready; then sleep 10; else sleep 3; fi
  get /patroni 2>/dev/null || true
  [[ -n $answer ]] || continue
  tagged=false
  [[ $answer != *'"ready": true'* ]] || tagged=true
  find_fault
  if [[ -z $fault ]]; then
    ready=true well=$SECONDS
  elif ((SECONDS - well > patience)); then
    ready=false
  fi
  [[ $fault == "$reported" ]] || log "readiness: ${fault:-nothing is wrong}"
  reported=$fault
  [[ $tagged == "$ready" ]] || set_tag "$ready" || true
done
