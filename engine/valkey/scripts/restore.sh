#!/usr/bin/env bash
# Puts a backup in place of a stopped member's data. start.sh turns the snapshot into the append-only log.
# shellcheck source=lib.sh
source "${0%/*}/lib.sh"
# shellcheck source=archive.sh
source "$files/archive.sh"

# A member that has started has a history with a term, and what an earlier run of this task left has none.
load_history
if [[ ${PODWRIGHT_REPLACE:-} != true ]] && [[ $term != 0 || -e $data_dir/appendonlydir || -e $data_dir/dump.rdb && $origin == none ]]; then
  refuse "$PODWRIGHT_MEMBER holds data, and this restore was not asked to replace it"
fi
read_own_origin
if [[ ${PODWRIGHT_REPLACE:-} != true && -n $archived_origin ]]; then
  # A bootstrap that has stayed in the file brings the data of the first day back, whose backups would push the real ones out.
  ((${#backups[@]} == 0)) || refuse "the archive $PODWRIGHT_REPOSITORY_ARCHIVE holds backups of an earlier cluster:" \
    "set another spec.backup.archive, and to get that cluster's data back, name its archive in spec.bootstrap"
  archived_origin=''
fi
choose_backup

final_dir=$data_dir data_dir=$data_dir.new
rm -rf "$data_dir"
mkdir "$data_dir"
cp "$backup" "$data_dir/dump.rdb"
verify "$data_dir/dump.rdb"
sync "$data_dir/dump.rdb"
# A restore in place is deliberate, so its data may go on backing up to the cluster's archive.
origin=${archived_origin:-$(new_origin)} term=0 last_role=none
save_history
rm -rf "$final_dir"
mv "$data_dir" "$final_dir"
sync "${final_dir%/*}"
report "the data goes up to ${id:0:4}-${id:4:2}-${id:6:5}:${id:11:2}:${id:13}, when backup $id was taken"
