package build_test

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestAClaimListsOnlyTheUsersKeys(t *testing.T) {
	for _, tc := range []struct {
		reason              string
		labels, annotations map[string]string
		want                string
	}{
		{"none", nil, nil, ""},
		{"labels alone", map[string]string{"b": "", "example.com/a": ""}, nil, "b,example.com/a;"},
		{"annotations alone", nil, map[string]string{"note": "a,b;c"}, ";note"},
	} {
		c := shop(t, model.ByLabel, func(c *model.Cluster) { c.Spec.Labels, c.Spec.Annotations = tc.labels, tc.annotations })
		wantEqual(t, tc.reason, testcluster.Must(build.PVC(c, c.Volumes[0], 0)).Annotations[c.Keys.Owned], tc.want)
	}
}

func TestEnlargeRemembersWhatWasAsked(t *testing.T) {
	c := shop(t, model.ByLabel, nil)
	for sizes, want := range map[string]string{"500Mi": "1Gi", "2Gi": "2Gi", "2Gi 3Gi": "3Gi", "3Gi 2Gi": "3Gi"} {
		claim := testcluster.Must(build.PVC(c, c.Volumes[0], 0))
		for _, size := range strings.Fields(sizes) {
			build.Enlarge(c, claim, resource.MustParse(size))
		}
		asked := build.AskedSize(c, claim)
		wantEqual(t, sizes, []string{claim.Spec.Resources.Requests.Storage().String(), asked.String()}, []string{want, "1Gi"})
	}
}

func TestARepositoryGetsAClaimOnlyIfItHasASize(t *testing.T) {
	claimFor := func(volume model.VolumeLocation) *corev1.PersistentVolumeClaim {
		return testcluster.Must(build.RepositoryPVC(shop(t, model.ByLabel, func(c *model.Cluster) { c.Spec.Backup.Repository = model.Location{Volume: &volume} })))
	}
	wantEqual(t, "the user's own PVC", claimFor(model.VolumeLocation{ClaimName: "mine"}), nil)
	wantEqual(t, "every member writes to it", claimFor(model.VolumeLocation{Size: ptr.To(resource.MustParse("1Gi"))}).Spec.AccessModes,
		[]corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany})
}
