# shellcheck shell=bash disable=SC2154
# Has label.sh tell the planner how full the data volume is. It needs lib.sh.

measured_at=-10

# measure_disk rounds down to five percent, since each change wakes the operator. Root's blocks count as for df.
measure_disk() {
  local blocks free available size percent
  ((SECONDS - measured_at >= 10)) || return 0
  measured_at=$SECONDS
  read -r blocks free available size < <(stat --file-system --format='%b %f %a %S' "${data_dir%/*}") && ((blocks > 0)) || return 0
  percent=$((100 * (blocks - free) / (blocks - free + available)))
  printf '\\"data\\":{\\"bytes\\":%d,\\"usedPercent\\":%d}\n' $((blocks * size)) $((percent - percent % 5)) | write_private "$run_dir/volumes" || true
}
