#!/bin/sh
# Writes the objects of clusters/ to deploy/, and prints what that changed.
set -eu
cd "$(dirname "$0")"
# An empty clusters/ removes every object. One that is missing may only have been renamed, and is an error.
clusters=clusters
if [ -d clusters ] && [ -z "$(ls clusters)" ]; then clusters=/dev/null; fi
podwright render "$clusters" --workload statefulset --output-dir deploy
# Git keeps no empty folder, and Flux prunes nothing if its path is gone.
touch clusters/.gitkeep deploy/.gitkeep
