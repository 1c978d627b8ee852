package restoring_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/restoring"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// scene is one observation of a cluster with two members.
type scene struct {
	t       *testing.T
	cluster *model.Cluster
	state   model.State
	objects []plan.Object
	// noFiles says that the ConfigMap is not the wanted one yet.
	noFiles bool
}

func newScene(t *testing.T) *scene {
	cluster := testcluster.WithTasks(testcluster.Custom(model.ByLabel))
	two := int32(2)
	cluster.Spec.Members = &two
	return &scene{t: t, cluster: cluster}
}

func (s *scene) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *scene) resolved() *resolve.Resolved {
	c, err := resolve.Cluster(s.cluster)
	s.must(err)
	return c
}

// PVC adds a member's PVC, with annotations as pairs of a key's last part and a value.
func (s *scene) claim(member int32, marks ...string) {
	claims, err := build.PVCs(s.resolved(), member)
	s.must(err)
	claims[0].ResourceVersion = "7"
	for pair := range slices.Chunk(marks, 2) {
		metav1.SetMetaDataAnnotation(&claims[0].ObjectMeta, "podwright.dev/"+pair[0], pair[1])
	}
	s.objects = append(s.objects, claims[0])
}

// underWay sets up restore 1 on member 0, and returns its Job, which is not yet part of the scene.
func (s *scene) underWay(options ...string) *batchv1.Job {
	s.cluster.Spec.Restore = &model.Restore{Enabled: true, ID: 1, Source: model.Source{Options: options}}
	s.state.Restore = model.RestoreState{ID: 1, Phase: model.RestoreRestoring}
	request, err := build.RestoreRequest(s.resolved(), 0)
	s.must(err)
	s.claim(0, "data", "filling", "restore-id", "1", "request", request.ID)
	s.claim(1, "data", "filled")
	live, err := build.Job(s.resolved(), request)
	s.must(err)
	return live
}

func (s *scene) add(live *batchv1.Job, outcome batchv1.JobConditionType) {
	if outcome != "" {
		live.Status.Conditions = []batchv1.JobCondition{{Type: outcome, Status: corev1.ConditionTrue, Reason: "BackoffLimitExceeded"}}
	}
	s.objects = append(s.objects, live)
}

// want runs the step, and checks its actions and its phase.
func (s *scene) want(phase model.RestorePhase, actions ...string) plan.Plan {
	s.t.Helper()
	c := s.resolved()
	v, err := observed.Read(c, plan.Observe(append(observed.Queries(c), restoring.Queries(c)...), s.objects), time.Time{})
	s.must(err)
	drafted := draft.New(v, &s.state)
	drafted.FilesCurrent = !s.noFiles
	restoring.Step(v, drafted)
	p, err := drafted.Finish()
	s.must(err)
	var got []string
	for _, action := range p.Actions {
		got = append(got, string(action.Verb)+" "+action.Ref.Name)
	}
	if diff := cmp.Diff(actions, got); diff != "" || drafted.State.Restore.Phase != phase {
		s.t.Fatalf("the phase is %q, want %q\n%s\n%s", drafted.State.Restore.Phase, phase, diff, p.Text())
	}
	return p
}

func (s *scene) says(p plan.Plan, status plan.Status, words string) {
	s.t.Helper()
	if p.Status != status || !strings.Contains(p.Text(), words) {
		s.t.Errorf("want %s and %q, got:\n%s", status, words, p.Text())
	}
}

func TestJobIsCreatedOnlyIfTheClaimsAreAsTheyWereSeen(t *testing.T) {
	s := newScene(t)
	s.underWay()
	p := s.want(model.RestoreRestoring, "Patch data-shop-0", "Create shop-restore")
	if guard := p.Actions[0]; guard.Ref.ResourceVersion != "7" || string(guard.Patch) != `{"metadata":{}}` {
		t.Errorf("the guard is %s for version %q", guard.Patch, guard.Ref.ResourceVersion)
	}
}

func TestFailedJobFailsTheRestoreWithItsReason(t *testing.T) {
	s := newScene(t)
	s.add(s.underWay(), batchv1.JobFailed)
	s.says(s.want(model.RestoreFailed, "Patch data-shop-0", "Patch data-shop-1"), plan.Blocked, "BackoffLimitExceeded")
}

func TestJobWithAFailedPodAndAnActiveOneStillRuns(t *testing.T) {
	s := newScene(t)
	live := s.underWay()
	live.Status.Failed, live.Status.Active = 1, 1
	s.add(live, "")
	s.says(s.want(model.RestoreRestoring), plan.Progressing, "is running")
}

func TestCompleteJobFinishesWithNoDestructiveStep(t *testing.T) {
	s := newScene(t)
	s.add(s.underWay(), batchv1.JobComplete)
	if patch := string(s.want(model.RestoreRestoring, "Patch data-shop-0").Actions[0].Patch); !strings.Contains(patch, `"podwright.dev/data":"filled"`) {
		t.Errorf("the patch is %s", patch)
	}
}

func TestCompleteRestoreWithoutItsJobDoesNothing(t *testing.T) {
	s := newScene(t)
	s.cluster.Spec.Restore = &model.Restore{Enabled: true, ID: 1}
	s.state.Restore = model.RestoreState{ID: 1, Phase: model.RestoreComplete}
	s.claim(0, "data", "filled", "restore-id", "1")
	s.claim(1, "data", "filled", "restore-id", "1")
	s.want(model.RestoreComplete)
}

func TestOptionsThatJoinToTheSameTextCountAsAChange(t *testing.T) {
	s := newScene(t)
	s.add(s.underWay("ab", "c"), "")
	s.cluster.Spec.Restore.Options = []string{"a", "bc"}
	s.want(model.RestoreStopping, "Delete shop-restore")
}

