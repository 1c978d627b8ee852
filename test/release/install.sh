#!/usr/bin/env bash
# Installs the committed HEAD as a user would, from an empty folder. Git takes the module's address for a local clone.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)

module=github.com/podwright/podwright
commit=$(git -C "$checkout" rev-parse HEAD)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet --bare "$checkout" "$work/clone"
git -C "$work/clone" branch --force installed "$commit"

export GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$work/clone.insteadOf" GIT_CONFIG_VALUE_0="https://$module"
export GIT_ALLOW_PROTOCOL=file GOPRIVATE=$module GOWORK=off

# expect WANTED COMMAND...
expect() {
  local output
  output=$("${@:2}")
  [[ $output == *"$1"* ]] || { printf '%s printed no "%s":\n%s\n' "${*:2}" "$1" "$output" >&2 && exit 1; }
}

# use PROGRAM MODULE WANTED builds one of the programs in testdata/programs against that module alone.
use() {
  echo "== go get $2"
  mkdir "$work/$1"
  cd "$work/$1"
  cp "$checkout/testdata/programs/$1/main.go" .
  go mod init "example.com/$1"
  go get "$2@$commit"
  go mod tidy
  expect "$3" go run .
}

use root "$module" "Pod default/shop-2"
use driver "$module/driver" "the first turn is Progressing"
use helm "$module/helm" "ConfigMap greeting"

echo "== go install $module/cmd/podwright"
cd "$work"
GOBIN=$work/bin go install "$module/cmd/podwright@$commit"
expect "name: shop-primary" bin/podwright render "$checkout/examples/postgres/cluster.yaml"
