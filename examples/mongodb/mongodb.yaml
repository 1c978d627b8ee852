# MongoDB, as an engine that cluster files name in engine.file.
# spec.image needs mongod, mongosh, mongodump, mongorestore, bash, gzip and coreutils.
name: mongodb
primary:
  by: Label
  # agent.js keeps the role in this file.
  labeller: {file: /tmp/mongodb/role, image: "curlimages/curl:8.11.1"}
quorum: true
ports:
  - {name: mongodb, port: 27017}
mounts:
  - {volume: data, path: /data}
configFile: settings
credentials:
  - {key: admin-password, env: ADMIN_PASSWORD}
  - {key: app-password, env: APP_PASSWORD}
  - {key: member-password, env: MEMBER_PASSWORD}
template:
  spec:
    # A server that is told to stop first gives its clients 15 seconds.
    terminationGracePeriodSeconds: 120
    containers:
      - name: mongodb
        command: [/podwright/files/start.sh]
        readinessProbe:
          exec: {command: [/podwright/files/ready.sh]}
          periodSeconds: 5
          timeoutSeconds: 5
sidecars:
  # mongosh takes a second to start, so one process watches the server, in place of a command for each question.
  - container:
      name: agent
      command: [/podwright/files/run.sh, agent.js]
      resources: {requests: {cpu: 20m, memory: 192Mi}}
    inheritEnv: true
    inheritMounts: true
tasks:
  started: {container: {command: [/podwright/files/run.sh, add.js]}}
  leave: {container: {command: [/podwright/files/run.sh, remove.js]}}
  switchover: {container: {command: [/podwright/files/run.sh, step-down.js]}}
  backup: {container: {command: [/podwright/files/backup.sh]}}
  check: {container: {command: [/podwright/files/check.sh]}}
  restore: {container: {command: [/podwright/files/restore.sh]}}
  discard: {container: {command: [/podwright/files/discard.sh]}}
