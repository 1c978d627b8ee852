package api_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/podspec"
)

func (b driftBench) resize(live *corev1.Pod, patch []byte) error {
	return kube.SubResource("resize").Patch(b.Context(), live, client.RawPatch(types.StrategicMergePatchType, patch))
}

func (b driftBench) sendResize(live *corev1.Pod, drift podspec.Drift) {
	b.Helper()
	b.merge(live, drift.MetadataPatch)
	b.check(b.resize(live, drift.ResizePatch))
}

// wantResourcesOfANewPod compares with what the API server would make of the desired Pod.
func (b driftBench) wantResourcesOfANewPod(live *corev1.Pod, edits ...string) {
	b.Helper()
	fresh := b.desired(edits...)
	fresh.Name = "fresh"
	b.check(kube.Create(b.Context(), fresh, client.DryRunAll))
	want := append(fresh.Spec.Containers, fresh.Spec.InitContainers...)
	for i, c := range append(live.Spec.Containers, live.Spec.InitContainers...) {
		if !equality.Semantic.DeepEqual(c.Resources, want[i].Resources) {
			b.Errorf("%s has %v, and a new Pod %v", c.Name, &c.Resources, &want[i].Resources)
		}
	}
}

func TestAResizeIsAcceptedAndGivesWhatANewPodWouldHave(t *testing.T) {
	b := newDriftBench(t).meshed()
	live := b.create()
	edits := []string{"3000m => 2", "{memory: 2.5Gi} => {memory: 3Gi, cpu: 4}", "100m => 200m"}
	drift := b.expect(live, "Resize spec.containers[db].resources.limits.cpu spec.containers[db].resources.limits.memory "+
		"spec.containers[db].resources.requests.cpu spec.initContainers[metrics].resources.limits.cpu", edits...)
	b.sendResize(live, drift)
	b.merge(live, drift.ResizedPatch)
	b.expect(live, "None", edits...)
	b.wantResourcesOfANewPod(live, edits...)
}

func TestAnUnrecordedResizeIsUndoneByARevert(t *testing.T) {
	b := newDriftBench(t)
	live := b.create()
	const want = "Resize spec.containers[db].resources.requests.cpu"
	b.sendResize(live, b.expect(live, want, "3000m => 1"))
	back := b.expect(live, want)
	b.sendResize(live, back)
	b.merge(live, back.ResizedPatch)
	b.expect(live, "None")
	b.wantResourcesOfANewPod(live)
}

func TestAResizeKeepsALimitRangesDefaults(t *testing.T) {
	b := newDriftBench(t)
	b.check(kube.Create(t.Context(), &corev1.LimitRange{
		ObjectMeta: metav1.ObjectMeta{Name: "defaults", Namespace: b.namespace},
		Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{{
			Type: corev1.LimitTypeContainer, Default: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("4")},
		}}},
	}))
	live := b.create()
	if limit := live.Spec.Containers[0].Resources.Limits.Cpu(); limit.Value() != 4 {
		t.Fatalf("the live Pod's limit is %s, not the default", limit)
	}
	b.expect(live, "None")
	b.expect(live, "Recreate spec.containers[db].resources.requests.cpu", "3000m => 5")
	b.sendResize(live, b.expect(live, "Resize spec.containers[db].resources.requests.cpu", "3000m => 2"))
	b.wantResourcesOfANewPod(live, "3000m => 2")
}

func TestTheAPIServerRefusesTheResizesThatAreCalledRecreate(t *testing.T) {
	const guaranteed = "limits: {memory: 2.5Gi} => limits: {cpu: 3, memory: 1Gi}"
	b := newDriftBench(t)
	live := b.create(guaranteed)
	for _, c := range []struct{ edit, field, resources, refusal string }{
		{"3000m => 2", "requests.cpu", `{"requests": {"cpu": "2"}}`, "QOS"},
		{"cpu: 3,  => ", "limits.cpu", `{"limits": {"cpu": null}}`, "cannot be removed"},
	} {
		b.expect(live, "Recreate spec.containers[db].resources."+c.field, guaranteed, c.edit)
		err := b.resize(live, []byte(`{"spec": {"containers": [{"name": "db", "resources": `+c.resources+`}]}}`))
		if err == nil || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%q: got %v, want a refusal with %q", c.edit, err, c.refusal)
		}
	}
}

func TestResizePatchesMissAPodThatReplacedTheObservedOne(t *testing.T) {
	b := newDriftBench(t)
	live := b.create()
	drift := b.expect(live, "Resize spec.containers[db].resources.requests.cpu", "3000m => 2")
	b.check(kube.Delete(t.Context(), live, client.GracePeriodSeconds(0)))
	replacement := b.create()
	for _, patch := range [][]byte{drift.MetadataPatch, drift.ResizedPatch} {
		if kube.Patch(t.Context(), replacement, client.RawPatch(types.MergePatchType, patch)) == nil {
			t.Errorf("the replacement took %s", patch)
		}
	}
	if b.resize(replacement, drift.ResizePatch) == nil {
		t.Errorf("the replacement took %s", drift.ResizePatch)
	}
}
