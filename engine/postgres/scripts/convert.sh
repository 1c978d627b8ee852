# shellcheck shell=bash disable=SC2034,SC2154
# pg_upgrade, as the rehearsal and the upgrade both run it. It needs lib.sh.

old() { "$files/old_image.py" run "$@"; }

# meet_old_image returns only in the Job's main container, once the sidecar serves.
meet_old_image() {
  local program
  if [[ -n ${PODWRIGHT_OLD_IMAGE:-} ]]; then
    set_up_user
    exec "$files/old_image.py" serve
  fi
  trap 'exit 143' TERM INT
  await 600 test -S "$run_dir/old-image.socket" || fail "the old image does not start"
  set_up_user
  cd "$run_dir" || exit
  echo 'local all all trust' >"$private_hba"
  mkdir -p old-bin
  for program in postgres pg_ctl pg_controldata pg_resetwal; do
    printf '#!/usr/bin/env bash\nexec %q run %s "$@"\n' "$files/old_image.py" "$program" >"old-bin/$program"
    chmod +x "old-bin/$program"
  done
  from=$(old postgres --version | major) to=$(postgres --version | major)
  ((to > from)) || refuse "the data is of PostgreSQL $from, and the image has PostgreSQL $to, which is no upgrade: for a minor version, remove spec.upgrade"
}

old_control() { old pg_controldata "$1" | sed -n "s/^$2: *//p"; }

# convert OLD NEW links the files of the one directory into the other. The old one stays whole until a server
# runs on the new one, but for the name of its control file.
convert() {
  local options=("--wal-segsize=$(($(old_control "$1" 'Bytes per WAL segment') >> 20))")
  if (($(old_control "$1" 'Data page checksum version') > 0)); then
    options+=(--data-checksums)
  elif ((to >= 18)); then
    options+=(--no-data-checksums)
  fi
  create_database "$2" "${options[@]}" >/dev/null
  pg_upgrade --link --username=postgres --socketdir="$run_dir" --old-bindir="$run_dir/old-bin" --old-datadir="$1" --new-datadir="$2" \
    --old-options="$private" --new-options="$as_wanted" "${@:3}" 2>&1 | tee converted.log >&2 || refuse "pg_upgrade: $(why_not_converted "$2")"
}

# Its own last lines only point to files, which go with the Pod.
why_not_converted() {
  {
    cat "$1"/pg_upgrade_output.d/*/*.txt || true
    grep -hE 'FATAL|error:' "$1"/pg_upgrade_output.d/*/log/*.log || true
    grep -vE ' ok$|^-*$' converted.log | tail -n8
  } 2>/dev/null | tr -s '\n ' ' ' | cut -c1-800
}
