package postgres_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

func withSecond() *model.Cluster {
	cluster := backedUp(someBucket())
	cluster.Spec.Backup.SecondRepository = bucket()
	cluster.Spec.Backup.SecondRepository.S3.Bucket = "spare"
	return cluster
}

func TestToolOptionsArePartOfThePodAndStayText(t *testing.T) {
	backrest := postgres.Options{BackupOptions: []string{"--repo1-s3-kms-key-id=it's $(id)", "--no-resume"}, SecondBackupOptions: []string{"--checksum-page"}}
	barman := postgres.Options{BackupTool: postgres.BarmanCloud, BackupOptions: []string{"--encryption=AES256", "--read-timeout=5", "--history-tags=a,b", "--name=x"}}
	for _, test := range []struct {
		options        postgres.Options
		variable, want string
	}{
		{backrest, "REPOSITORY_TOOL", "PGBACKREST_REPO1_S3_KMS_KEY_ID=it's $$(id)\nPGBACKREST_RESUME=n"},
		{backrest, "SECOND_TOOL", "PGBACKREST_CHECKSUM_PAGE=y"},
		{barman, "REPOSITORY_STORE", "--read-timeout=5"},
		{barman, "REPOSITORY_TOOL", "--encryption=AES256\n--name=x"},
		{barman, "REPOSITORY_WAL", "--encryption=AES256\n--history-tags=a,b"},
	} {
		engine := mustEngine(t, withSecond(), test.options)
		want := corev1.EnvVar{Name: "PODWRIGHT_" + test.variable + "_OPTIONS", Value: test.want}
		for _, container := range []corev1.Container{engine.Template.Spec.Containers[0], engine.Tasks[model.TaskRestore].Container} {
			if !slices.Contains(container.Env, want) {
				t.Errorf("%v lacks %s=%q", container.Command, want.Name, want.Value)
			}
		}
	}
}

func TestToolOptionsThatWouldDoHarmAreRefused(t *testing.T) {
	for option, words := range map[string]string{
		"compress-level=3": "--name=value", "--compress-level=3\nreboot": "one line", "--compress-level=": "--name=value", "--reset-compress-level": "--name=value",
		"--repo1-path=/elsewhere": "Podwright decides", "--repo1-retention-full=1": "Podwright decides", "--no-archive-check": "Podwright decides",
		"--archive-push-queue-max=1GiB": "Podwright decides", "--repo1-cipher-pass=x": "is a key", "--repo1-s3-sse-customer-key=x": "is a key",
		"--db-include=app": "Podwright decides", "--retention-archive=1": "Podwright decides", "--repo2-bundle": "repo1", "--archive-async": "secondRepository",
	} {
		requireFault(t, withSecond(), postgres.Options{BackupOptions: []string{option}}, "engine.postgres.backupOptions[0]", words)
	}
	for _, option := range []string{"--encrypt=AES256", "--encrption=AES256"} {
		barman := postgres.Options{BackupTool: postgres.BarmanCloud, SecondBackupOptions: []string{option}}
		requireFault(t, withSecond(), barman, "engine.postgres.secondBackupOptions[0]", "whole name")
	}
	requireFault(t, withSecond(), postgres.Options{BackupOptions: []string{"--resume", "--no-resume"}}, "engine.postgres.backupOptions[1]", "twice")
}

func TestASecondRepositoryIsAnotherPlaceThatEveryMemberReaches(t *testing.T) {
	for path, second := range map[string]model.Location{
		"spec.backup.secondRepository":                   withSecond().Spec.Backup.Repository,
		"spec.backup.secondRepository.volume.size":       {Volume: &model.VolumeLocation{Size: ptr.To(resource.MustParse("1Gi"))}},
		"spec.backup.secondRepository.volume.accessMode": {Volume: &model.VolumeLocation{ClaimName: "a", AccessMode: corev1.ReadWriteOnce}},
	} {
		cluster := withSecond()
		cluster.Spec.Backup.SecondRepository = &second
		cluster.Engine = mustEngine(t, cluster, postgres.Options{})
		if errs := model.Validate(cluster, nil); len(errs) != 1 || errs[0].Field != path {
			t.Errorf("got %v, want one error at %s", errs, path)
		}
	}
}
