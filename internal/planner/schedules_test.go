package planner_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// onThreeSchedules returns a cluster that has its first backup.
func onThreeSchedules(t *testing.T) *running {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) {
		testcluster.WithTasks(c).Engine.Tasks[model.TaskVerify] = model.Task{Container: corev1.Container{Command: []string{"admin", "verify"}}}
		c.Spec.Backup.IncrementalSchedule, c.Spec.Backup.VerifySchedule, c.Spec.Backup.KeepDays = "@hourly", "@weekly", 30
	}))
	first := r.next(plan.Progressing, "Create Job shop-backup").Actions[0].Object.(*batchv1.Job)
	first.Status.Conditions = []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}
	r.objects = append(r.objects, first)
	return r
}

// ran adds a Job of a CronJob that started at an hour and ended 90 seconds later, and its Pod.
func (r *running) ran(cronJob, name string, hour int, outcome batchv1.JobConditionType) {
	schedule := live[*batchv1.CronJob](r, cronJob)
	child := func(parent metav1.Object, kind, name string, template metav1.ObjectMeta) metav1.ObjectMeta {
		template.Name, template.Namespace, template.UID = name, parent.GetNamespace(), types.UID("uid-"+name)
		template.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(parent, batchv1.SchemeGroupVersion.WithKind(kind))}
		return template
	}
	start := metav1.Date(2030, time.March, 4, hour, 0, 0, 0, time.UTC)
	job := &batchv1.Job{ObjectMeta: child(schedule, "CronJob", name, schedule.Spec.JobTemplate.ObjectMeta)}
	job.CreationTimestamp, job.Status.StartTime = start, &start
	job.Status.Conditions = []batchv1.JobCondition{{Type: outcome, Status: corev1.ConditionTrue, LastTransitionTime: metav1.NewTime(start.Add(90 * time.Second))}}
	pod := &corev1.Pod{ObjectMeta: child(job, "Job", name+"-x", schedule.Spec.JobTemplate.Spec.Template.ObjectMeta)}
	if outcome == batchv1.JobFailed {
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, Message: "a page is damaged"}}}}
	}
	r.objects = append(r.objects, job, pod)
}

func TestNextReportsAVerificationAndFreesItsScratch(t *testing.T) {
	expect := func(result podwright.Result, status metav1.ConditionStatus, words string) {
		t.Helper()
		if got := meta.FindStatusCondition(result.Conditions, "BackupVerified"); got == nil || got.Status != status || !strings.Contains(got.Message, words) {
			t.Errorf("got %v, want %s and %q", got, status, words)
		}
	}
	r := onThreeSchedules(t)
	expect(r.next(plan.Settled), metav1.ConditionUnknown, "no verification")

	r.ran("shop-verify", "shop-verify-2", 5, batchv1.JobFailed)
	result := r.next(plan.Blocked)
	expect(result, metav1.ConditionFalse, "after 1m30s, at 2030-03-04T05:01:30Z: a page is damaged")
	requireNote(t, result, "VerificationFailed", "spec.backup.verifySchedule")

	r.ran("shop-verify", "by-hand", 6, batchv1.JobComplete)
	expect(r.next(plan.Progressing, "Delete Job shop-verify-2", "Delete Pod by-hand-x"), metav1.ConditionTrue, "in 1m30s")
	r.remove("by-hand-x", "shop-verify-2", "shop-verify-2-x")
	expect(r.next(plan.Settled), metav1.ConditionTrue, "in 1m30s")

	// Without a backup of the current data, the success is about some other.
	r.remove("shop-backup")
	expect(r.next(plan.Progressing, "Create Job shop-backup", "Delete Job by-hand"), metav1.ConditionUnknown, "no verification")
}

func TestNextReportsAFailedIncrementalBackupAndPrunesItsSchedule(t *testing.T) {
	r := onThreeSchedules(t)
	r.ran("shop-increment", "shop-increment-1", 5, batchv1.JobFailed)
	requireNote(t, r.next(plan.Blocked), "ScheduledBackupFailed", "spec.backup.incrementalSchedule")

	r.remove("shop-increment-1", "shop-increment-1-x")
	r.cluster.Spec.Backup.IncrementalSchedule, r.cluster.Spec.Backup.VerifySchedule = "", ""
	r.next(plan.Progressing, "Delete CronJob shop-verify", "Delete CronJob shop-increment")
}

