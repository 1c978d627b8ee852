# Names whatever an image lacks for the PostgreSQL preset. Put your image below, and then:
#
#   kubectl create -f check-image.yaml && kubectl logs --follow --pod-running-timeout=5m job/check-image
apiVersion: batch/v1
kind: Job
metadata: {name: check-image}
spec:
  backoffLimit: 0
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: Never
      # As a member runs.
      securityContext: {runAsNonRoot: true, runAsUser: 999, runAsGroup: 999, seccompProfile: {type: RuntimeDefault}}
      containers:
        - name: check
          image: timescale/timescaledb-ha:pg17
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          command:
            - sh
            - -c
            - |
              status=0
              # A lack that only one feature would notice is named, and fails nothing.
              lacks() { echo "$1 needs $2"; [ "$1" != 'every cluster' ] || status=1; }
              programs() { feature=$1; shift; for program; do command -v "$program" >/dev/null || lacks "$feature" "$program on PATH"; done; }
              works() { feature=$1 what=$2; shift 2; "$@" >/dev/null 2>&1 || lacks "$feature" "$what"; }
              quiet() { [ -z "$("$@" 2>&1)" ]; }
              programs 'every cluster' postgres initdb pg_ctl pg_controldata pg_basebackup pg_rewind pg_waldump pg_isready psql \
                patroni patronictl grep sed find flock setsid timeout
              works 'every cluster' 'bash 5' bash -c '((BASH_VERSINFO >= 5))'
              works 'every cluster' 'python3 3.9' python3 -c 'import sys; sys.exit(sys.version_info < (3, 9))'
              works 'every cluster' 'GNU coreutils' mv --version
              works 'every cluster' 'the locale C.UTF-8' quiet env LC_ALL=C.UTF-8 bash -c :
              [ "$(id -un 2>/dev/null)" = postgres ] ||
                works 'every cluster' 'libnss_wrapper.so, or a user postgres with this ID' quiet env LD_PRELOAD=libnss_wrapper.so true
              programs pgBackRest pgbackrest
              programs barman-cloud barman-cloud-backup tar
              programs 'an upgrade or an import' pg_upgrade pg_resetwal pg_dump pg_dumpall pg_restore vacuumdb
              programs 'the pool' pgbouncer
              [ $status != 0 ] || echo 'the image can run a cluster'
              exit $status
