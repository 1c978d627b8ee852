# shellcheck shell=bash disable=SC2034,SC2154
# What an upgrade leaves beside the old data, until the member starts or is filled anew. It needs lib.sh.

upgraded=$data_dir.upgraded
# This holds the upgrade's ID once all is ready.
prepared=$data_dir.prepared
# While this exists, the query planner lacks its statistics.
unanalysed=$data_dir.unanalysed

# undo_upgrade leaves the old data as it was. It can be stopped at any point.
undo_upgrade() {
  [[ -e $upgraded || -e $prepared ]] || return 0
  rm -f "$prepared"
  sync -f "${data_dir%/*}"
  if [[ -e $data_dir/global/pg_control.old ]]; then mv "$data_dir"/global/pg_control{.old,}; fi
  rm -rf "$upgraded" "$data_dir.superseded"
  log "dropped an upgrade that did not take effect"
}

# settle_upgrade takes the new data only if the planner has recorded that very upgrade. It can be stopped at any point.
settle_upgrade() {
  local timeline
  if [[ ! -s $prepared || $(<"$prepared") != "${PODWRIGHT_UPGRADE_ID:-}" ]]; then
    undo_upgrade
    return
  fi
  if [[ -d $upgraded ]]; then
    if [[ -d $data_dir ]]; then mv -T "$data_dir" "$data_dir.superseded"; fi
    mv -T "$upgraded" "$data_dir"
  fi
  # Patroni's promotion begins the next timeline, to which no backup is meant to lead.
  timeline=$(control "Latest checkpoint's TimeLineID")
  echo "$((timeline + 1))" >"$data_dir.restored"
  touch "$unanalysed"
  rm -rf "$data_dir".{superseded,{gap,missed}{,.second}}
  sync -f "$data_dir"
  rm "$prepared"
  log "starting on the data of upgrade $PODWRIGHT_UPGRADE_ID"
}

# analyse_upgraded runs on a primary, and returns at once.
analyse_upgraded() {
  [[ -e $unanalysed ]] || return 0
  # From 18 most statistics come along, and the early stages would replace them with coarse ones.
  local stages='vacuumdb --all --analyze-in-stages --quiet'
  (($(<"$data_dir/PG_VERSION") < 18)) || stages+=' --missing-stats-only && vacuumdb --all --analyze-only --quiet'
  PGOPTIONS='-c statement_timeout=0' setsid flock --nonblock "$unanalysed" \
    bash -c "$stages && rm \"\$1\"" analyse "$unanalysed" </dev/null >&2 &
}
