#!/usr/bin/env bash
# Finds out, while the cluster still runs, whether it can take PODWRIGHT_NEW_ROLE with every row. It changes nothing.
source "${0%/*}/lib.sh"
source "$files/server.sh"

# Two files that change together reach their clusters at different times.
time_limit=${PODWRIGHT_ROLE_PATIENCE:-300}

has_replayed() {
  reason="this cluster has not replayed all that $PODWRIGHT_SERVER_HOST has, which is up to $1"
  [[ $(primary --set=position="$1" <<<"SELECT pg_last_wal_replay_lsn() >= :'position'") == t ]]
}

is_same_database() {
  reason="$PODWRIGHT_SERVER_HOST has another database"
  [[ $their_system == "$(primary --command='SELECT system_identifier FROM pg_control_system()')" ]]
}

# Any replica is in recovery too, while its primary goes on. Of those who stream from here, only the members have slots.
feeds_another() {
  reason="$PODWRIGHT_SERVER_HOST does not stream from this cluster's primary, so it may be a replica of a server that still takes writes"
  [[ $(primary --command="SELECT EXISTS (SELECT FROM pg_stat_replication r
    WHERE state = 'streaming' AND NOT EXISTS (SELECT FROM pg_replication_slots WHERE active_pid = r.pid))") == t ]]
}

has_everything() {
  identify && is_same_database || return 1
  reason="$PODWRIGHT_SERVER_HOST still takes writes: make it a standby of this cluster first"
  [[ $they_follow == on ]] && has_replayed "$their_position" && feeds_another
}

# has_drained succeeds once replay has stood still for longer than a fetch from the archive takes.
has_drained() {
  local now
  now=$(primary --command='SELECT pg_last_wal_replay_lsn()') || return 1
  [[ $now == "${replayed:-}" ]] || replayed=$now moved=$SECONDS
  ((SECONDS - moved >= 20))
}

take_what_is_left() {
  if [[ -n ${PODWRIGHT_SERVER_HOST:-} ]] && identify && is_same_database; then
    await "$time_limit" has_replayed "$their_position" || log "$reason"
  else
    await "$time_limit" has_drained || log "WAL still arrives"
  fi
}

is_followed() {
  local timeline
  identify && is_same_database || return 1
  reason="$PODWRIGHT_SERVER_HOST is no standby of this cluster, and may lack its writes"
  timeline=$(primary --command="SELECT ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int") || return 1
  [[ $they_follow == on ]] && ((their_timeline == timeline)) &&
    [[ $(primary --set=position="$their_position" <<<"SELECT pg_current_wal_lsn() >= :'position'") == t ]]
}

set_up_user
await_primary
case $PODWRIGHT_NEW_ROLE,${PODWRIGHT_GIVE_UP:-},${PODWRIGHT_SERVER_HOST:+host} in
primary,true,*) take_what_is_left ;;
primary,,host) await "$time_limit" has_everything || refuse "$reason" ;;
standby,true,host) { await "$time_limit" identify && is_same_database; } || refuse "$reason" ;;
standby,,host) await "$time_limit" is_followed || refuse "$reason" ;;
standby,true,) ;;
*) refuse "a repository does not show whether its cluster has later writes" ;;
esac
log "the cluster can become a $PODWRIGHT_NEW_ROLE"
