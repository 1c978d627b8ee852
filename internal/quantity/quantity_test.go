package quantity_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/quantity"
)

func TestUnmarshalRefusesOnlyQuantitiesAndKeepsTheRest(t *testing.T) {
	for _, bad := range []string{"1e1.5", "1e-1000000000", " 1e1000000000", strings.Repeat("9", 1e6)} {
		var pod corev1.Pod
		err := quantity.Unmarshal([]byte(`{"metadata": {"labels": {"cpu": "`+bad+`"}}, "spec": {
			"containers": [{"resources": {"requests": {"cpu": "`+bad+`", "memory": "1e3"}}}],
			"volumes": [{"emptyDir": {"sizeLimit": "`+bad+`"}}]}}`), &pod)
		for _, path := range []string{"spec.containers[0].resources.requests[cpu]", "spec.volumes[0].emptyDir.sizeLimit"} {
			if err == nil || !strings.Contains(err.Error(), path) {
				t.Fatalf("%.20s: got %v, want a fault at %s", bad, err, path)
			}
		}
		if pod.Labels["cpu"] != bad || pod.Spec.Containers[0].Resources.Requests.Memory().Value() != 1000 {
			t.Errorf("%.20s: the label or the memory is lost", bad)
		}
	}
}
