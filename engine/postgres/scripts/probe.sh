#!/usr/bin/env bash
# Runs the query on its input in an empty database, and prints the answer. The arguments are settings, as NAME=VALUE.
# This is how PostgreSQL is asked about HBA lines or a library before a real server depends on them.
source "${0%/*}/lib.sh"

empty=$(mktemp -d "$run_dir/probe.XXXXXX")
trap 'rm -rf "$empty"' EXIT
create_database "$empty" --wal-segsize=1 >/dev/null
echo "COPY ($(tr '\n' ' ')) TO '$empty/answer'" |
  postgres --single -F -D "$empty" --exit_on_error=on --huge_pages=off --shared_buffers=16MB --shared_preload_libraries= "${@/#/--}" postgres >/dev/null
cat "$empty/answer"
