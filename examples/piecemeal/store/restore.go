package store

import (
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/restore"
)

// decideRestore says what comes next in a bootstrap or a restore in place, on member 0.
func (s *Store) decideRestore(live existing) (decision restore.Decision, err error) {
	request := restore.Request{
		ID: s.Spec.RestoreID, Target: []corev1.PersistentVolumeClaim{s.firstClaim()}, Status: s.Status.Restore,
		StatefulSets: live.sets, Claims: live.claims.Items, Jobs: live.jobs.Items, Pods: live.pods.Items,
	}
	if request.Bootstrap, err = s.restoreJob(s.Spec.Bootstrap); err != nil {
		return decision, err
	}
	if request.InPlace, err = s.restoreJob(s.Spec.Restore); err != nil {
		return decision, err
	}
	return restore.Decide(request)
}

// restoreJob returns nil if no backup is named.
func (s *Store) restoreJob(backup string) (*batchv1.Job, error) {
	if backup == "" {
		return nil, nil
	}
	return s.owned(restore.JobFrom(s.template(), restore.Task{
		Name: naming.Join(s.Name, "restore"), Container: "postgres",
		Command: shell(restoreScript), Env: []corev1.EnvVar{{Name: "BACKUP", Value: backup}},
		Claims: map[string]string{"pg-data": s.firstClaim().Name}, Volumes: []string{"backups"},
	}))
}

// owned makes a Job go with its store, and wake the reconciler.
func (s *Store) owned(job *batchv1.Job, err error) (*batchv1.Job, error) {
	if err == nil {
		job.OwnerReferences = []metav1.OwnerReference{*s.owner()}
	}
	return job, err
}
