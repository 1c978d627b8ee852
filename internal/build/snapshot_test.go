package build_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestASnapshotNamesAClassOnlyIfAsked(t *testing.T) {
	source := map[string]any{"persistentVolumeClaimName": "data-shop-1"}
	// The server refuses an empty class.
	for class, want := range map[string]any{"": map[string]any{"source": source}, "fast": map[string]any{"source": source, "volumeSnapshotClassName": "fast"}} {
		snapshot := testcluster.Must(build.Snapshot(shop(t, model.ByLabel, nil), build.SnapshotRequest{Name: "copy", Volume: "data", Member: 1, Class: class}))
		wantEqual(t, "class "+class, snapshot.Object["spec"], want)
	}
}

func TestAClaimFromASnapshotIsLargeEnoughForBoth(t *testing.T) {
	c := shop(t, model.ByLabel, nil)
	for restoreSize, want := range map[string]string{"0": "1Gi", "500Mi": "1Gi", "3Gi": "3Gi"} {
		claim, snapshot := testcluster.Must(build.PVC(c, c.Volumes[0], 1)), &build.VolumeSnapshot{}
		snapshot.Name, snapshot.Status.RestoreSize = "copy", resource.MustParse(restoreSize)
		build.FromSnapshot(c, claim, snapshot)
		wantEqual(t, restoreSize, []string{claim.Spec.DataSource.Name, claim.Spec.Resources.Requests.Storage().String()}, []string{"copy", want})
	}
}
