# MariaDB with a named primary and replicas, as an engine written only in YAML. docs/engines.md walks through it.
# The image needs MariaDB 11.8 with mariadb-backup, bash and socat.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: orders, namespace: store}
spec:
  members: 2
  primary: 0
  image: mariadb:11.8
  config:
    max_connections: 200
  volumes:
    - {name: data, size: 10Gi}
engine:
  custom:
    name: mariadb
    primary: {by: Caller}
    ports:
      - {name: mysql, port: 3306}
    mounts:
      - {volume: data, path: /data}
    configFile: settings
    credentials:
      # MariaDB's programs read this variable, so the password is never an argument.
      - {key: root-password, env: MYSQL_PWD}
      - {key: app-password, env: APP_PASSWORD}
      - {key: replication-password, env: REPLICATION_PASSWORD}
    template:
      spec:
        terminationGracePeriodSeconds: 300
        containers:
          - name: mariadb
            command: [/podwright/files/start.sh]
            env:
              - {name: MYSQL_UNIX_PORT, value: /tmp/mariadb.sock}
            readinessProbe:
              exec: {command: [/podwright/files/ready.sh]}
              periodSeconds: 10
              timeoutSeconds: 15
    sidecars:
      # mariadb-backup reads the data directory, and a Job cannot mount the PVC of a running member.
      - inheritEnv: true
        inheritMounts: true
        container:
          name: donor
          command: [/podwright/files/listen.sh]
          ports:
            - {name: donor, containerPort: 4444}
    tasks:
      clone:
        fromPeer: true
        container: {command: [/podwright/files/clone.sh]}
    scripts:
      lib.sh: |
        set -euo pipefail
        files=${BASH_SOURCE[0]%/*}
        # The root of a volume may hold lost+found, which MariaDB takes for a database.
        data=/data/mariadb

        fail() { echo "$*" >&2; exit 1; }

        # proof TEXT shows that its maker knows the replication password, and does not give it away.
        proof() { printf '%s:%s' "$1" "$REPLICATION_PASSWORD" | sha256sum | cut -c1-32; }

        # Data is made beside its place and then renamed, so a directory that is there is whole.
        begin() { rm -rf "$data.new" && mkdir "$data.new"; }
        commit() { sync -f "$data.new" && rm -rf "$data" && mv "$data.new" "$data" && sync "${data%/*}"; }

        # copy_from POD fills the data directory with a backup that the Pod's donor streams.
        copy_from() {
          local challenge position
          begin
          exec 3<>"/dev/tcp/$1.$PODWRIGHT_PEER_DOMAIN/4444"
          read -r -t 60 challenge <&3
          proof "copy $challenge" >&3
          mbstream --extract --directory="$data.new" <&3
          exec 3<&-
          [[ -e $data.new/complete ]] || fail "$1 sent no whole backup: see the log of its container donor"
          mariadb-backup --prepare --target-dir="$data.new"
          read -r _ _ position < <(cat "$data.new"/*_binlog_info)
          echo "$position" >"$data.new/copied-at"
          rm "$data.new/complete"
          commit
        }
      listen.sh: |
        #!/usr/bin/env bash
        family=TCP4
        [[ $POD_IP != *:* ]] || family=TCP6 POD_IP=[$POD_IP]
        exec socat "$family-LISTEN:4444,bind=$POD_IP,reuseaddr,fork,max-children=4" "EXEC:${0%/*}/donate.sh,nofork"
      donate.sh: |
        #!/usr/bin/env bash
        # Serves one connection. The stream ends with a marker, which a broken one lacks.
        source "${0%/*}/lib.sh"
        challenge=$(</proc/sys/kernel/random/uuid)
        echo "$challenge"
        read -r -t 30 -n 64 answer
        [[ $answer == "$(proof "copy $challenge")" ]] || fail "refusing a client with the wrong replication password"
        work=$(mktemp -d)
        trap 'rm -rf "$work"' EXIT
        cd "$work"
        mariadb-backup --no-defaults --backup --stream=mbstream --user=root --socket="$MYSQL_UNIX_PORT" --datadir="$data" --target-dir=.
        echo yes >complete
        mbstream --create complete
      clone.sh: |
        #!/usr/bin/env bash
        source "${0%/*}/lib.sh"
        copy_from "$PODWRIGHT_FROM"
      start.sh: |
        #!/usr/bin/env bash
        source "${0%/*}/lib.sh"
        primary=$(<"$files/primary")
        [[ -n $MYSQL_PWD && -n $APP_PASSWORD && -n $REPLICATION_PASSWORD ]] || fail "the Secret holds an empty password"
        [[ -z ${PODWRIGHT_TLS_DIR:-} ]] || fail "this engine does not support spec.tls"

        if [[ ! -d $data && $POD_NAME == "$primary" ]]; then
          begin
          mariadb-install-db --no-defaults --datadir="$data.new" --skip-test-db --skip-name-resolve
          commit
        elif [[ ! -d $data ]]; then
          # No clone Job has run, as under a StatefulSet. If the primary is not up yet, the container starts again.
          copy_from "$primary"
        fi

        # account NAME PASSWORD. In hexadecimal, no password can end the statement early.
        account() {
          echo "CREATE USER IF NOT EXISTS $1;"
          echo "EXECUTE IMMEDIATE CONCAT(\"ALTER USER $1 IDENTIFIED BY \", QUOTE(CONVERT(x'$(printf %s "$2" | od -An -v -tx1 | tr -d ' \n')' USING utf8mb4)));"
        }
        # CHANGE MASTER limits a password's length and keeps it in a file of lines, so replicas use a digest.
        token=$(proof replication)
        options=()
        rm -f /tmp/init.sql
        (umask 077 && : >/tmp/init.sql)
        {
          # Each member sets the accounts itself, so they stay out of the replicated log.
          echo "SET NAMES utf8mb4, SESSION sql_log_bin = 0, sql_mode = '';"
          account "app@'%'" "$APP_PASSWORD"
          account "replicator@'%'" "$token"
          echo "CREATE DATABASE IF NOT EXISTS app;"
          echo "GRANT ALL ON app.* TO app@'%';"
          echo "GRANT REPLICATION SLAVE ON *.* TO replicator@'%';"
          if [[ -s $data/copied-at ]]; then
            # An empty log shows that nothing has been applied since the copy.
            echo "SET GLOBAL gtid_slave_pos = IF(@@gtid_binlog_pos = '', '$(<"$data/copied-at")', @@gtid_slave_pos);"
          fi
          if [[ $POD_NAME == "$primary" ]]; then
            echo "RESET SLAVE ALL;"
          else
            options+=(--read-only)
            echo "CHANGE MASTER TO MASTER_HOST = '$primary.$PODWRIGHT_PEER_DOMAIN', MASTER_USER = 'replicator', MASTER_PASSWORD = '$token',"
            echo "  MASTER_CONNECT_RETRY = 5, MASTER_USE_GTID = slave_pos, MASTER_DEMOTE_TO_SLAVE = 1;"
            echo "START SLAVE;"
          fi
          # The server skips the rest of this file after an error. The probe logs in as root, so this comes last.
          account "root@localhost" "$MYSQL_PWD"
        } >/tmp/init.sql

        # Each line of spec.config becomes one argument. The later of two wins, so the engine's own come last.
        mapfile -t settings <"$files/settings"
        exec mariadbd --no-defaults --sync-binlog=1 --binlog-format=ROW --binlog-expire-logs-seconds=604800 "${settings[@]/#/--}" \
          --datadir="$data" --socket="$MYSQL_UNIX_PORT" --port=3306 --pid-file=/tmp/mariadb.pid --init-file=/tmp/init.sql --skip-name-resolve \
          --server-id=$((${POD_NAME##*-} + 1)) --log-bin=binlog --relay-log=relay --log-slave-updates --gtid-strict-mode \
          --skip-slave-start "${options[@]}"
      ready.sh: |
        #!/usr/bin/env bash
        # A replica is ready once it has reached its primary, and stays so while that is away.
        status=$(mariadb --no-defaults --user=root --skip-ssl --vertical --execute='SHOW REPLICA STATUS; SELECT @@read_only AS replica') || exit
        [[ $status != *Slave_IO_Running* ]] && { [[ $status == *'replica: 0'* || $status == *'replica: OFF'* ]]; exit; }
        [[ $status == *'Slave_SQL_Running: Yes'* && $status != *'Slave_IO_Running: No'* && $status != *'Master_Server_Id: 0'* ]]
