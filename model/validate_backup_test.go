package model_test

import (
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/model"
)

const ownBackup = `spec.backup: {repository: {s3: {bucket: backups, path: /db, secretName: keys}}}`

func TestLocations(t *testing.T) {
	checkFaults(t, "spec.backup.repository", []fault{
		{"none", ``, ". | s3, gcs, azure, volume"},
		{"two", `gcs: {bucket: a, workloadIdentity: true}, volume: {claimName: a}`, "volume | spec.backup.repository.gcs"},
		{"a URL as a bucket", `s3: {bucket: "s3://a", secretName: a}`, "s3.bucket"},
		{"a URL as an endpoint", `s3: {bucket: a, endpoint: "https://s3.example", secretName: a}`, ""},
		{"plain HTTP", `s3: {bucket: a, endpoint: "http://minio.storage:9000/", secretName: a}`, ""},
		{"an endpoint with a path", `s3: {bucket: a, endpoint: "https://s3.example/a", secretName: a}`, "s3.endpoint | no path"},
		{"another scheme", `s3: {bucket: a, endpoint: "s3://s3.example", secretName: a}`, "s3.endpoint"},
		{"keys by name", `s3: {bucket: a, accessKey: {name: a, key: ID}, secretKey: {name: b, key: KEY}}`, ""},
		{"one key by name, and one from the Secret", `s3: {bucket: a, accessKey: {name: a, key: ID}, secretName: b}`, ""},
		{"only one of two keys", `s3: {bucket: a, accessKey: {name: a, key: ID}}`, "s3.secretKey | secretName"},
		{"a key beside an identity", `gcs: {bucket: a, keyFile: {name: a, key: b}, workloadIdentity: true}`, "gcs.keyFile | workloadIdentity"},
		{"two authorities", `gcs: {bucket: a, secretName: a, caSecretName: a, ca: {name: a, key: b}}`, "gcs.ca"},
		{"half a reference", `volume: {claimName: a}, encryptionKey: {name: a}`, "encryptionKey.key"},
		{"an IPv6 endpoint", `s3: {bucket: a, endpoint: "[2001:db8::1]:9000", secretName: a}`, ""},
		{"a path that climbs", `s3: {bucket: a, path: /a/../b, secretName: a}`, "s3.path"},
		{"a path with a newline", `gcs: {bucket: a, path: "a\nb", secretName: a}`, "gcs.path"},
		{"awkward text in a path", `gcs: {bucket: a, path: "a b/$(c)/größe..", secretName: a}`, ""},
		{"no credentials", `azure: {account: a, container: a}`, "azure | secretName, workloadIdentity"},
		{"both credentials", `azure: {account: a, container: a, secretName: a, workloadIdentity: true}`, "azure.workloadIdentity"},
		{"a PVC and a size", `volume: {claimName: a, size: 1Gi}`, "volume.size"},
		{"a class without a size", `volume: {claimName: a, storageClassName: a}`, "volume.storageClassName"},
		{"a read-only export", `volume: {nfs: {server: a, path: /a, readOnly: true}}`, "volume.nfs.readOnly"},
	})
}

func TestSchedulesAndZones(t *testing.T) {
	var cases []fault
	add := func(name, values, want string) {
		for value := range strings.SplitSeq(values, "|") {
			cases = append(cases, fault{name + " " + value, name + `: "` + value + `"`, want})
		}
	}
	add("schedule", "0 3 * * *|*/15 1-5,23 ? JAN-jun mon-fri|5/10 0 29 2 *|0 0 31 2 sun|@daily|@every 6h| 0  3 * * 0", "")
	add("schedule", "daily|0 3 * *|0 0 3 * * *|60 * * * *|0 24 * * *|0 0 0 * *|0 0 * 13 *|0 0 * * 7|5-1 * * * *|*/0 * * * *|1,,2 * * * *|1-2-3 * * * *", "schedule")
	add("schedule", "0 0 L * *|@reboot|@every 5s|@every day", "schedule")
	add("schedule", "0 0 30 2 *|0 0 31 apr,jun *", "schedule | no such date")
	add("schedule", "CRON_TZ=UTC 0 3 * * *", "schedule | timeZone")
	add("incrementalSchedule", "@daily", "schedule | full backups")
	add("differentialSchedule", "@daily", "schedule | full backups")
	add("timeZone", "UTC|Etc/GMT+5|America/Argentina/Buenos_Aires|America/Port-au-Prince", "")
	add("timeZone", "Local|PST|+09:00|europe/paris|Europe/|Europe/../Paris|Mars/Olympus|America/New York", "timeZone")
	checkFaults(t, "spec.backup", cases, ownBackup)
}

func TestASecondRepositoryNeedsAnEngineThatWritesToIt(t *testing.T) {
	checkFaults(t, "spec.backup", []fault{
		{"any", `secondRepository: {s3: {bucket: spare, secretName: a}}`, "secondRepository | one repository only"},
	}, ownBackup)
}

