#!/bin/sh
# Checks a change against the commit that is deployed, and prints a report in Markdown: ./check.sh origin/main
# ACCEPT_DISRUPTION=true lets restarts, stops and deletions pass, and ACCEPT_WARNINGS=true lets warnings pass.
set -eu
cd "$(dirname "$0")"
base=$(git rev-parse --verify "${1:?name the commit that is deployed}^{commit}")

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}
has_files() { [ -d "$1" ] && [ -n "$(ls "$1")" ]; }

if has_files clusters; then podwright validate clusters >&2; fi

stale=$(./render.sh)
[ -z "$stale" ] || fail "$stale" 'deploy/ was out of date: run ./render.sh, and commit the result'

checkout=$(mktemp -d)
trap 'git worktree remove --force "$checkout"' EXIT
git worktree add --quiet --detach "$checkout" "$base"
old=$checkout/$(git rev-parse --show-prefix)

before=/dev/null after=/dev/null differing=
if has_files clusters; then after=clusters; fi
if has_files "${old}clusters"; then
  before=${old}clusters
  # The rehearsal starts from what this podwright makes of the base, which may not be what is deployed.
  podwright render "$before" --workload statefulset --output-dir "${old}deploy" >/dev/null
  differing=$(git -C "$old" status --porcelain --untracked-files=all -- 'deploy/*_statefulset_*')
elif has_files "${old}deploy"; then
  fail "$1 has deploy/ but no clusters/, so there is no telling what this change does to the clusters that run"
elif [ "$after" = /dev/null ]; then
  echo 'There are no clusters.'
  exit
fi

fail_on=blocked
[ "${ACCEPT_DISRUPTION:-}" = true ] || fail_on=$fail_on,restart,stop,delete
[ "${ACCEPT_WARNINGS:-}" = true ] || fail_on=$fail_on,warning
if [ -n "$differing" ]; then
  printf '**Members may restart although the table does not say so.** This podwright renders other StatefulSets from the base than those that are deployed:\n\n'
  printf '%s\n\n' "$differing" | sed 's/^.../- /'
fi
podwright rehearse "$before" "$after" --workload statefulset -o markdown --fail-on "$fail_on"
[ -z "$differing" ] || [ "${ACCEPT_DISRUPTION:-}" = true ] || fail 'the deployed StatefulSets change: read their diff in deploy/'
