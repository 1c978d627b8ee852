package resolve_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestMetaDependsOnTheKind(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Owner = &metav1.OwnerReference{APIVersion: "example.com/v1", Kind: "Database", Name: "shop", UID: "1"}
	cluster.Spec.Labels = map[string]string{"tier": "common"}
	cluster.Spec.Kinds = map[string]model.Metadata{"Service": {Labels: map[string]string{"tier": "edge"}}}
	c := resolved(t, cluster)
	for _, tc := range []struct {
		reason string
		kind   *kind.Kind
		tier   string
		owners int
	}{
		{"a kind's own label wins", kind.Service, "edge", 1},
		{"and reaches no other kind", kind.Pod, "common", 1},
		{"a PVC outlives the owner", kind.PVC, "common", 0},
	} {
		if meta := c.Meta(tc.kind, "a"); meta.Labels["tier"] != tc.tier || len(meta.OwnerReferences) != tc.owners {
			t.Errorf("%s: got %v and %v", tc.reason, meta.Labels, meta.OwnerReferences)
		}
	}
}

func TestReservedKeysFollowTheLabelDomain(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Environment.LabelDomain = "db.example.com"
	c := resolved(t, cluster)
	for key, want := range map[string]bool{
		"db.example.com/anything": true, "app.kubernetes.io/instance": true,
		"db.example.com": false, "my.db.example.com/a": false, "podwright.dev/cluster": false, "app.kubernetes.io/part-of": false,
	} {
		if c.Reserved(key) != want {
			t.Errorf("%s: want %t", key, want)
		}
	}
}
