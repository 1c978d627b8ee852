package model_test

import (
	"encoding/json"
	"math/rand"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestDefaults(t *testing.T) {
	given := cluster(t, ownBackup)
	want := cluster(t, ownBackup, `
namespace: default
environment: {dnsDomain: cluster.local, labelDomain: podwright.dev, endpointsAPI: EndpointSlices}
engine: {container: database, user: 999, primary: {primaryRole: primary, replicaRole: replica}}
spec:
  members: 3
  secretName: shop-credentials
  claims: {whenScaled: Retain, whenDeleted: Retain}
  scaleOut: {method: Auto, keptClaims: Reuse}
  backup: {archive: shop, timeZone: Etc/UTC}`)
	if diff := cmp.Diff(want, model.Default(given)); diff != "" {
		t.Error(diff)
	}
	if !reflect.DeepEqual(given, cluster(t, ownBackup)) {
		t.Error("the input was changed")
	}
}

// filler sets every field, to a value that JSON can hold.
func filler(seed int64) *randfill.Filler {
	return randfill.New().RandSource(rand.NewSource(seed)).NilChance(0).NumElements(1, 1).Funcs(
		func(s *string, c randfill.Continue) { *s = "s" + c.String(5) },
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewQuantity(c.Int63n(1000)+1, resource.DecimalSI)
		},
		func(v *intstr.IntOrString, c randfill.Continue) { *v = intstr.FromInt32(c.Int31()) },
		func(v *metav1.Time, c randfill.Continue) { *v = metav1.Unix(c.Int63n(1<<31)+1, 0) },
		func(v *metav1.FieldsV1, _ randfill.Continue) { _ = v.UnmarshalJSON([]byte(`{}`)) },
		func(v *model.Object, _ randfill.Continue) { v.JSON = []byte(`{"a":1}`) },
		func(v *json.RawMessage, _ randfill.Continue) { *v = []byte(`{"a":1}`) },
	)
}

func TestDefaultsAreStableAndKeepWhatIsSet(t *testing.T) {
	var full model.Cluster
	filler(1).Fill(&full)
	for _, c := range []*model.Cluster{nil, cluster(t), &full} {
		once := model.Default(c)
		if diff := cmp.Diff(once, model.Default(once)); diff != "" {
			t.Error(diff)
		}
	}
	if got := model.Default(&full).Spec; *got.Members != *full.Spec.Members || got.SecretName != full.Spec.SecretName || got.Backup.Archive != full.Spec.Backup.Archive {
		t.Error("a value that was set has been replaced")
	}
}

func TestFingerprintFollowsWhatAPresetCanRead(t *testing.T) {
	of := func(change string) string {
		fingerprint, err := model.Fingerprint(cluster(t, change))
		if err != nil {
			t.Fatal(err)
		}
		return fingerprint
	}
	for change, differs := range map[string]bool{
		`name: other`: true, `namespace: other`: true, `environment.openShift: true`: true, `spec.members: 2`: true,
		`spec.members: 3`: false, `engine.user: 5`: false, `spec.volumes: [{name: data, size: 1024Mi}]`: false,
	} {
		if (of(change) != of(`{}`)) != differs {
			t.Errorf("%s: want a difference: %t", change, differs)
		}
	}
}

func TestEveryFieldSurvivesDeepCopyAndJSON(t *testing.T) {
	for seed := range int64(5) {
		survives(t, seed, (*model.Cluster).DeepCopy)
		survives(t, seed, (*model.State).DeepCopy)
	}
}

func survives[T any](t *testing.T, seed int64, deepCopy func(*T) *T) {
	t.Helper()
	original, decoded := new(T), new(T)
	filler(seed).Fill(original)
	copied := deepCopy(original)
	if !reflect.DeepEqual(original, copied) {
		t.Errorf("DeepCopy differs: %s", cmp.Diff(original, copied))
	}
	if shared := testcluster.SharedMemory(original, copied); shared != "" {
		t.Errorf("DeepCopy is stale, run make generate: %s", shared)
	}
	data, err := json.Marshal(original)
	if err == nil {
		err = json.Unmarshal(data, decoded)
	}
	if err != nil || !equality.Semantic.DeepEqual(original, decoded) {
		t.Errorf("JSON differs: %v\n%s", err, cmp.Diff(original, decoded))
	}
}
