#!/usr/bin/env bash
# Runs patronictl with the password in force. A container's own variables are those that it started with.
source "${0%/*}/lib.sh"

exec patronictl "$@"
