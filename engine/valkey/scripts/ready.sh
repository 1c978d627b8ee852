#!/usr/bin/env bash
# Succeeds if sentinel.sh has lately seen the server as the primary, or in step with it.
read -r seen <"${VALKEY_RUN_DIR:-/tmp/valkey}/serving" && ((EPOCHSECONDS - seen < 20))
