package api_test

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// fill plays the storage driver, which grows every PVC as asked, and the members, of which only the primary uses so much.
func (b nodeBench) fill(percent int) {
	pvcs := b.claims()
	for i, pod := range b.members() {
		size := pvcs[i].Spec.Resources.Requests.Storage()
		b.check(b.Status().Patch(b.Context(), pvcs[i].DeepCopy(), client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"status": {"capacity": {"storage": %q}}}`, size))))
		facts := fmt.Sprintf(`{"volumes": {"data": {"bytes": %d, "usedPercent": %d}}}`, size.Value()/100*97, map[bool]int{true: percent}[pod.Name == b.primary])
		b.patch(&pod, fmt.Sprintf(`{"metadata": {"annotations": {%q: %q}}}`, keys.Facts, facts))
	}
}

func (b nodeBench) awaitDiskSpace(reason, size string) {
	b.Helper()
	b.await("PVCs of "+size+" and the reason "+reason, func() bool {
		b.turn()
		condition := meta.FindStatusCondition(b.result.Conditions, plan.ConditionDiskSpace)
		differs := func(pvc corev1.PersistentVolumeClaim) bool {
			return pvc.Spec.Resources.Requests.Storage().String() != size
		}
		return condition != nil && condition.Reason == reason && !slices.ContainsFunc(b.claims(), differs)
	})
}

func (b nodeBench) memberUIDs() (uids []types.UID) {
	for _, pod := range b.members() {
		uids = append(uids, pod.UID)
	}
	return uids
}

func growsToLimit(b nodeBench) {
	b.settle()
	before, class := b.memberUIDs(), &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: b.name}}
	b.fill(95)
	b.awaitDiskSpace("NoMaxSize", "6Gi")

	b.patch(class, `{"allowVolumeExpansion": false}`)
	b.await("the server to forbid expansion", func() bool {
		larger := client.RawPatch(types.MergePatchType, []byte(`{"spec": {"resources": {"requests": {"storage": "7Gi"}}}}`))
		return b.Patch(b.Context(), &b.claims()[0], larger, client.DryRunAll) != nil
	})
	b.cluster.Engine.Mounts[0].Measured, b.cluster.Spec.Volumes[0].MaxSize = true, new(resource.MustParse("12Gi"))
	b.awaitDiskSpace("NotExpandable", "6Gi")

	b.patch(class, `{"allowVolumeExpansion": true}`)
	b.awaitDiskSpace("Growing", "9Gi")
	b.fill(60)
	b.awaitDiskSpace("Enough", "9Gi")
	b.fill(80)
	b.awaitDiskSpace("Enough", "12Gi")
	b.fill(90)
	if b.awaitDiskSpace("AtMaxSize", "12Gi"); b.result.Status != plan.Blocked || !slices.Equal(before, b.memberUIDs()) {
		b.Errorf("want a Blocked plan and the same Pods:\n%s", b.result.Text())
	}
}

func awaitsWindow(b nodeBench) {
	// It is summer in Berlin.
	opens := time.Date(2030, time.July, 6, 0, 0, 0, 0, time.UTC)
	b.now, b.cluster.Spec.Rollout.Window = opens.Add(-time.Minute), &model.Window{Start: "0 2 * * 6", Duration: "3h", TimeZone: "Europe/Berlin"}
	b.settle()
	before := b.memberUIDs()
	b.cluster.Spec.Rollout.RestartID = "now"
	awaitClosed := func() {
		b.await("the window", func() bool {
			b.turn()
			return len(b.result.Actions) == 0 && b.result.Ready == 3 && slices.ContainsFunc(b.result.Notes, func(note plan.Note) bool { return note.Reason == plan.ReasonWindowClosed })
		})
	}
	if awaitClosed(); !slices.Equal(before, b.memberUIDs()) || !b.result.LookAgainAt.Equal(opens) {
		b.Fatalf("want the same Pods, and another look at %s, got one at %s:\n%s", opens, b.result.LookAgainAt, b.result.Text())
	}
	b.remove(&b.members()[1])
	awaitClosed()

	b.now = opens
	b.settle()
	if slices.ContainsFunc(b.memberUIDs(), func(uid types.UID) bool { return slices.Contains(before, uid) }) || b.timesRun(model.TaskSwitchover) != 1 {
		b.Errorf("want new Pods and one switchover, and ran %v", b.ran)
	}
}
