package restore_test

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/restore"
)

func TestGolden(t *testing.T) {
	testcluster.GoldenFolders(t, "testdata", func(c *model.Cluster) ([]*batchv1.Job, error) { return testcluster.One(restore.Job(c, 0)) })
}