func TestABootstrapNeverReadsWhereTheClusterArchives(t *testing.T) {
	const both = "repository | spec.backup.repository"
	checkFaults(t, "spec.bootstrap", []fault{
		{"a trailing slash", `repository: {s3: {bucket: backups, path: /db/, secretName: other}}`, both},
		{"the provider's endpoint spelt out", `repository: {s3: {bucket: backups, path: db, endpoint: "S3.eu-west-1.amazonaws.com:443", secretName: a}}`, both},
		{"and with its scheme", `repository: {s3: {bucket: backups, path: db, endpoint: "https://s3.amazonaws.com/", secretName: a}}`, both},
		{"the same archive by name", `archive: shop, repository: {s3: {bucket: backups, path: //db/., secretName: a}}`, both},
		{"another archive beside it", `archive: old, repository: {s3: {bucket: backups, path: /db, secretName: a}}`, ""},
		{"another path", `repository: {s3: {bucket: backups, path: /db2, secretName: a}}`, ""},
		{"another store", `repository: {s3: {bucket: backups, path: /db, endpoint: s3.example, secretName: a}}`, ""},
		{"another provider", `repository: {gcs: {bucket: backups, path: /db, secretName: a}}`, ""},
		{"itself as the cluster", `cluster: shop`, "cluster | spec.backup.archive"},
		{"another cluster", `cluster: old`, ""},
	}, ownBackup)
	checkFaults(t, "spec.bootstrap", []fault{
		{"its old archive, while it writes a new one", `cluster: shop`, ""},
		{"the PVC that Podwright made", `repository: {volume: {claimName: shop-repository}}`, both},
	}, `spec.backup: {archive: new, repository: {volume: {size: 1Gi}}}`)
	checkFaults(t, "spec.bootstrap", []fault{
		{"one export, split differently", `repository: {volume: {nfs: {server: nas, path: /}, path: export/db}}`, both},
	}, `spec.backup: {repository: {volume: {nfs: {server: nas, path: /export}, path: db}}}`)
}

func TestSources(t *testing.T) {
	const old = `repository: {volume: {claimName: old}}`
	checkFaults(t, "spec", []fault{
		{"an empty bootstrap", `bootstrap: {}`, "bootstrap | repository, cluster, snapshot"},
		{"two sources in a bootstrap", `bootstrap: {` + old + `, cluster: a}`, "bootstrap.cluster | spec.bootstrap.repository"},
		{"two sources in a restore", `restore: {enabled: true, id: 1, ` + old + `, cluster: a}`, "restore.cluster | spec.restore.repository"},
		{"a repository and snapshots", `bootstrap: {` + old + `, snapshot: {data: a}}`, "bootstrap.snapshot | spec.bootstrap.repository"},
		{"a target for snapshots", `bootstrap: {target: {immediate: true}, snapshot: {data: a}}`, "bootstrap.snapshot | spec.bootstrap.target"},
		{"a bootstrap beside a restore", `bootstrap: {` + old + `}, restore: {enabled: true, id: 1}`, ""},
		{"a snapshot of only one data volume", `volumes: [{name: data, size: 1Gi}, {name: log, size: 1Gi}], bootstrap: {snapshot: {data: a}}`, "bootstrap.snapshot[log]"},
		{"a snapshot of no volume", `bootstrap: {snapshot: {data: a, log: b}}`, "bootstrap.snapshot[log]"},
		{"a source that would be made empty", `bootstrap: {repository: {volume: {size: 1Gi}}}`, "bootstrap.repository.volume.size"},
		{"a restore without an ID", `restore: {enabled: true}`, "restore.id"},
		{"a restore from nowhere", `backup: null, restore: {enabled: true, id: 1}`, "restore.repository | spec.backup"},
		{"a cluster without a repository", `backup: null, bootstrap: {cluster: a}`, "backup | spec.bootstrap.cluster"},
		{"options on two lines", `restore: {id: 1, options: ["a\nb", ""]}`, "restore.options[0] restore.options[1]"},
	}, ownBackup)
}

func TestTargets(t *testing.T) {
	checkFaults(t, "spec.restore.target", []fault{
		{"a time without a zone", `time: "2030-03-04T05:06:07"`, "time | add the time zone"},
		{"two targets", `time: "2030-03-04T05:06:07Z", lsn: 0/1`, "lsn | spec.restore.target.time"},
		{"a position", `lsn: 1A/3000060, exclusive: true, timeline: "2"`, ""},
		{"a position without its slash", `lsn: "3000060"`, "lsn"},
		{"a transaction and its backup", `transaction: "731", backupID: 20300304-010000F_20300304-020000I`, ""},
		{"a transaction that reads as octal", `transaction: "0731", backupID: a`, "transaction"},
		{"a name without a backup", `name: before the upgrade`, "backupID"},
		{"nothing to exclude", `immediate: true, exclusive: true`, "exclusive"},
		{"a timeline in words", `timeline: newest`, "timeline"},
		{"a backup's ID that reads as an option", `backupID: --force`, "backupID"},
	}, ownBackup, `spec.restore: {enabled: true, id: 1}`)
}

func TestParseTime(t *testing.T) {
	want := time.Date(2030, 3, 4, 5, 6, 7, 250e6, time.UTC)
	for _, text := range []string{
		"2030-03-04T05:06:07.250Z", "2030-03-04 14:06:07.25+09", "2030-03-04t05:06:07.25z", "2030-03-04 10:36:07.25 +0530",
		"2030-03-03T21:06:07.25-08:00", "2030-03-04 05:06:07.25 UTC",
	} {
		if got, err := (model.Target{Time: text}).ParseTime(); err != nil || !got.Equal(want) || got.Location() != time.UTC {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{
		"", "yesterday", "2030-03-04", "2030-03-04 05:06:07", "2030-03-04 05:06:07 CST", "2030-02-30T05:06:07Z", "2030-03-04T24:00:00Z",
		"2030-03-04T05:06:07+25", "03/04/2030 05:06:07Z", "2030-03-04T05:06:07Z\n",
	} {
		if got, err := (model.Target{Time: text}).ParseTime(); err == nil || !got.IsZero() {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}
