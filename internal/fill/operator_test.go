package fill_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/restore"
)

const (
	namespace = "store"
	// broken is the option with which a Job fails.
	broken = "broken"
)

// spec is the resource of a StatefulSet operator.
type spec struct {
	replicas int32
	// bootstrap and backup name what to restore, where that is asked for.
	bootstrap, backup string
	id                int64
	// method is snapshot, peer or backup, and cloneOption goes to the Job.
	method, cloneOption string
}

// world is that operator, with the Kubernetes cluster and the database around it.
type world struct {
	server
	t           *testing.T
	spec        spec
	dataVolumes []string

	status  restore.Status
	scaling clone.Scaling
	// cache holds, by kind, what the operator sees.
	cache map[string]objects
	// writesLeft is the number of writes until the operator crashes. It never does if that is negative.
	writesLeft int
	jobsHang   bool

	// line names the cluster's data, and disks what each PVC and snapshot holds.
	line  string
	disks map[types.UID]string
	// served holds the disks on which a member has run, and finished the restore IDs whose Job has ended.
	served   map[types.UID]bool
	finished map[string]bool
	// started lists the Jobs and snapshots that did any work.
	started []string
	log     []string
}

func newWorld(t *testing.T, wanted spec, dataVolumes ...string) *world {
	return &world{
		server: server{kinds: map[string]objects{}}, t: t, spec: wanted, dataVolumes: dataVolumes, cache: map[string]objects{}, writesLeft: -1,
		disks: map[types.UID]string{}, served: map[types.UID]bool{}, finished: map[string]bool{},
	}
}

func (w *world) logf(format string, args ...any) { w.log = append(w.log, fmt.Sprintf(format, args...)) }

func (w *world) require(holds bool, format string, args ...any) {
	w.t.Helper()
	if !holds {
		w.t.Fatalf("%s\nafter:\n%s", fmt.Sprintf(format, args...), strings.Join(w.log[max(0, len(w.log)-60):], "\n"))
	}
}

func (w *world) desiredSet() *appsv1.StatefulSet {
	set, _, _ := testcluster.StatefulSet(0)
	if slices.Contains(w.dataVolumes, "wal") {
		set.Spec.VolumeClaimTemplates = append(set.Spec.VolumeClaimTemplates, corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "wal"}})
		main := &set.Spec.Template.Spec.Containers[0]
		main.VolumeMounts = append(main.VolumeMounts, corev1.VolumeMount{Name: "wal", MountPath: "/wal"})
	}
	return set
}

// job returns a Job on the first member's data PVCs.
func (w *world) job(command ...string) *batchv1.Job {
	task := restore.Task{Name: "shop-restore", Container: "db", Command: command, Claims: map[string]string{}}
	for _, volume := range w.dataVolumes {
		if command[0] != "backup" {
			task.Claims[volume] = volume + "-shop-0"
		}
	}
	return testcluster.Must(restore.JobFrom(&w.desiredSet().Spec.Template, task))
}

// refresh lets the cache of some kinds catch up.
func (w *world) refresh(chosen func() bool) {
	for _, kind := range []string{"StatefulSet", "PersistentVolumeClaim", "Job", "Pod", "VolumeSnapshot"} {
		if chosen() {
			w.cache[kind] = maps.Clone(w.kinds[kind])
		}
	}
}

// perform reports whether the operator lives to make all of these writes, and they succeed.
func (w *world) perform(actions ...plan.Action) bool {
	for _, action := range actions {
		if w.writesLeft == 0 {
			w.logf("  the operator crashes")
			return false
		}
		w.writesLeft--
		err := w.run(action)
		if w.logf("  %s %s: %v", action, action.Patch, err); err != nil {
			return false
		}
	}
	return true
}

func (w *world) decide() restore.Decision {
	request := restore.Request{
		ID: w.spec.id, Status: w.status, StatefulSets: items[appsv1.StatefulSet](w.cache["StatefulSet"]), Locks: all[plan.Object](w.kinds["ConfigMap"]),
		Claims: items[corev1.PersistentVolumeClaim](w.cache["PersistentVolumeClaim"]), Jobs: items[batchv1.Job](w.cache["Job"]), Pods: items[corev1.Pod](w.cache["Pod"]),
	}
	for _, volume := range w.dataVolumes {
		request.Target = append(request.Target, corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: volume + "-shop-0", Namespace: namespace}})
	}
	if w.spec.bootstrap != "" {
		request.Bootstrap = w.job("bootstrap", w.spec.bootstrap)
	}
	if w.spec.backup != "" {
		request.InPlace = w.job("restore", strconv.FormatInt(w.spec.id, 10), w.spec.backup)
	}
	return testcluster.Must(restore.Decide(request))
}

func (w *world) scale(set *appsv1.StatefulSet) clone.Scaling {
	request := clone.Request{
		StatefulSet: set, Replicas: w.spec.replicas, DataVolumes: w.dataVolumes, BySnapshot: w.spec.method == "snapshot",
		Claims: items[corev1.PersistentVolumeClaim](w.cache["PersistentVolumeClaim"]), Jobs: items[batchv1.Job](w.cache["Job"]), Pods: items[corev1.Pod](w.cache["Pod"]),
		Snapshots: items[unstructured.Unstructured](w.cache["VolumeSnapshot"]),
	}
	if !request.BySnapshot {
		request.Fill = w.job("clone", w.spec.cloneOption)
	}
	if w.spec.method == "backup" {
		request.Backup = w.job("backup")
	}
	return testcluster.Must(clone.Volumes(request))
}

// reconcile is the loop that the documentation of the two functions asks for.
func (w *world) reconcile() {
	set, exists := w.cache["StatefulSet"]["shop"].(*appsv1.StatefulSet)
	if !exists {
		desired := w.desiredSet()
		w.perform(plan.Action{Verb: plan.Create, Ref: plan.RefOf(desired), Object: desired})
		return
	}
	decision := w.decide()
	w.logf("reconcile: %+v", decision.Status)
	if w.status = decision.Status; !w.perform(decision.Actions...) || decision.Hold {
		return
	}
	w.scaling = w.scale(set)
	count := plan.Action{Verb: plan.Patch, Ref: plan.RefOf(set), Patch: fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, w.scaling.Replicas)}
	count.Ref.ResourceVersion = set.ResourceVersion
	w.perform(append(w.scaling.Actions, count)...)
}

// round lets everyone act once on what is true, and reports whether anything changed.
func (w *world) round() bool {
	before := w.revision
	w.refresh(func() bool { return true })
	w.reconcile()
	for _, controller := range w.controllers() {
		controller()
	}
	return w.revision != before
}

func (w *world) settle() {
	w.t.Helper()
	w.writesLeft = -1
	for rounds := 0; w.round(); rounds++ {
		w.require(rounds < 100, "the cluster does not come to rest")
	}
}

// requireHealthy checks that the wanted members run on a line of data, and that nothing temporary is left.
func (w *world) requireHealthy(line string) {
	w.t.Helper()
	w.require(len(w.members()) == int(w.spec.replicas) && w.line == line, "%d members run on %q, want %d on %q", len(w.members()), w.line, w.spec.replicas, line)
	for _, pod := range w.members() {
		w.require(pod.Status.Phase == corev1.PodRunning, "%s is %s", pod.Name, pod.Status.Phase)
	}
	w.require(w.scaling.Status == plan.Settled, "the scale-out is not Settled: %s", w.scaling.Text())
	w.require(len(w.kinds["Job"])+len(w.kinds["VolumeSnapshot"]) == 0, "Jobs or snapshots are left")
}
