#!/usr/bin/env bash
# Patroni runs this with an event, the member's role and the scope. A primary takes its passwords from
# the Secret, so that data from a snapshot or from another cluster admits this cluster's members.
source "${0%/*}/lib.sh"
source "$files/upgraded.sh"

settle() { [[ $(sql --command='SELECT pg_is_in_recovery()') == f ]] && analyse_upgraded && agent roles.py; }

# Patroni keeps its own variables from its children.
case $2 in
master | primary | standby_leader) PATRONI_SCOPE=$3 agent former_primary.py & ;;
esac
case $2 in
master | primary) await 600 settle || log "could not set the roles' passwords from the Secret" ;;
esac
wait
