package fill_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/restore"
)

// running returns three members that were founded and cloned from a peer.
func running(t *testing.T) *world {
	w := newWorld(t, spec{replicas: 3, method: "peer"}, "data")
	w.settle()
	w.requireHealthy(founded)
	w.requireStarted("clone ", "clone ")
	return w
}

// requireStarted checks the work that has started since the last call.
func (w *world) requireStarted(want ...string) {
	w.t.Helper()
	diff := cmp.Diff(want, w.started)
	w.require(diff == "", "the work that started differs (-want +got):\n%s", diff)
	w.started = nil
}

func (w *world) requireStep(step restore.Step, words string) {
	w.t.Helper()
	w.require(w.status.Step == step && strings.Contains(w.status.Message, words), "got %+v, want %s with %q", w.status, step, words)
}

func (w *world) requireBlocked(reason string) {
	w.t.Helper()
	w.require(w.scaling.Status == plan.Blocked && strings.Contains(w.scaling.Text(), reason), "want %s in:\n%s", reason, w.scaling.Text())
}

func TestABootstrapRunsOnceAndMayStayInTheSpec(t *testing.T) {
	w := newWorld(t, spec{replicas: 2, method: "backup", bootstrap: "monday"}, "data", "wal")
	w.settle()
	w.requireHealthy("bootstrap-monday")
	w.requireStarted("bootstrap monday", "backup", "clone ")
	w.requireStep(restore.Done, "bootstrap")

	w.status, w.spec.bootstrap, w.spec.replicas = restore.Status{}, "tuesday", 0
	w.settle()
	w.requireStep(restore.Nothing, "ignored")
	w.requireStarted()
}

func TestAFailedBootstrapIsCorrectedOrWithdrawn(t *testing.T) {
	for correction, line := range map[string]string{"monday": "bootstrap-monday", "": founded} {
		w := newWorld(t, spec{replicas: 1, method: "peer", bootstrap: broken}, "data")
		w.settle()
		w.requireStep(restore.Failed, "Simulated")
		w.spec.bootstrap = correction
		w.settle()
		w.requireHealthy(line)
	}
}

func TestARestoreInPlaceWinsOverABootstrap(t *testing.T) {
	w := newWorld(t, spec{replicas: 1, method: "peer", bootstrap: "monday", backup: "tuesday", id: 1}, "data")
	w.settle()
	w.requireStarted("restore 1 tuesday")
}

func TestAFinishedIDOutlivesTheStatusAndTheRestoredMember(t *testing.T) {
	w := running(t)
	logs := w.pvc("logs-shop-2").UID
	w.spec.id, w.spec.backup = 7, "monday"
	w.settle()
	w.requireHealthy("restore-7-monday")
	w.requireStep(restore.Done, "restore 7")
	w.requireStarted("restore 7 monday", "clone ", "clone ")
	w.require(w.pvc("logs-shop-2").UID == logs, "a PVC without data was replaced")

	w.status, w.spec.backup = restore.Status{}, "tuesday"
	w.remove(w.pvc("data-shop-0"))
	w.refresh(func() bool { return true })
	decision := w.decide()
	w.require(decision.Step == restore.Nothing && !decision.Hold && len(decision.Actions) == 0, "got %+v", decision)
}

func TestChangedOptionsStartARunningRestoreAgain(t *testing.T) {
	w := running(t)
	w.jobsHang, w.spec.id, w.spec.backup = true, 1, "monday"
	w.settle()
	w.requireStep(restore.Wait, "is running")
	w.spec.backup = "tuesday"
	w.settle()
	w.jobsHang = false
	w.settle()
	w.requireHealthy("restore-1-tuesday")
	w.requireStarted("restore 1 monday", "restore 1 tuesday", "clone ", "clone ")
}

func TestARestoreThatIsWithdrawnInTimeLeavesTheDataAndUsesItsID(t *testing.T) {
	w := running(t)
	w.spec.id, w.spec.backup = 1, "monday"
	for len(w.members()) > 0 {
		w.round()
	}
	w.spec.backup = ""
	w.settle()
	w.status, w.spec.backup = restore.Status{}, "monday"
	w.settle()
	w.requireHealthy(founded)
	w.requireStep(restore.Nothing, "has been used")
	w.requireStarted()
}

func TestAnUnfinishedRestoreKeepsTheOtherMembersData(t *testing.T) {
	for reason, spoil := range map[string]func(*world){
		"its Job fails": func(w *world) { w.spec.backup = broken },
		"it is withdrawn": func(w *world) {
			w.jobsHang, w.spec.backup = true, "monday"
			w.settle()
			w.spec.backup = ""
		},
	} {
		t.Run(reason, func(t *testing.T) {
			w := running(t)
			w.spec.id = 1
			spoil(w)
			w.settle()
			w.status, w.spec.backup, w.started = restore.Status{}, "tuesday", nil
			w.settle()
			w.requireStep(restore.Failed, "higher ID")
			w.requireStarted()

			w.beginDeleting(w.pvc("data-shop-0"))
			w.settle()
			w.requireStep(restore.Nothing, "has been used")
			w.requireBlocked("shop-0 has no data")
			w.require(len(w.members()) == 0 && w.disks[w.pvc("data-shop-2").UID] == founded, "a member has started, or has lost its data")
		})
	}
}