scripts:
  lib.sh: |
    set -euo pipefail
    shopt -s nullglob
    export FILES=${BASH_SOURCE[0]%/*} HOME=/tmp/mongodb
    data=/data/mongodb
    mkdir -p "$HOME"

    refuse() { echo "$*" >&2; exit 64; }

    # Members and tasks log in with the key file's text, which may hold only some characters.
    [[ -n $MEMBER_PASSWORD ]] || refuse "the Secret's member-password is empty"
    MEMBER_KEY=$(printf %s "$MEMBER_PASSWORD" | sha256sum)
    export MEMBER_KEY=${MEMBER_KEY%% *}

    # need_volume PREFIX
    need_volume() {
      local type=$1_TYPE key=$1_ENCRYPTION_KEY
      [[ ${!type} == volume && -z ${!key:-} ]] || refuse "this engine keeps its backups only on a volume, and cannot encrypt them"
    }

    # find_backup sets $backup to the dump that a restore asks for, and checks that it is whole.
    find_backup() {
      need_volume PODWRIGHT_SOURCE
      (($# == 0)) && [[ -z ${!PODWRIGHT_TARGET_*} ]] || refuse "a dump is restored whole: give no option, and no target but backupID"
      [[ -n ${PODWRIGHT_SOURCE_ARCHIVE:-} ]] || refuse "name the archive to restore from"
      local archive=$PODWRIGHT_SOURCE_PATH/$PODWRIGHT_SOURCE_ARCHIVE all
      all=("" "$archive"/*.gz)
      backup=${all[-1]}
      [[ -z ${PODWRIGHT_BACKUP_ID:-} ]] || backup=$archive/$PODWRIGHT_BACKUP_ID.gz
      [[ -f $backup ]] || refuse "$archive holds no such backup"
      gzip --test "$backup" || refuse "$backup is damaged"
    }
  start.sh: |
    #!/usr/bin/env bash
    source "${0%/*}/lib.sh"
    mkdir -p "$data"
    rm -f "$data/never-started"
    (umask 077 && echo "$MEMBER_KEY" >"$HOME/key")
    options=()
    while IFS= read -r setting; do options+=("--${setting%=}"); done <"$FILES/settings"
    [[ $POD_IP != *:* ]] || options+=(--ipv6)
    exec mongod "${options[@]}" --dbpath="$data" --replSet="$PODWRIGHT_CLUSTER" --keyFile="$HOME/key" --bind_ip=localhost,"$POD_IP" --nounixsocket
  ready.sh: |
    #!/usr/bin/env bash
    # Succeeds if the agent has lately seen the server as the primary or a secondary. One that is still copying is neither.
    read -r seen </tmp/mongodb/seen && ((EPOCHSECONDS - seen < 15))
  run.sh: |
    #!/usr/bin/env bash
    # Runs one of the JavaScript files. mongosh is told to report to nobody, and to look for no updates.
    source "${0%/*}/lib.sh"
    mkdir -p "$HOME/.mongodb/mongosh"
    echo '{"enableTelemetry": false, "disableLogging": true, "updateURL": "", "snippetIndexSourceURLs": ""}' >"$HOME/.mongodb/mongosh/config"
    exec mongosh --nodb --norc --quiet --file "$FILES/lib.js" --file "$FILES/$1"
  lib.js: |
    const env = process.env;
    const hostOf = (pod) => `${pod}.${env.PODWRIGHT_PEER_DOMAIN}:27017`;

    // connectTo returns the admin database of one server.
    function connectTo(host) {
      const address = host.includes(":") ? `[${host}]` : host;
      const options = "directConnection=true&authSource=local&serverSelectionTimeoutMS=3000&connectTimeoutMS=3000&socketTimeoutMS=30000";
      return new Mongo(`mongodb://__system:${env.MEMBER_KEY}@${address}:27017/?${options}`).getDB("admin");
    }

    // onPrimary repeats a step until it returns true. Each try connects again, since the Service follows an election with some delay.
    function onPrimary(step) {
      const deadline = Date.now() + 300000;
      for (let why = "it did not finish"; ; sleep(2000)) {
        if (Date.now() > deadline) throw new Error(`gave up after 5 minutes: ${why}`);
        let admin;
        try {
          admin = connectTo(env.PODWRIGHT_PRIMARY_HOST);
          if (admin.hello().isWritablePrimary && step(admin)) return;
        } catch (error) {
          why = error.message;
        } finally {
          if (admin) admin.getMongo().close();
        }
      }
    }

    // stepDown waits for a secondary that has every write, and fails if there is none.
    const stepDown = (admin) => admin.runCommand({replSetStepDown: 20, secondaryCatchUpPeriodSecs: 10});

    // changeMembers edits the set's list of members, and returns true once a majority has that list.
    function changeMembers(admin, isDone, edit) {
      const {config, commitmentStatus} = admin.runCommand({replSetGetConfig: 1, commitmentStatus: true});
      if (isDone(config.members)) return commitmentStatus;
      admin.runCommand({replSetReconfig: {...config, version: config.version + 1, members: edit(config.members)}, maxTimeMS: 20000});
      return false;
    }
  agent.js: |
    // Founds the set, sets the passwords, and writes the server's role down for the labeller and the readiness probe.
    function write(name, text) {
      fs.writeFileSync(`${env.HOME}/${name}.new`, `${text}\n`);
      fs.renameSync(`${env.HOME}/${name}.new`, `${env.HOME}/${name}`);
    }

    // A member that has joined waits to be added, even if it once was the founder.
    const isFounder = () => !env.PODWRIGHT_JOINED && fs.readFileSync(`${env.FILES}/founders`, "utf8").split("\n").includes(env.POD_NAME);

    function setPassword(database, user, pwd, roles) {
      if (database.getUser(user)) database.runCommand({updateUser: user, pwd});
      else database.runCommand({createUser: user, pwd, roles});
    }

    let admin, hasSetPasswords = false, complaint = "";
    function findRole() {
      admin = admin || connectTo(env.POD_IP);
      const hello = admin.hello();
      if (!hello.setName && isFounder() && admin.getSiblingDB("local").getCollection("system.replset").findOne() === null) {
        admin.runCommand({replSetInitiate: {_id: env.PODWRIGHT_CLUSTER, members: [{_id: 0, host: hostOf(env.POD_NAME)}]}});
      }
      if (hello.isWritablePrimary && !hasSetPasswords) {
        setPassword(admin, "admin", env.ADMIN_PASSWORD, ["root"]);
        setPassword(admin.getSiblingDB("app"), "app", env.APP_PASSWORD, ["readWrite", "dbAdmin"]);
      }
      hasSetPasswords = hello.isWritablePrimary;
      return hello.isWritablePrimary ? "primary" : hello.secondary ? "replica" : "";
    }

    // The labeller outlives this agent, and must not keep a role that nobody watches.
    process.on("SIGTERM", () => {
      write("role", "");
      process.exit(0);
    });
    for (;; sleep(1000)) {
      let role = "";
      try {
        role = findRole();
      } catch (error) {
        if (error.message !== complaint) print(error.message);
        complaint = error.message;
      }
      write("role", role);
      write("seen", role ? Math.floor(Date.now() / 1000) : 0);
    }
  add.js: |
    // MongoDB gives a new member its vote once it has copied the data.
    const host = hostOf(env.PODWRIGHT_MEMBER);
    onPrimary((admin) => changeMembers(admin,
      (members) => members.some((member) => member.host === host),
      (members) => [...members, {_id: Math.max(...members.map((member) => member._id)) + 1, host}]));
  remove.js: |
    const host = hostOf(env.PODWRIGHT_MEMBER);
    onPrimary((admin) => {
      if (admin.hello().me === host) {
        stepDown(admin);
        return false;
      }
      return changeMembers(admin,
        (members) => members.every((member) => member.host !== host),
        (members) => members.filter((member) => member.host !== host));
    });
  step-down.js: |
    // MongoDB chooses the successor. One that is no candidate steps down in its turn.
    const candidates = env.PODWRIGHT_CANDIDATES.split(" ").map(hostOf);
    onPrimary((admin) => {
      if (candidates.includes(admin.hello().me)) return true;
      stepDown(admin);
      return false;
    });
  backup.sh: |
    #!/usr/bin/env bash
    source "${0%/*}/lib.sh"
    need_volume PODWRIGHT_REPOSITORY
    [[ -z ${PODWRIGHT_KEEP_DAYS:-} ]] || refuse "this engine keeps backups by count: set keep, and no keepDays"
    archive=$PODWRIGHT_REPOSITORY_PATH/$PODWRIGHT_REPOSITORY_ARCHIVE
    backup=$archive/$(date -u +%Y%m%dT%H%M%S.%NZ).gz
    mkdir -p "$archive"
    trap 'rm -f "$backup.new"' EXIT
    # The password goes in a file, since arguments can be read by any process. --oplog makes the dump one of a single moment.
    (umask 077 && echo "password: '$MEMBER_KEY'" >"$HOME/login.yaml")
    mongodump --host="$PODWRIGHT_PRIMARY_HOST" --username=__system --authenticationDatabase=local --config="$HOME/login.yaml" --oplog --gzip --archive="$backup.new"
    sync "$backup.new"
    mv "$backup.new" "$backup"
    all=("$archive"/*.gz)
    extra=$((${#all[@]} - ${PODWRIGHT_KEEP:-${#all[@]}}))
    if ((extra > 0)); then rm -f "${all[@]:0:extra}"; fi
  check.sh: |
    #!/usr/bin/env bash
    source "${0%/*}/lib.sh"
    find_backup "$@"
  restore.sh: |
    #!/usr/bin/env bash
    # Loads the dump into a server that is in no set, and that only this Pod can reach. The agent then founds a new set on it.
    source "${0%/*}/lib.sh"
    find_backup "$@"
    [[ ! -d $data || -e $data/never-started || -n ${PODWRIGHT_REPLACE:-} ]] || refuse "$PODWRIGHT_MEMBER holds a database"
    rm -rf "$data.new"
    mkdir "$data.new"
    socket=$HOME/restore.sock
    server=(mongod --dbpath="$data.new" --bind_ip="$socket" --nounixsocket --wiredTigerCacheSizeGB=0.25 --setParameter=ttlMonitorEnabled=false)
    "${server[@]}" --fork --logpath="$HOME/restore.log" || { tail "$HOME/restore.log" >&2; exit 1; }
    mongorestore --uri="mongodb://${socket//\//%2F}" --oplogReplay --stopOnError --gzip --archive="$backup"
    "${server[@]}" --shutdown
    : >"$data.new/never-started"
    sync -f "$data.new"
    rm -rf "$data"
    mv -T "$data.new" "$data"
    # The status shows this message.
    [[ ! -w /dev/termination-log ]] || echo "the data has every write up to $(basename "$backup" .gz), when the dump began" >/dev/termination-log
  discard.sh: |
    #!/usr/bin/env bash
    source "${0%/*}/lib.sh"
    rm -rf "$data" "$data.new"
