package planner_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

func TestAFullVolumeGrowsWhileNoMemberIsReady(t *testing.T) {
	cluster := plain(model.ByLabel)
	cluster.Engine.Mounts[0].Measured, cluster.Spec.Volumes[0].MaxSize = true, ptr.To(resource.MustParse("1Ti"))
	r := run(t, cluster)
	r.cluster.Spec.Rollout = model.Rollout{Paused: true, Window: &model.Window{Start: "@yearly", Duration: "1h"}}
	facts := fmt.Sprintf(`{"volumes": {"data": {"bytes": %d, "usedPercent": 100}}}`, cluster.Spec.Volumes[0].Size.Value())
	for member := range int32(3) {
		pod := live[*corev1.Pod](r, naming.Member("shop", member))
		pod.Status.Conditions = nil
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, naming.KeysFor("").Facts, facts)
	}
	result, grown := r.plan(), 0
	for _, action := range result.Actions {
		if action.Verb == plan.Patch && strings.Contains(string(action.Patch), `"storage"`) {
			grown++
		}
	}
	if grown != 3 {
		t.Errorf("want three PVCs to grow:\n%s", result.Text())
	}
}
