package repository_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/testcluster"
)

// The server refuses a StatefulSet whose claim templates have changed, and restarts the Pods of one whose template has.
func TestFrozenClustersKeepTheirStatefulSetsTemplates(t *testing.T) {
	var got string
	for _, document := range loadFrozen(t, readFrozen(t, "clusters.yaml")) {
		if !testcluster.FitsStatefulSet(document.Cluster) {
			continue
		}
		for _, obj := range render(document.Cluster, podwright.StatefulSet) {
			if set, ok := obj.(*appsv1.StatefulSet); ok {
				claims, claimsErr := hash.Of(&set.Spec.VolumeClaimTemplates)
				pod, podErr := hash.Of(&set.Spec.Template.Spec)
				if claimsErr != nil || podErr != nil {
					t.Fatal(claimsErr, podErr)
				}
				got += fmt.Sprintln(set.Name, "claims", claims, "pod", pod)
			}
		}
	}
	if diff := cmp.Diff(string(readFrozen(t, "statefulsets.txt")), got); diff != "" {
		t.Errorf("(-then +now):\n%s", diff)
	}
}
