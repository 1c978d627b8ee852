//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/test/internal/harness"
)

// runNow makes a Job from a CronJob, as kubectl create job --from does, and turns the loop until it has ended.
func (p *archivedPostgres) runNow(cronJob, name string) {
	p.T.Helper()
	var schedule batchv1.CronJob
	p.Must(p.Get(cronJob, &schedule))
	job := &batchv1.Job{ObjectMeta: schedule.Spec.JobTemplate.ObjectMeta, Spec: schedule.Spec.JobTemplate.Spec}
	job.Name, job.Namespace = name, p.Namespace
	job.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(&schedule, batchv1.SchemeGroupVersion.WithKind("CronJob"))}
	p.Must(p.Client.Create(context.Background(), job))
	p.loop.Until("Job "+name+" to end", func() error {
		if p.Must(p.Get(name, job)); len(job.Status.Conditions) == 0 {
			return fmt.Errorf("it has %d active Pods", job.Status.Active)
		}
		return nil
	})
}

func (p *archivedPostgres) verify(name string, want metav1.ConditionStatus, words string) {
	p.T.Helper()
	p.runNow("shop-verify", name)
	p.loop.Until("the condition to tell of "+name, func() error {
		got := meta.FindStatusCondition(p.loop.Result.Conditions, "BackupVerified")
		if got == nil || !strings.Contains(got.Message, "Job "+name+" ") {
			return fmt.Errorf("it is %v", got)
		}
		if p.T.Log(got.Message); got.Status != want || !strings.Contains(got.Message, words) {
			p.T.Fatalf("got %v, want %s and %q", got, want, words)
		}
		return nil
	})
}

func TestPostgresVerifiesIncrementalBackups(t *testing.T) {
	const leapDay = "0 0 29 2 *"
	p := &archivedPostgres{Env: harness.New(t)}
	p.Secret("archive", map[string]string{"passphrase": "kept elsewhere too"})
	p.start("shop", model.Spec{
		Members: new(int32(1)),
		Image:   harness.NewImage(t),
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
		Backup: &model.Backup{
			Repository: model.Location{
				Volume:        &model.VolumeLocation{Size: new(resource.MustParse("2Gi"))},
				EncryptionKey: &model.SecretKey{Name: "archive", Key: "passphrase"},
			},
			Schedule: leapDay, IncrementalSchedule: leapDay, VerifySchedule: leapDay,
		},
		Pod: model.Pod{Env: []corev1.EnvVar{{Name: "PGBACKREST_COMPRESS_TYPE", Value: "lz4"}}},
	})
	p.sql("shop-0", "CREATE TABLE orders AS SELECT 'a' AS name")
	p.runNow("shop-increment", "monday")
	backups := p.backups()
	if len(backups) != 2 || !strings.Contains(backups[0], "(full)") || !strings.Contains(backups[1], "(incremental)") {
		t.Fatalf("want a full backup and an incremental one, got %q", backups)
	}
	p.sql("shop-0", "INSERT INTO orders VALUES ('b')")

	p.verify("whole", metav1.ConditionTrue, "restored and queried the latest backup in ")
	p.loop.Until("the scratch PVC to go", func() error {
		var claims corev1.PersistentVolumeClaimList
		if p.Must(p.Client.List(context.Background(), &claims, client.InNamespace(p.Namespace))); len(claims.Items) != 2 {
			return fmt.Errorf("there are %d PVCs", len(claims.Items))
		}
		return nil
	})

	p.ask(model.Target{BackupID: strings.Fields(backups[1])[0], Immediate: true})
	p.loop.Settle("the restore of the incremental backup, and a backup after it")
	p.requireRows("a")

	latest := strings.Fields(p.backups()[2])[0]
	p.Run("shop-0", "dd", "if=/dev/zero", "of=/podwright/repository/backup/shop/"+latest+"/bundle/1", "bs=4096", "seek=100", "count=1", "conv=notrunc")
	p.verify("damaged", metav1.ConditionFalse, "backup "+latest+" cannot be fetched")
}
