package podspec_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

func TestPodGolden(t *testing.T) {
	testcluster.GoldenFolders(t, "testdata/pod", func(c *model.Cluster) ([]*corev1.Pod, error) { return testcluster.One(podspec.Pod(c, 1)) })
}

func TestTemplateGolden(t *testing.T) {
	testcluster.GoldenFiles(t, "testdata/template/*/cluster.yaml", func(input clusterfile.File) ([]*corev1.PodTemplateSpec, error) {
		documents, err := clusterfile.Load(input)
		if err != nil {
			return nil, err
		}
		return testcluster.One(podspec.Template(documents[0].Cluster))
	})
}
