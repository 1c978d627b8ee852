#!/usr/bin/env bash
# Fails if a published module can no longer do all that it did at the commit in the file baseline.
set -euo pipefail
cd "$(dirname "$0")/../.."

tool=golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f
baseline=$(<test/release/baseline)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

GOBIN=$work go install "$tool"
mkdir "$work/old"
git archive "$baseline" | tar -xC "$work/old"

status=0
for dir in . driver helm; do
  module=$(go list -C "$dir" -m)
  (cd "$work/old/$dir" && "$work/apidiff" -m -w "$work/old.api" "$module")
  breaks=$(cd "$dir" && "$work/apidiff" -m -incompatible "$work/old.api" "$module" 2> >(grep -v '^Ignoring internal' >&2))
  if [[ -n $breaks ]]; then
    printf '%s breaks programs that were written for %s:\n%s\n' "$module" "$baseline" "$breaks" >&2
    status=1
  fi
done
exit "$status"
