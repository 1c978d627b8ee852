package planner_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestNextMergesWhatMembersReport(t *testing.T) {
	says := func(status, reason, message string) string {
		return `{"conditions": {"Copying": {"status": "` + status + `", "reason": "` + reason + `", "message": "` + message + `"}}}`
	}
	well := says("True", "Fine", "all copy")
	for _, test := range []struct {
		reason string
		facts  [3]string
		status plan.Status
		want   string
	}{
		{"silence is no fault, and no proof", [3]string{}, plan.Settled, "Unknown NotReported shop-0: it reports nothing; shop-1:"},
		{"one member may speak for all", [3]string{well, "{}", "{}"}, plan.Settled, "True Fine all copy"},
		{"but not for one that reports nothing", [3]string{well, "", "{}"}, plan.Settled, "Unknown NotReported shop-1: it reports nothing"},
		{"the worst wins", [3]string{well, says("False", "Cut", "no route"), says("Unknown", "Joining", "soon")}, plan.Progressing, "False Cut shop-1: no route"},
		{"each cause is given", [3]string{well, says("False", "Cut", "a"), says("False", "Full", "b")}, plan.Progressing, "False Cut shop-1: a; shop-2: b"},
		{"long words are cut", [3]string{says("False", "Cut", strings.Repeat("é", 40000)), "{}", "{}"}, plan.Progressing, "False Cut shop-0: éé"},
		{"a reason that the API server would refuse", [3]string{says("False", "a b", ""), well, well}, plan.Settled, "Unknown NotReported shop-0"},
		{"an unknown status", [3]string{says("false", "Cut", ""), well, well}, plan.Settled, "Unknown NotReported shop-0"},
		{"no JSON", [3]string{"{", well, well}, plan.Settled, "Unknown NotReported shop-0"},
		{"only the engine's own types", [3]string{`{"conditions": {"Available": {"status": "False", "reason": "Cut"}}, "later": 1}`, well, well}, plan.Settled, "True Fine"},
	} {
		t.Run(test.reason, func(t *testing.T) {
			r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Engine.Reports = []string{"Copying"} }))
			for i, name := range []string{"shop-0", "shop-1", "shop-2"} {
				live[*corev1.Pod](r, name).Annotations[defaultKeys.Facts] = test.facts[i]
			}
			result := r.next(test.status)
			c := meta.FindStatusCondition(result.Conditions, "Copying")
			if got := string(c.Status) + " " + c.Reason + " " + c.Message; !strings.HasPrefix(got, test.want) || len(c.Message) > 1024 {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if test.facts[0] != "" && strings.HasPrefix(test.want, "Unknown NotReported shop-0") {
				requireNote(t, result, "UnreadableFacts", "")
			}
		})
	}
}

func TestNextSaysWhatAFailoverHasLost(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Engine.Reports = []string{"Copying"} }))
	live[*corev1.Pod](r, "shop-1").Annotations[defaultKeys.Facts] = `{"lost": "3 rows are lost"}`
	want := plan.Note{Status: plan.Settled, Reason: plan.ReasonWritesLost, Message: "after a failover, shop-1 reports: 3 rows are lost"}
	if notes := r.next(plan.Settled).Notes; !slices.Contains(notes, want) {
		t.Errorf("the notes are %v", notes)
	}
}

func TestNextTakesNoGoodNewsFromAMemberThatIsNotReady(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Spec.Members, c.Engine.Reports = ptr.To[int32](1), []string{"Copying"} }))
	pod := live[*corev1.Pod](r, "shop-0")
	pod.Annotations[defaultKeys.Facts], pod.Status.Conditions = `{"conditions": {"Copying": {"status": "True", "reason": "Fine"}}}`, nil
	if c := meta.FindStatusCondition(r.next(plan.Progressing).Conditions, "Copying"); c.Status != metav1.ConditionUnknown {
		t.Errorf("got %v", c)
	}
}

// backedUp returns a cluster whose first backup's Job ended at noon.
func backedUp(t *testing.T) (*running, time.Time) {
	noon := time.Date(2030, 3, 4, 12, 0, 0, 0, time.UTC)
	r := run(t, testcluster.WithTasks(plain(model.ByLabel)))
	job := r.next(plan.Progressing, "Create Job shop-backup").Actions[0].Object.(*batchv1.Job)
	job.Status = batchv1.JobStatus{CompletionTime: &metav1.Time{Time: noon}, Conditions: []batchv1.JobCondition{{Type: batchv1.JobComplete, Status: corev1.ConditionTrue}}}
	r.objects = append(r.objects, job)
	return r, noon
}

func TestNextSaysWhatCanBeRestored(t *testing.T) {
	r, noon := backedUp(t)
	at := func(hours int) *metav1.Time { return &metav1.Time{Time: noon.Add(time.Duration(hours) * time.Hour)} }
	const facts = `{"backups": {"latest": "2030-03-04T13:00:00Z", "restorableFrom": "2030-03-04T11:00:00Z", "restorableUntil": "2030-03-04T16:00:00+02:00"}}`

	live[*corev1.Pod](r, "shop-1").Annotations[defaultKeys.Facts] = facts
	if diff := cmp.Diff(model.Backups{Latest: at(0)}, r.next(plan.Settled).Backups); diff != "" {
		t.Errorf("only the Job counts while the primary says nothing:\n%s", diff)
	}
	live[*corev1.Pod](r, "shop-0").Annotations[defaultKeys.Facts] = facts
	if diff := cmp.Diff(model.Backups{Latest: at(1), RestorableFrom: at(-1), RestorableUntil: at(2)}, r.next(plan.Settled).Backups); diff != "" {
		t.Error(diff)
	}
}

func TestNextKnowsNoBackupInANewRepository(t *testing.T) {
	r, _ := backedUp(t)
	r.cluster.Spec.Backup.Repository.S3.Bucket = "another"
	if result, err := podwright.Next(r.input()); err != nil || result.Backups != (model.Backups{}) {
		t.Errorf("got %v and %v", result.Backups, err)
	}
}

func TestNextSaysWhichPodsNeedOneRestart(t *testing.T) {
	withPassword := func(c *model.Cluster) { c.Engine.Credentials = []model.Credential{{Key: "password", Env: "PASSWORD"}} }
	r := run(t, plain(model.ByLabel, withPassword))
	r.cluster.Engine.LiveSecrets = true
	result := r.next(plan.Settled)
	requireNote(t, result, "RestartNeeded", "spec.rollout.restartID")
	if !strings.Contains(result.Text(), "shop-0, shop-1, shop-2") {
		t.Errorf("the Pods are not named:\n%s", result.Text())
	}
	if notes := run(t, r.cluster).next(plan.Settled).Notes; slices.ContainsFunc(notes, func(n plan.Note) bool { return n.Reason == "RestartNeeded" }) {
		t.Errorf("new Pods need no restart: %v", notes)
	}
}

func TestNextRemarksOnAnEnginesWarnings(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	r.cluster.Engine.Warnings = []model.Warning{{Field: "engine.store.rules[1]", Message: "it never matches"}}
	requireNote(t, r.next(plan.Settled), "NoEffect", "engine.store.rules[1]")
}
