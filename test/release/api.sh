#!/usr/bin/env bash
# Compares the exported API of the published modules with that of the commit in the file baseline.
# Fails unless the incompatible changes are exactly those in the file allowed-breaks.
set -euo pipefail
cd "$(dirname "$0")/../.."

tool=golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f
baseline=$(<test/release/baseline)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

GOBIN=$work go install "$tool"
mkdir "$work/old"
git archive "$baseline" | tar -xC "$work/old"

for dir in . driver helm; do
  module=$(go list -C "$dir" -m)
  (cd "$work/old/$dir" && "$work/apidiff" -m -w "$work/old.api" "$module")
  (cd "$dir" && "$work/apidiff" -m -incompatible "$work/old.api" "$module" 2> >(grep -v '^Ignoring internal' >&2)) |
    sed "s|^- |${module##*/}: |"
done | sort -u >"$work/found"
sed '/^#/d; /^$/d' test/release/allowed-breaks | sort -u >"$work/allowed"

unintended=$(comm -23 "$work/found" "$work/allowed")
stale=$(comm -13 "$work/found" "$work/allowed")
if [[ -n $unintended ]]; then
  printf 'These changes break programs that were written for %s. Undo them, or add them to test/release/allowed-breaks:\n%s\n' "$baseline" "$unintended" >&2
fi
if [[ -n $stale ]]; then
  printf 'These lines of test/release/allowed-breaks match no change. Remove them:\n%s\n' "$stale" >&2
fi
[[ -z $unintended && -z $stale ]]
