package build_test

import (
	"fmt"
	"testing"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestAStatefulSetStopsAndPausesSafely(t *testing.T) {
	for _, tc := range []struct {
		reason            string
		hibernate, paused bool
		want              string
	}{
		{"the spec's policy holds", false, false, "3 Delete"},
		{"hibernating keeps the PVCs", true, false, "0 Retain"},
		{"pausing replaces no Pod", false, true, "3 Delete from 1000"},
	} {
		spec := testcluster.Must(build.StatefulSet(shop(t, model.ByLabel, func(c *model.Cluster) {
			c.Spec.Claims.WhenScaled, c.Spec.Hibernate, c.Spec.Rollout.Paused = model.Delete, tc.hibernate, tc.paused
		}))).Spec
		got := fmt.Sprint(*spec.Replicas, " ", spec.PersistentVolumeClaimRetentionPolicy.WhenScaled)
		if rolling := spec.UpdateStrategy.RollingUpdate; rolling != nil {
			got += fmt.Sprint(" from ", *rolling.Partition)
		}
		wantEqual(t, tc.reason, got, tc.want)
	}
}

func TestAStatefulSetsClaimsAreThoseOfBarePods(t *testing.T) {
	c := shop(t, model.ByLabel, func(c *model.Cluster) { c.Spec.Volumes[0].StorageClassName = ptr.To("fast") })
	set, bare := testcluster.Must(build.StatefulSet(c)), testcluster.Must(build.PVC(c, c.Volumes[0], 2))
	template := set.Spec.VolumeClaimTemplates[0]
	wantEqual(t, "the name that Kubernetes derives", template.Name+"-"+set.Name+"-2", bare.Name)
	wantEqual(t, "the spec", template.Spec, bare.Spec)
}
