#!/usr/bin/env bash
# Empties a stopped member, which then copies from the primary.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"

rm -rf "$data_dir" "$data_dir.new"
sync "${data_dir%/*}"
