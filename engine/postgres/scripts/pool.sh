#!/usr/bin/env bash
# Runs PgBouncer in front of PGHOST, once pool_keeper.py has listed the roles. With the argument alive, it is the liveness probe.
# shellcheck source=../../internal/preset/prelude.sh
source "${0%/*}/prelude.sh"

run_dir=/tmp/postgresql
roles=/podwright/roles/users
# Debian keeps it there.
PATH=$PATH:/usr/sbin

if [[ ${1:-} == alive ]]; then
  [[ -S $run_dir/.s.PGSQL.$PGPORT ]] || exit 0
  exec psql -XAtw --host="$run_dir" --username=pgbouncer --dbname=pgbouncer --command='SHOW VERSION'
fi

trap 'exit 143' TERM INT
command -v pgbouncer >/dev/null || refuse "the image has no pgbouncer: add it, or set engine.postgres.pooler.image"
version=$(pgbouncer --version | sed -n '1s/^PgBouncer //p')
[[ $version != 1.25.[12] ]] ||
  refuse "PgBouncer $version can refuse the right password after a change: set engine.postgres.pooler.image to one with 1.26 or later, or with 1.24"
# Drivers send extra_float_digits at login. From 1.20 to 1.26.0, any list of parameters to ignore lets a client hang PgBouncer.
case $version in
1.2[0-5].* | 1.26.0) float_digits='track_extra_parameters = IntervalStyle, extra_float_digits' ;;
*) float_digits='ignore_startup_parameters = extra_float_digits' ;;
esac
until [[ -e $roles ]]; do sleep 1; done

# /tmp outlives a container, and with it the socket.
rm -rf "$run_dir"
mkdir "$run_dir"
cat >"$run_dir/pgbouncer.ini" <<END
[databases]
* = host=$PGHOST port=$PGPORT

[pgbouncer]
listen_addr = ${POOL_BIND:-*}
listen_port = $PGPORT
unix_socket_dir = $run_dir
auth_type = scram-sha-256
auth_file = $roles
$float_digits
client_login_timeout = 120
server_login_retry = 1
server_connect_timeout = 10
tcp_keepidle = 5
tcp_keepintvl = 3
tcp_keepcnt = 3
log_connections = 0
log_disconnections = 0
log_stats = 0
client_tls_sslmode = $POOL_CLIENT_TLS
${PODWRIGHT_TLS_DIR:+client_tls_cert_file = $PODWRIGHT_TLS_DIR/tls.crt}
${PODWRIGHT_TLS_DIR:+client_tls_key_file = $PODWRIGHT_TLS_DIR/tls.key}
server_tls_sslmode = $PGSSLMODE
${PGSSLROOTCERT:+server_tls_ca_file = $PGSSLROOTCERT}

%include $files/pool.ini
${POOL_CONFIG:-}
END

# The Service takes a moment to stop sending clients. After SIGINT, PgBouncer lets the transactions end.
stop() {
  trap '' TERM INT
  sleep 5
  kill -INT "$pgbouncer"
  wait "$pgbouncer"
  exit
}

pgbouncer "$run_dir/pgbouncer.ini" &
pgbouncer=$!
trap stop TERM INT
wait "$pgbouncer"
