package postgres_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

func backedUp(repository model.Location) *model.Cluster {
	cluster := shop()
	cluster.Spec.Backup = &model.Backup{Repository: repository}
	return cluster
}

func someBucket() model.Location {
	return model.Location{S3: &model.S3{Bucket: "backups", Access: model.Access{SecretName: "s3"}}}
}

func TestRestoreOptionsCannotOverridePodwrights(t *testing.T) {
	restoring := func(option string) *model.Cluster {
		cluster := backedUp(someBucket())
		cluster.Spec.Restore = &model.Restore{Enabled: true, ID: 1, Source: model.Source{Options: []string{option}}}
		return cluster
	}
	for _, option := range []string{
		"--set=b1", "--type=standby", "--target-action=pause", "--no-delta", "--reset-pg1-path", "--repo1-path=/x", "--repo2-s3-bucket=x",
		"--repo=2", "--stan=other", "--db-path=/x", "--db1-path=/x", "--recovery-option=a=b",
	} {
		requireFault(t, restoring(option), postgres.Options{}, "spec.restore.options[0]", "Podwright decides this")
	}
	for _, option := range []string{"backup", "-t", "--", "--process-max 4"} {
		requireFault(t, restoring(option), postgres.Options{}, "spec.restore.options[0]", "--name=value")
	}
	requireFault(t, restoring("--endpoint=https://x"), postgres.Options{BackupTool: postgres.BarmanCloud}, "spec.restore.options[0]", "Podwright decides this")
	for _, option := range []string{"--process-max=4", "--db-include=app", "--io-timeout=120"} {
		mustEngine(t, restoring(option), postgres.Options{})
	}
}

func TestBackupFaults(t *testing.T) {
	barman := postgres.Options{BackupTool: postgres.BarmanCloud}
	requireFault(t, shop(), postgres.Options{BackupTool: "tar"}, "engine.postgres.backupTool", "pgbackrest")
	requireFault(t, backedUp(model.Location{Volume: &model.VolumeLocation{ClaimName: "c"}}), barman, "spec.backup.repository.volume", "object store")
	requireFault(t, backedUp(model.Location{GCS: &model.GCS{Endpoint: "gcs.example"}}), barman, "spec.backup.repository.gcs.endpoint", "pgbackrest")
	requireFault(t, backedUp(model.Location{S3: &model.S3{Path: "a#b"}}), barman, "spec.backup.repository.s3.path", "URL")

	cluster := backedUp(someBucket())
	cluster.Spec.Config = map[string]string{"archive_command": "true"}
	requireFault(t, cluster, postgres.Options{}, "spec.config[archive_command]", "Podwright sets this")
}

func TestOnlyTheRepositoryReachesTheMembers(t *testing.T) {
	cluster := backedUp(someBucket())
	before := mustEngine(t, cluster, postgres.Options{})
	cluster.Spec.Backup.Keep, cluster.Spec.Backup.Schedule, cluster.Spec.Backup.RequestID = 3, "@daily", "now"
	cluster.Spec.Backup.KeepDays, cluster.Spec.Backup.IncrementalSchedule, cluster.Spec.Backup.VerifySchedule = 30, "@hourly", "@weekly"
	cluster.Spec.Restore = &model.Restore{Enabled: true, ID: 1}
	after := mustEngine(t, cluster, postgres.Options{SourceTool: postgres.BarmanCloud, BackupCompression: postgres.Zstd, BackupParallelism: 4})
	if diff := cmp.Diff(before.Template, after.Template) + cmp.Diff(before.Files, after.Files) + cmp.Diff(before.LiveFiles, after.LiveFiles); diff != "" {
		t.Error(diff)
	}
}

func TestBackupOptionsThatAToolLacksAreRefused(t *testing.T) {
	barman := postgres.Options{BackupTool: postgres.BarmanCloud}
	with := func(edit func(*model.Backup)) *model.Cluster {
		cluster := backedUp(someBucket())
		edit(cluster.Spec.Backup)
		return cluster
	}
	requireFault(t, with(func(b *model.Backup) { b.IncrementalSchedule = "@daily" }), barman, "spec.backup.incrementalSchedule", "only full")
	requireFault(t, with(func(b *model.Backup) { b.DifferentialSchedule = "@daily" }), barman, "spec.backup.differentialSchedule", "only full")
	onVolume := with(func(b *model.Backup) {
		b.SecondRepository = &model.Location{Volume: &model.VolumeLocation{ClaimName: "a"}}
	})
	requireFault(t, onVolume, barman, "spec.backup.secondRepository.volume", "object store")
	encrypted := with(func(b *model.Backup) { b.Repository.EncryptionKey = &model.SecretKey{Name: "a", Key: "b"} })
	requireFault(t, encrypted, barman, "spec.backup.repository.encryptionKey", "cannot encrypt")
	mustEngine(t, encrypted, postgres.Options{})

	requireFault(t, backedUp(someBucket()), postgres.Options{BackupCompression: "zip; reboot"}, "engine.postgres.backupCompression", "gzip")
	requireFault(t, backedUp(someBucket()), postgres.Options{BackupParallelism: -1}, "engine.postgres.backupParallelism", "from 1")
	requireFault(t, backedUp(someBucket()), postgres.Options{BackupTool: postgres.BarmanCloud, BackupCompression: postgres.Zstd}, "engine.postgres.backupCompression", "pgbackrest")
	requireFault(t, backedUp(model.Location{GCS: &model.GCS{}}), postgres.Options{BackupTool: postgres.BarmanCloud, BackupParallelism: 2}, "engine.postgres.backupParallelism", "one process")

	azure := backedUp(model.Location{Azure: &model.Azure{Access: model.Access{WorkloadIdentity: true}}})
	warnings := mustEngine(t, azure, postgres.Options{}).Warnings
	if len(warnings) != 1 || warnings[0].Field != "spec.backup.repository.azure.workloadIdentity" || mustEngine(t, azure, barman).Warnings != nil {
		t.Errorf("got %v, want a warning for pgBackRest alone", warnings)
	}
}
