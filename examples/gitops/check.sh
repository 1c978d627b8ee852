#!/bin/sh
# Checks a change against the commit that is deployed, and prints a report in Markdown: ./check.sh origin/main
# FAIL_ON lists what stops the change.
set -eu
cd "$(dirname "$0")"
base=$(git rev-parse --verify "${1:?name the commit that is deployed}^{commit}")

podwright validate clusters >&2

stale=$(./render.sh)
if [ -n "$stale" ]; then
  printf '%s\ndeploy/ was out of date: run ./render.sh, and commit the result\n' "$stale" >&2
  exit 1
fi

old=$(mktemp -d)
trap 'rm -rf "$old"' EXIT
git archive --output="$old/base.tar" "$base"
tar -xf "$old/base.tar" -C "$old"
# The very first change finds no such folder.
mkdir -p "$old/clusters"
podwright rehearse "$old/clusters" clusters --workload statefulset -o markdown --fail-on "${FAIL_ON:-restart,stop,delete,blocked,warning}"
