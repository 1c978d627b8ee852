package postgres_test

import (
	"os/exec"
	"strings"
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

func TestToolOptionsReachTheirProgramsAsText(t *testing.T) {
	const show = `declare -A at=([OPTIONS]=$1); eval "$0"; IFS='|'; echo "${store_options[*]} / ${tool_options[*]} / ${wal_options[*]}"`
	backrest := postgres.Options{BackupOptions: []string{"--repo1-s3-kms-key-id=it's $(id)", "--no-resume"}, SecondBackupOptions: []string{"--checksum-page"}}
	barman := postgres.Options{BackupTool: postgres.BarmanCloud, BackupOptions: []string{"--encryption=AES256", "--read-timeout=5", "--history-tags=a,b", "--name=x"}}
	for _, test := range []struct {
		options        postgres.Options
		location, want string
	}{
		{backrest, "REPOSITORY", "/ PGBACKREST_REPO1_S3_KMS_KEY_ID=it's $(id)|PGBACKREST_RESUME=n /"},
		{backrest, "SECOND", "/ PGBACKREST_CHECKSUM_PAGE=y /"},
		{backrest, "SOURCE", "/  /"},
		{barman, "REPOSITORY", "--read-timeout=5 / --encryption=AES256|--name=x / --encryption=AES256|--history-tags=a,b"},
	} {
		file := mustEngine(t, withSecond(), test.options).Declarations["backup-options.sh"]
		output, err := exec.CommandContext(t.Context(), "bash", "-c", show, file, test.location).CombinedOutput()
		if got := strings.TrimSpace(string(output)); err != nil || got != test.want {
			t.Errorf("%s gets %q, want %q: %v", test.location, got, test.want, err)
		}
	}
}

func TestToolOptionsThatWouldDoHarmAreRefused(t *testing.T) {
	for option, words := range map[string]string{
		"compress-level=3": "--name=value", "--compress-level=3\nreboot": "one line", "--compress-level=": "--name=value", "--reset-compress-level": "--name=value",
		"--repo1-path=/elsewhere": "Podwright decides", "--repo1-retention-full=1": "Podwright decides", "--no-archive-check": "Podwright decides",
		"--archive-push-queue-max=1GiB": "Podwright decides", "--repo1-cipher-pass=x": "ConfigMap", "--repo1-s3-sse-customer-key=x": "ConfigMap",
		"--db-include=app": "Podwright decides", "--retention-archive=1": "Podwright decides", "--repo2-bundle": "repo1", "--archive-async": "secondRepository",
	} {
		requireFault(t, withSecond(), postgres.Options{BackupOptions: []string{option}}, "engine.postgres.backupOptions[0]", words)
	}
	barman := postgres.Options{BackupTool: postgres.BarmanCloud, SecondBackupOptions: []string{"--encrypt=AES256"}}
	requireFault(t, withSecond(), barman, "engine.postgres.secondBackupOptions[0]", "whole name")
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
