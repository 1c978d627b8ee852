#!/bin/sh
# Writes the objects of clusters/ to deploy/, and prints what that changed.
set -eu
cd "$(dirname "$0")"
podwright render clusters --workload statefulset --output-dir deploy