func TestClaimsWithDataAreSafeFromABootstrapAndAnOldID(t *testing.T) {
	s := newScene(t)
	s.cluster.Spec.Bootstrap = &model.Bootstrap{Source: model.Source{Cluster: "old"}}
	s.cluster.Spec.Restore = &model.Restore{Enabled: true, ID: 2, SkipCheck: true}
	s.claim(0, "data", "filled", "restore-id", "3")
	s.says(s.want(""), plan.Settled, "needs a higher ID")
}

func TestCheckWaitsForAPrimaryUnlessItIsWaived(t *testing.T) {
	s := newScene(t)
	s.cluster.Spec.Restore = &model.Restore{Enabled: true, ID: 1}
	s.claim(0, "data", "filled", "term", "1", "standing", "behind")
	s.claim(1, "data", "filled", "term", "2")
	s.says(s.want(model.RestoreChecking), plan.Progressing, "skipCheck")
	s.cluster.Spec.Restore.SkipCheck = true
	if patch := string(s.want(model.RestoreStopping, "Patch data-shop-0").Actions[0].Patch); !strings.Contains(patch, "filling") {
		t.Errorf("the member with the older data gets %s", patch)
	}
}

func TestBootstrapFromASnapshot(t *testing.T) {
	s := newScene(t)
	s.cluster.Spec.Bootstrap = &model.Bootstrap{Snapshot: map[string]string{"data": "monday"}}
	s.says(s.want(""), plan.Blocked, "no VolumeSnapshot monday")

	status := map[string]any{"readyToUse": false}
	s.objects = []plan.Object{&unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "snapshot.storage.k8s.io/v1", "kind": "VolumeSnapshot",
		"metadata": map[string]any{"name": "monday", "namespace": "store"}, "status": status,
	}}}
	s.says(s.want(""), plan.Progressing, "not ready")
	status["error"] = map[string]any{"message": "quota exceeded"}
	s.says(s.want(""), plan.Progressing, "quota exceeded")

	status["readyToUse"], status["restoreSize"] = true, "3Gi"
	claim, _ := s.want("", "Create data-shop-0").Actions[0].Object.(*corev1.PersistentVolumeClaim)
	if size := claim.Spec.Resources.Requests.Storage().String(); size != "3Gi" || claim.Spec.DataSource.Name != "monday" {
		t.Errorf("the PVC asks for %s of %v", size, claim.Spec.DataSource)
	}

	s.objects = append(s.objects, claim)
	status["creationTime"] = "2030-03-04T05:06:07Z"
	actions := s.want("", "Create data-shop-1", "Patch data-shop-0").Actions
	if patch := string(actions[1].Patch); strings.Contains(patch, "/request") {
		t.Errorf("the stage must stay until the member has been ready, and the patch is %s", patch)
	}
	plain, _ := actions[0].Object.(*corev1.PersistentVolumeClaim)
	if size := plain.Spec.Resources.Requests.Storage().String(); size != "3Gi" || plain.Spec.DataSource != nil {
		t.Errorf("the second member's PVC asks for %s of %v", size, plain.Spec.DataSource)
	}

	s.cluster.Spec.Bootstrap.Snapshot["data"] = "tuesday"
	s.says(s.want(""), plan.Blocked, "was not made from snapshot tuesday")

	s.cluster.Spec.Bootstrap.Snapshot["data"] = "monday"
	if s.turn(); !strings.Contains(s.state.Restore.Reached, "up to 2030-03-04T05:06:07Z") {
		t.Errorf("the state says %q of the data", s.state.Restore.Reached)
	}
}

func TestARestoreThatIsTakenBackLeavesASnapshotUntried(t *testing.T) {
	s := newScene(t)
	s.cluster.Spec.Restore = &model.Restore{Enabled: true, ID: 1, SkipCheck: true}
	*s.cluster.Spec.Members = 1
	s.claim(0, "data", "filled", "request", "bootstrap/snapshot")
	if patch := string(s.want(model.RestoreStopping, "Patch data-shop-0").Actions[0].Patch); !strings.Contains(patch, `untouched":"0/snapshot"`) {
		t.Errorf("the PVC is reserved with %s", patch)
	}
	s.cluster.Spec.Restore, s.objects = nil, nil
	s.claim(0, "data", "filling", "request", "restore/1/abc", "untouched", "0/snapshot")
	if patch := string(s.want("", "Patch data-shop-0").Actions[0].Patch); !strings.Contains(patch, `request":"bootstrap/snapshot"`) {
		t.Errorf("the PVC is given back with %s", patch)
	}
}

func TestAReplicaKeepsItsOldDataUntilTheRestoredMemberServes(t *testing.T) {
	s := newScene(t)
	s.claim(0, "data", "filled", "restore-id", "1")
	s.claim(1, "data", "filled")
	s.says(s.want(model.RestoreStarting), plan.Progressing, "DiscardWaiting")
}

func TestNothingIsMarkedWhileTheFilesAreMissing(t *testing.T) {
	s := newScene(t)
	s.cluster.Spec.Restore, s.noFiles = &model.Restore{Enabled: true, ID: 1, SkipCheck: true}, true
	s.claim(0, "data", "filled")
	s.says(s.want(model.RestoreStopping), plan.Progressing, "WaitingForFiles")
}

func TestTheAgentForgetsOnlyDataThatIsGone(t *testing.T) {
	s := newScene(t)
	s.cluster.Engine.AgentObjects = []model.AgentObject{{Kind: "ConfigMap", Name: "lock"}}
	s.objects = append(s.objects, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "lock", Namespace: "store", Labels: s.resolved().Keys.ClusterSelector("shop")}})
	s.want("", "Delete lock")
	s.claim(0, "data", "filled")
	s.want("")
}
