package clone_test

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestJobGolden(t *testing.T) {
	testcluster.GoldenFolders(t, "testdata/job", func(c *model.Cluster) ([]*batchv1.Job, error) { return testcluster.One(clone.Job(c, 2, 0)) })
}

func TestSnapshotGolden(t *testing.T) {
	testcluster.GoldenFolders(t, "testdata/snapshot", func(c *model.Cluster) ([]plan.Object, error) {
		snapshot, err := clone.Snapshot(c, 0, "monday")
		if err != nil {
			return nil, err
		}
		ready := snapshot.DeepCopy()
		ready.Object["status"] = map[string]any{"readyToUse": true, "restoreSize": "5Gi"}
		claims, err := clone.Claims(c, 2, map[string]*unstructured.Unstructured{"data": ready})
		objects := []plan.Object{snapshot}
		for _, claim := range claims {
			objects = append(objects, claim)
		}
		return objects, err
	})
}
