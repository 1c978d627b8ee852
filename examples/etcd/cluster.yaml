# etcd, as an engine written only in YAML. docs/members.md walks through it.
# The image needs etcd, etcdctl and etcdutl of 3.5.10 or later, bash and coreutils: build the Dockerfile beside this file.
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: locks, namespace: store}
spec:
  members: 3
  image: podwright-etcd:3.5
  config:
    auto-compaction-retention: 1h
  volumes:
    - {name: data, size: 10Gi}
  backup:
    # Any storage class gives this mode. With members in several zones or on local disks, a restore needs ReadWriteMany.
    repository: {volume: {size: 10Gi, accessMode: ReadWriteOnce}}
    schedule: "0 3 * * *"
    keep: 7
engine:
  custom:
    name: etcd
    primary: {by: None}
    start: Together
    quorum: true
    ports:
      - {name: client, port: 2379}
      - {name: peer, port: 2380, internal: true}
    mounts:
      - {volume: data, path: /data}
    configFile: settings
    template:
      spec:
        containers:
          - name: etcd
            command: [/podwright/files/start.sh]
            # A member waits here for its peers, and a new one until it may vote.
            startupProbe:
              exec: {command: [/podwright/files/vote.sh]}
              periodSeconds: 5
              timeoutSeconds: 30
              failureThreshold: 720
            # This passes only with a majority. A member that is out of space stays ready, so that it can be compacted.
            readinessProbe:
              httpGet: {path: "/health?exclude=NOSPACE", port: client}
              periodSeconds: 5
              timeoutSeconds: 10
    tasks:
      join: {container: {command: [/podwright/files/join.sh]}}
      leave: {container: {command: [/podwright/files/leave.sh]}}
      backup: {container: {command: [/podwright/files/backup.sh]}}
      check: {container: {command: [/podwright/files/check.sh]}}
      restore: {everyMember: true, container: {command: [/podwright/files/restore.sh]}}
      discard: {container: {command: [/podwright/files/discard.sh]}}
    scripts:
      lib.sh: |
        set -euo pipefail
        shopt -s nullglob
        files=${BASH_SOURCE[0]%/*}
        data=/data/etcd

        fail() { echo "$*" >&2; exit 1; }
        refuse() { echo "$*" >&2; exit 64; }
        peer_url() { echo "http://$1.$PODWRIGHT_PEER_DOMAIN:2380"; }

        # cluster_of MEMBER... prints the value of --initial-cluster.
        cluster_of() {
          local member list=
          for member; do list+=${list:+,}$member=$(peer_url "$member"); done
          echo "$list"
        }

        # ctl asks a ready member.
        ctl() { etcdctl --endpoints="http://$PODWRIGHT_PRIMARY_HOST:2379" --dial-timeout=10s --command-timeout=20s "$@"; }

        # find_id sets $id for PODWRIGHT_MEMBER, or empties it. A member that has not started has no name yet.
        find_id() {
          local list listed url
          list=$(ctl member list) || return
          id=
          while IFS=, read -r listed _ _ url _; do
            if [[ ${url# } == "$(peer_url "$PODWRIGHT_MEMBER")" ]]; then id=$listed; fi
          done <<<"$list"
        }

        # etcd refuses to change its members until all have been connected for a while.
        persist() {
          until "$@"; do
            ((SECONDS < 300)) || fail "etcd did not take the change within 5 minutes"
            sleep 3
          done
        }

        # need_volume PREFIX
        need_volume() {
          local type=$1_TYPE key=$1_ENCRYPTION_KEY
          [[ ${!type} == volume && -z ${!key:-} ]] || refuse "this engine keeps its backups only on a volume, and cannot encrypt them"
        }

        # find_backup sets $backup to the snapshot that a restore asks for.
        find_backup() {
          need_volume PODWRIGHT_SOURCE
          (($# == 0)) && [[ -z ${!PODWRIGHT_TARGET_*} ]] || refuse "a snapshot is restored whole: give no option, and no target but backupID"
          local archive=$PODWRIGHT_SOURCE_PATH/${PODWRIGHT_SOURCE_ARCHIVE:-} all
          if [[ -n ${PODWRIGHT_BACKUP_ID:-} ]]; then
            backup=$archive/$PODWRIGHT_BACKUP_ID.db
          elif [[ -n ${PODWRIGHT_OWN_ARCHIVE:-} ]]; then
            all=("" "$archive"/*.db)
            backup=${all[-1]}
          else
            refuse "set target.backupID: another cluster's latest backup could change between one member and the next"
          fi
          [[ -f $backup ]] || refuse "$archive holds no such backup"
        }
      start.sh: |
        #!/usr/bin/env bash
        source "${0%/*}/lib.sh"
        rm -f "$data/never-started"
        # These two count only for a member that has no data.
        state=new list=founders
        if [[ -n ${PODWRIGHT_JOINED:-} ]]; then state=existing list=members; fi
        mapfile -t members <"$files/$list"
        mapfile -t settings <"$files/settings"
        exec etcd "${settings[@]/#/--}" --name="$POD_NAME" --data-dir="$data" \
          --listen-client-urls=http://0.0.0.0:2379 --advertise-client-urls="http://$POD_NAME.$PODWRIGHT_PEER_DOMAIN:2379" \
          --listen-peer-urls=http://0.0.0.0:2380 --initial-advertise-peer-urls="$(peer_url "$POD_NAME")" \
          --initial-cluster="$(cluster_of "${members[@]}")" --initial-cluster-state="$state"
      vote.sh: |
        #!/usr/bin/env bash
        # Succeeds once this member votes. etcd promotes a learner only when it has caught up.
        source "${0%/*}/lib.sh"
        status=$(etcdctl --endpoints=http://127.0.0.1:2379 --command-timeout=10s endpoint status)
        IFS=, read -r _ id _ _ _ learner _ <<<"$status"
        [[ ${learner# } == false ]] || ctl member promote "${id# }"
      join.sh: |
        #!/usr/bin/env bash
        # A learner does not count towards the majority, so one that never starts costs nothing.
        source "${0%/*}/lib.sh"
        add() { find_id && { [[ -n $id ]] || ctl member add "$PODWRIGHT_MEMBER" --learner --peer-urls="$(peer_url "$PODWRIGHT_MEMBER")"; }; }
        persist add
      leave.sh: |
        #!/usr/bin/env bash
        source "${0%/*}/lib.sh"
        remove() { find_id && { [[ -z $id ]] || ctl member remove "$id"; }; }
        persist remove
      backup.sh: |
        #!/usr/bin/env bash
        source "${0%/*}/lib.sh"
        need_volume PODWRIGHT_REPOSITORY
        [[ -z ${PODWRIGHT_KEEP_DAYS:-} ]] || refuse "this engine keeps backups by count: set keep, and no keepDays"
        archive=$PODWRIGHT_REPOSITORY_PATH/$PODWRIGHT_REPOSITORY_ARCHIVE
        mkdir -p "$archive"
        # It is written beside its place, and renamed once it is whole.
        ctl --command-timeout=1h snapshot save "$archive/$(date -u +%Y%m%dT%H%M%S.%NZ).db"
        all=("$archive"/*.db)
        extra=$((${#all[@]} - ${PODWRIGHT_KEEP:-${#all[@]}}))
        if ((extra > 0)); then rm -f "${all[@]:0:extra}"; fi
      check.sh: |
        #!/usr/bin/env bash
        source "${0%/*}/lib.sh"
        find_backup "$@"
        # A snapshot ends with the SHA-256 of the rest.
        sum=$(head -c -32 "$backup" | sha256sum)
        [[ ${sum%% *} == "$(tail -c 32 "$backup" | od -An -v -tx1 | tr -d ' \n')" ]] || refuse "$backup is damaged"
      restore.sh: |
        #!/usr/bin/env bash
        source "${0%/*}/lib.sh"
        find_backup "$@"
        [[ ! -d $data || -e $data/never-started || -n ${PODWRIGHT_REPLACE:-} ]] || refuse "$PODWRIGHT_MEMBER holds a database"
        read -ra founders <<<"$PODWRIGHT_FOUNDERS"
        rm -rf "$data.new"
        # Clients that watch must never see the revision go back.
        etcdutl snapshot restore "$backup" --data-dir="$data.new" --bump-revision=1000000000 --mark-compacted \
          --name="$PODWRIGHT_MEMBER" --initial-advertise-peer-urls="$(peer_url "$PODWRIGHT_MEMBER")" \
          --initial-cluster="$(cluster_of "${founders[@]}")" --initial-cluster-token="${backup##*/}"
        : >"$data.new/never-started"
        sync -f "$data.new"
        rm -rf "$data"
        mv -T "$data.new" "$data"
        # The status shows this message.
        [[ ! -w /dev/termination-log ]] || echo "the data goes up to $(basename "$backup" .db), when the snapshot was taken" >/dev/termination-log
      discard.sh: |
        #!/usr/bin/env bash
        source "${0%/*}/lib.sh"
        rm -rf "$data" "$data.new"
