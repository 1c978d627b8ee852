package volumes_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/volumes"
)

func TestGolden(t *testing.T) {
	testcluster.GoldenFolders(t, "testdata", func(c *model.Cluster) ([]*corev1.PersistentVolumeClaim, error) { return volumes.Claims(c, 1) })
}