func TestDifferentialBackupsHaveAScheduleOfTheirOwn(t *testing.T) {
	r := onThreeSchedules(t)
	r.cluster.Spec.Backup.DifferentialSchedule = "@daily"
	schedule := r.next(plan.Progressing, "Apply CronJob shop-diff").Actions[0].Object.(*batchv1.CronJob)
	if env := schedule.Spec.JobTemplate.Spec.Template.Spec.Containers[0].Env; !slices.Contains(env, corev1.EnvVar{Name: "PODWRIGHT_BACKUP_KIND", Value: "differential"}) {
		t.Errorf("its Job has %v", env)
	}
	schedule.UID = "uid-diff"
	r.objects = append(r.objects, schedule)
	r.ran("shop-diff", "shop-diff-1", 5, batchv1.JobFailed)
	requireNote(t, r.next(plan.Blocked), "ScheduledBackupFailed", "spec.backup.differentialSchedule")

	r.remove("shop-diff-1", "shop-diff-1-x")
	r.cluster.Spec.Backup.DifferentialSchedule = ""
	r.next(plan.Progressing, "Delete CronJob shop-diff")
}

func TestScheduledJobsAreToldTheirWork(t *testing.T) {
	r := onThreeSchedules(t)
	pod := func(name string) corev1.PodSpec {
		return live[*batchv1.CronJob](r, name).Spec.JobTemplate.Spec.Template.Spec
	}
	for name, incremental := range map[string]bool{"shop-schedule": false, "shop-increment": true} {
		env := pod(name).Containers[0].Env
		if !slices.Contains(env, corev1.EnvVar{Name: "PODWRIGHT_KEEP_DAYS", Value: "30"}) ||
			slices.Contains(env, corev1.EnvVar{Name: "PODWRIGHT_BACKUP_KIND", Value: "incremental"}) != incremental {
			t.Errorf("%s has %v", name, env)
		}
	}
	volumes := pod("shop-verify").Volumes
	data := volumes[slices.IndexFunc(volumes, func(v corev1.Volume) bool { return v.Name == "data" })]
	if data.Ephemeral == nil || data.Ephemeral.VolumeClaimTemplate.Spec.Resources.Requests.Storage().String() != "40Gi" || data.Ephemeral.VolumeClaimTemplate.Labels != nil {
		t.Errorf("a verification works on %v, want an unlabelled scratch PVC of 40Gi", data)
	}
}

func TestNextGivesUpAScheduledBackupOnADeadNode(t *testing.T) {
	r, since := onThreeSchedules(t), time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	r.ran(naming.CronJob("shop"), "stuck", 1, batchv1.JobComplete)
	job := live[*batchv1.Job](r, "stuck")
	job.Status.Conditions = nil
	r.objects = append(r.objects, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Name: "stuck-abcde", Namespace: job.Namespace, Labels: map[string]string{defaultKeys.Cluster: "shop", defaultKeys.Component: naming.ComponentJob},
			OwnerReferences: []metav1.OwnerReference{{Kind: "Job", Name: job.Name, UID: job.UID}},
		},
		Status: corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{
			{Type: corev1.PodReady, Status: corev1.ConditionFalse, LastTransitionTime: metav1.NewTime(since)},
			{Type: corev1.ContainersReady, Status: corev1.ConditionTrue},
		}},
	})
	r.next(plan.Settled)
	r.now = since.Add(time.Minute)
	if at := r.next(plan.Settled).LookAgainAt; !at.Equal(since.Add(5 * time.Minute)) {
		t.Errorf("the plan is to be made again at %v", at)
	}
	r.now = since.Add(5 * time.Minute)
	if action := r.next(plan.Progressing, "Delete Job stuck").Actions[0]; action.Propagation != metav1.DeletePropagationBackground {
		t.Errorf("the Job would wait for its Pod: %q", action.Propagation)
	}
}
