#!/usr/bin/env bash
# The further options of the backup tool ask the store to encrypt, and differential backups are told from the others.
# shellcheck source=members.sh
source "$1/members.sh"

signed() {
  curl --silent --fail --aws-sigv4 aws:amz:us-east-1:s3 --header 'x-amz-content-sha256: UNSIGNED-PAYLOAD' \
    --user "$PODWRIGHT_REPOSITORY_ACCESS_KEY:$PODWRIGHT_REPOSITORY_SECRET_KEY" "$@"
}

create shop-0
insert shop-0 1 && back_up shop-0
if ! is_barman; then
  say "a differential backup"
  insert shop-0 2 && back_up shop-0 PODWRIGHT_BACKUP_KIND=differential
  expect "$(on shop-0 "$files/list-backups.sh" 2>/dev/null | grep -oE 'full|differential|incremental' | xargs)" 'full differential'
  ask shop-0 'DELETE FROM t WHERE n = 2'
fi
insert shop-0 3 && archive_all shop-0
finds '1 3'

say "the store has encrypted every object"
keys=$(signed "$PLAIN_STORE/backups" | grep -oP '(?<=<Key>)[^<]*')
must grep podwright.heartbeat <<<"$keys"
for key in $keys; do
  [[ $(signed --head "$PLAIN_STORE/backups/$key") == *[Ee]ncryption:\ aws:kms* ]] || die "$key is not encrypted"
done

if ! is_barman; then
  say "a mistyped option stops the writes"
  mistyped=PODWRIGHT_REPOSITORY_TOOL_OPTIONS=PGBACKREST_REPO1_S3_KMS_KEYID=backups
  refused 1 "invalid option 'repo1-s3-kms-keyid'" on shop-0 env "$mistyped" "$files/survey.sh" beat
  say "a restore from that repository gets the options too"
  refused 1 "invalid option 'repo1-s3-kms-keyid'" on probe-1 env "$mistyped" PODWRIGHT_SOURCE_ARCHIVE=shop "$files/restore.sh"
fi
say passed