func TestAJobThatTheServerRefusesStopsNoMember(t *testing.T) {
	w := running(t)
	w.spec.id, w.spec.backup = 1, "monday"
	w.refresh(func() bool { return true })
	actions := w.decide().Actions
	job, _ := actions[len(actions)-1].Object.(*batchv1.Job)
	w.require(len(actions) == 2 && job != nil && *job.Spec.Suspend, "want only a check and a suspended Job, got %v", actions)
}

func TestARestoreWaitsForAPodOnANodeThatIsCutOff(t *testing.T) {
	w := running(t)
	w.spec.id, w.spec.backup = 1, "monday"
	for range 10 {
		w.refresh(func() bool { return true })
		w.reconcile()
		w.statefulSetController()
		w.jobController()
		w.startPods()
	}
	w.requireStep(restore.Prepare, "Pod shop-0")
	w.require(w.kinds["ConfigMap"]["lock"].GetDeletionTimestamp() == nil, "the lock is deleted under a running agent")
	w.requireStarted()
}

func TestOneSnapshotServesAllNewMembersAndIsRemoved(t *testing.T) {
	w := newWorld(t, spec{replicas: 4, method: "snapshot"}, "data")
	w.settle()
	w.requireHealthy(founded)
	w.requireStarted(`snapshot "data-shop-0"`)
	data, logs := w.pvc("data-shop-3"), w.pvc("logs-shop-3")
	w.require(data.Spec.Resources.Requests.Storage().String() == "2Gi" && data.Labels["app"] == "shop", "got the data PVC %v", data)
	w.require(logs.Spec.DataSource == nil && logs.Spec.Resources.Requests.Storage().String() == "1Gi", "got the other PVC %v", logs)
}

func TestAMemberThatReturnsStartsOnItsOwnPVCs(t *testing.T) {
	w := running(t)
	for _, replicas := range []int32{1, 3, 0, 3} {
		w.spec.replicas = replicas
		w.settle()
		w.requireHealthy(founded)
	}
	w.requireStarted()
}

func TestAFailedCloneHoldsTheCountUntilItIsCorrected(t *testing.T) {
	w := running(t)
	w.spec.replicas, w.spec.cloneOption = 4, broken
	w.settle()
	w.requireBlocked("CloneFailed")
	w.require(w.scaling.Replicas == 3, "the count is %d", w.scaling.Replicas)
	w.spec.cloneOption = "fast"
	w.settle()
	w.requireHealthy(founded)
}

func TestHalfASetOfKeptPVCsIsNeitherStartedNorOverwritten(t *testing.T) {
	w := newWorld(t, spec{replicas: 2, method: "peer"}, "data", "wal")
	w.settle()
	w.spec.replicas = 1
	w.settle()
	w.remove(w.pvc("wal-shop-1"))
	w.spec.replicas = 2
	w.settle()
	w.requireBlocked("UnusableClaims")
	w.require(w.scaling.Replicas == 1 && w.pvc("data-shop-1") != nil, "the count is %d, or the PVC is gone", w.scaling.Replicas)
}

func TestACountThatIsRaisedTooEarlyStopsTheJob(t *testing.T) {
	w := running(t)
	w.jobsHang, w.spec.replicas = true, 4
	w.settle()
	w.patch(w.set(), []byte(`{"spec":{"replicas":4}}`))
	w.refresh(func() bool { return true })
	w.reconcile()
	w.requireBlocked("RaisedTooEarly")
	w.require(w.kinds["Job"]["shop-clone-3"].GetDeletionTimestamp() != nil, "the Job stays")
}

func TestAScaleOutThatIsWithdrawnLeavesNoHalfCopy(t *testing.T) {
	w := running(t)
	w.jobsHang, w.spec.replicas = true, 4
	w.settle()
	w.spec.replicas = 3
	w.settle()
	w.requireHealthy(founded)
	w.require(w.pvc("data-shop-3") == nil, "the PVC stays")
}

func TestTheCountDoesNotRiseOntoAPVCThatIsOnlyInTheCache(t *testing.T) {
	w := running(t)
	w.spec.replicas = 2
	w.settle()
	w.remove(w.pvc("data-shop-2"))
	w.spec.replicas = 3
	w.reconcile()
	w.require(*w.set().Spec.Replicas == 2, "the set was raised, and would make an empty PVC")
}

func TestTheFirstMemberDoesNotStartOnAPVCThatTheCacheLacks(t *testing.T) {
	w := newWorld(t, spec{replicas: 1, method: "peer", bootstrap: "monday"}, "data")
	for w.pvc("data-shop-0") == nil {
		w.round()
	}
	w.spec.bootstrap = ""
	delete(w.cache, "Job")
	w.reconcile()
	w.require(*w.set().Spec.Replicas == 0, "the set was raised onto the bootstrap's PVC")
	w.settle()
	w.requireHealthy(founded)
}

func TestANewSetStartsAfterACrashAtAnyWrite(t *testing.T) {
	for writes := range 5 {
		for rounds := range 4 {
			w := newWorld(t, spec{replicas: 1, method: "peer"}, "data", "wal")
			for range rounds {
				w.round()
			}
			w.writesLeft = writes
			w.round()
			w.settle()
			w.requireHealthy(founded)
		}
	}
}
