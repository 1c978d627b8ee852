#!/usr/bin/env bash
# Starts the server as a replica of nobody. In that state it takes no write and feeds no replica,
# so it can do no harm with old data or none. sentinel.sh then gives it a role.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=damage.sh
source "$files/damage.sh"

# With the log on, the server ignores a snapshot and would start empty. A snapshot is a valid first part of a log.
snapshot_to_log() {
  rm -rf appendonlydir appendonlydir.new
  mkdir appendonlydir.new
  cp dump.rdb appendonlydir.new/appendonly.aof.1.base.rdb
  echo 'file appendonly.aof.1.base.rdb seq 1 type b' >appendonlydir.new/appendonly.aof.manifest
  sync appendonlydir.new/* appendonlydir.new
  mv appendonlydir.new appendonlydir
}

# With the log off, the server ignores it and would start from an older snapshot.
log_to_snapshot() {
  local socket=$run_dir/convert.sock pid
  "$flavour-server" "$files/server.conf" --appendonly yes --port 0 --unixsocket "$socket" --dir "$data_dir" &
  pid=$!
  until env -u REDISCLI_AUTH "$flavour-cli" -e -s "$socket" save &>/dev/null; do
    kill -0 "$pid" || fail "the append-only log cannot be turned into a snapshot"
    sleep 1
  done
  kill "$pid"
  wait "$pid"
  mv appendonlydir appendonlydir.old
}

[[ -n $REDISCLI_AUTH && -n $REPLICATION_PASSWORD ]] || refuse "the Secret's password and replication-password must not be empty"
mkdir -p "$data_dir" "$run_dir"
cd "$data_dir"
load_history
# The check reads the whole log, so it waits until the server has ended once in this Pod.
[[ ! -e $run_dir/server.conf ]] || discard_damaged_log
if grep -qx 'appendonly "yes"' "$files/server.conf"; then
  [[ -e appendonlydir/appendonly.aof.manifest || ! -e dump.rdb ]] || snapshot_to_log
elif [[ -e appendonlydir/appendonly.aof.manifest ]]; then
  log_to_snapshot
fi
rm -rf appendonlydir.old temp-*.rdb "$run_dir/stopping" "$run_dir/server.conf"

(
  umask 077
  cat >"$run_dir/server.conf" <<END
$(network_config "$port")
$(<"$files/server.conf")
dir "$data_dir"
requirepass "$(escape "$REDISCLI_AUTH")"
user $group on ">$(escape "$REPLICATION_PASSWORD")" ~* &* +@all
${VALKEY_MONITOR_PASSWORD:+user podwright_monitor on >$VALKEY_MONITOR_PASSWORD +ping +info +client|setname +latency|latest +latency|histogram +slowlog|len}
masteruser $group
masterauth "$(escape "$REPLICATION_PASSWORD")"
replica-announce-ip $POD_IP
replicaof 127.0.0.1 0
replica-priority 0
proc-title-template "$(title)"
END
)
save_login
if [[ -n ${PODWRIGHT_SECRETS_DIR:-} ]]; then
  "$files/follow-secrets.sh" $$ &
else
  state_fact SecretsApplied Unknown NotMounted "this Pod has the Secrets that it started with"
fi
exec "$flavour-server" "$run_dir/server.conf"
