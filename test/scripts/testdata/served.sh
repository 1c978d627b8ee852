#!/usr/bin/env bash
# A repository on a volume that only its server mounts.
# shellcheck source=members.sh
source "$1/members.sh"

volume=$work/disk port=${PODWRIGHT_REPOSITORY_ENDPOINT#*:}
root=$volume$PODWRIGHT_REPOSITORY_PATH
mkdir "$volume" && mkdir -m 0 "$volume/lost+found"
printf %s "$PODWRIGHT_REPOSITORY_SECRET_KEY" >"$work/key"

listens() { : <"/dev/tcp/127.0.0.1/$port"; } 2>/dev/null
serve() {
  env POD_IP=127.0.0.1 TMPDIR="$work" "$@" python3 -B "$files/repository_server.py" "$volume" "$work/key" "$port" &
  server=$!
  eventually listens
}
unserve() { kill "$server" && { wait "$server" || true; }; }
trap 'stop_all; kill "${server:-}" 2>/dev/null || true; chmod 700 "$volume/lost+found"' EXIT

# mounted COMMAND... runs a command as it would on a Pod that mounts the volume.
mounted() {
  PODWRIGHT_REPOSITORY_TYPE=volume PODWRIGHT_REPOSITORY_PATH=$root PODWRIGHT_SOURCE_TYPE=volume PODWRIGHT_SOURCE_PATH=$root "$@"
}
# tool VARIABLE=VALUE ARGUMENTS... runs pgBackRest as a member does, but for one variable.
# shellcheck disable=SC2016
tool() { on shop-0 env "$1" bash -c 'source "$0/lib.sh"; source "$0/repository.sh"; use_location REPOSITORY; backrest --io-timeout=2 "$@"' "$files" "${@:2}"; }

say "an archive that began on the mounted volume goes on through the server"
mounted create shop-0
insert shop-0 1 && mounted back_up shop-0 && insert shop-0 2 && stop shop-0
serve
start shop-0
insert shop-0 3 && archive_all shop-0
finds '1 2 3'

say "a backup with files in several parts, which expires the first"
ask shop-0 "CREATE TABLE noise AS SELECT sha512(n::text::bytea) FROM generate_series(1, 120000) n"
back_up shop-0 PODWRIGHT_KEEP=1
expect "$(backup_count shop-0)" 1
[[ -n $(find "$root/backup" -size +6M) ]] || die "no file needed several parts"
expect "$(find "$volume/.podwright-uploads" -mindepth 1)" ''

say "a failover while the server is away loses no segment"
follow shop-1 shop-0
unserve
insert shop-0 4 && switch shop-0 >/dev/null && insert shop-0 5
lose shop-0 shop-1
promote shop-1
insert shop-1 6
serve
noon=$(now)
insert shop-1 7 && archive_all shop-1
must on shop-0 env "${own[@]}" PODWRIGHT_SKIP_CHECK=true "PODWRIGHT_TARGET_TIME=$noon" "$files/restore.sh"
holds shop-0 '1 2 3 4 5 6'

say "the volume can still be read without the server"
mounted finds '1 2 3 4 5 6 7'
stop shop-1

say "a listing of several pages"
mkdir -p "$root"/many/{a,a-b,empty/inside} && touch "$root"/many/a/{1..1100} "$root"/many/a-b/{1..1100} "$root"/many/{1..1100}
expect "$(tool A= repo-ls many | wc -l)" 1102
expect "$(tool A= repo-ls many --recurse | sort -u | wc -l)" 3302
expect "$(tool PODWRIGHT_REPOSITORY_PATH=/ repo-ls)" 'a b+c'

say "a listing that is not whole fails"
chmod 0 "$root/many/a"
refused 39 'Permission denied' tool A= repo-ls many
chmod 700 "$root/many/a"

say "only the Secret's key opens it, and the one before that"
refused 39 'another patroni-password' tool PODWRIGHT_REPOSITORY_SECRET_KEY=new repo-ls
printf new >"$work/key"
must tool PODWRIGHT_REPOSITORY_SECRET_KEY=new repo-ls
must tool A= repo-ls

say "a cluster that has an authority verifies the server"
printf %s "$PODWRIGHT_REPOSITORY_SECRET_KEY" >"$work/key"
refused 95 'unable to verify certificate' tool "PODWRIGHT_REPOSITORY_CA_FILE=$CERTIFICATES/tls.crt" repo-ls
unserve && serve "PODWRIGHT_TLS_DIR=$CERTIFICATES"
must tool "PODWRIGHT_REPOSITORY_CA_FILE=$CERTIFICATES/tls.crt" repo-ls
say passed
