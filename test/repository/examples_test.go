package repository_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestEveryExampleFitsKindAndHasNoWarning(t *testing.T) {
	for name, text := range filesMatching(t, "examples/*/*.yaml", "examples/gitops/clusters/*.yaml") {
		if !strings.Contains(text, "apiVersion: podwright.dev/v1\nkind: Cluster\n") {
			continue
		}
		readEngine := func(path string) (clusterfile.File, error) {
			data, err := os.ReadFile(filepath.Join(filepath.Dir(name), path))
			return clusterfile.File{Name: path, Data: data}, err
		}
		cluster := testcluster.Must(clusterfile.Load(clusterfile.File{Name: name, Data: []byte(text), ReadEngine: readEngine}))[0].Cluster
		if warnings := testcluster.Must(podwright.Warnings(cluster)); len(warnings) > 0 {
			t.Errorf("%s: %v", name, warnings)
		}
		// kind has one storage class, which gives no shared volume.
		backup := cluster.Spec.Backup
		shared := backup != nil && backup.Repository.Volume != nil && backup.Repository.Volume.AccessMode != corev1.ReadWriteOnce
		if shared || strings.Contains(text, "storageClassName:") {
			t.Errorf("%s has a PVC that would not bind", name)
		}
	}
}

func TestWithEveryFeatureEachObjectFitsClientSideApply(t *testing.T) {
	// kubectl keeps the object as JSON in an annotation, and all of those may take 256 KiB. The rest is for the user's settings.
	const most = 224 << 10
	for _, cluster := range []*model.Cluster{testcluster.Must(testcluster.FullPostgres().Cluster()), testcluster.Must(testcluster.FullValkey().Cluster())} {
		largest := 0
		for _, obj := range testcluster.Must(podwright.Render(cluster, podwright.Options{Workload: podwright.StatefulSet})) {
			largest = max(largest, len(testcluster.Must(json.Marshal(obj))))
		}
		if t.Logf("%s: %d KiB", cluster.Engine.Name, largest>>10); largest > most {
			t.Errorf("want at most %d KiB", most>>10)
		}
	}
}
