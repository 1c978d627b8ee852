#!/bin/sh
# Runs its arguments, the engine's command, again and again, and writes the answer down for label.sh.
set -eu

role_file=''
# shellcheck source=/dev/null
. "${0%/*}/label.conf"

written=unknown failures=0
write() {
  [ "$1" != "$written" ] || return 0
  echo "podwright: the role is ${1:-none}" >&2
  echo "$1" >"$role_file.new"
  mv "$role_file.new" "$role_file"
  written=$1
  if [ -p "${role_file%/*}/wake" ]; then echo 1<>"${role_file%/*}/wake"; fi
}

trap 'write ""; exit 0' TERM INT
while :; do
  if answer=$(timeout -k 2 10 "$@"); then
    failures=0
    write "$answer"
  else
    # One slow answer must not take a busy primary out of its Service.
    failures=$((failures + 1))
    [ "$failures" -lt 3 ] || write ''
  fi
  sleep 2 &
  wait $!
done
