package hash_test

import (
	"encoding/json"
	"math/rand"
	"os"
	"reflect"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/randfill"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/hash"
)

func memberPod(t testing.TB) *corev1.Pod {
	t.Helper()
	text, err := os.ReadFile("testdata/pod.yaml")
	if err != nil {
		t.Fatal(err)
	}
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict(text, pod); err != nil {
		t.Fatal(err)
	}
	return pod
}

// vary sets each part of v in turn, calls visit, and clears it again.
func vary(t *testing.T, v reflect.Value, path string, visit func(path string)) {
	defer v.SetZero()
	switch target := v.Addr().Interface().(type) {
	case *resource.Quantity:
		*target = resource.MustParse("1")
	case *metav1.Time:
		*target = metav1.NewTime(time.Unix(1, 0))
	case *metav1.FieldsV1:
		if err := json.Unmarshal([]byte(`{"f:a":{}}`), target); err != nil {
			t.Fatal(err)
		}
	case *intstr.IntOrString:
		*target = intstr.FromInt32(1)
	default:
		switch v.Kind() {
		case reflect.Struct:
			for i := range v.NumField() {
				vary(t, v.Field(i), path+"."+v.Type().Field(i).Name, visit)
			}
			return
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			vary(t, v.Elem(), path+"*", visit)
		case reflect.Slice:
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			vary(t, v.Index(0), path+"[0]", visit)
		case reflect.Map:
			v.Set(reflect.MakeMap(v.Type()))
			key, value := reflect.ValueOf("k").Convert(v.Type().Key()), reflect.New(v.Type().Elem()).Elem()
			vary(t, value, path+"[k]", func(path string) {
				v.SetMapIndex(key, value)
				visit(path)
			})
			v.SetMapIndex(key, value)
		case reflect.String:
			v.SetString("x")
		case reflect.Bool:
			v.SetBool(true)
		default:
			v.SetInt(1)
		}
	}
	visit(path)
}

func TestEveryFieldOfPodSpecHasItsOwnDigest(t *testing.T) {
	var spec corev1.PodSpec
	seen := map[hash.Digest]string{mustOf(t, spec): "the empty spec"}
	vary(t, reflect.ValueOf(&spec).Elem(), "spec", func(path string) {
		digest := mustOf(t, &spec)
		if other, ok := seen[digest]; ok {
			t.Errorf("%s has the digest of %s", path, other)
		}
		seen[digest] = path
		if fields, err := hash.Fields(&spec); err != nil || len(fields) != 1 {
			t.Errorf("%s: Fields gave %v and %v", path, fields, err)
		}
	})
	if len(seen) < 1000 {
		t.Errorf("walked only %d fields", len(seen))
	}
	t.Logf("walked %d fields", len(seen)-1)
}

func TestDigestSurvivesARoundTripThroughJSON(t *testing.T) {
	formats := []resource.Format{resource.BinarySI, resource.DecimalSI, resource.DecimalExponent}
	filler := randfill.New().RandSource(rand.NewSource(1)).NilChance(0.6).NumElements(0, 2).Funcs(
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewMilliQuantity(int64(c.Intn(2000))<<c.Intn(40), formats[c.Intn(len(formats))])
		},
		func(entries *[]metav1.ManagedFieldsEntry, _ randfill.Continue) { *entries = nil },
		func(at **metav1.Time, _ randfill.Continue) { *at = nil }, // JSON drops a pointer to a zero time
	)
	for range 300 {
		var spec, decoded corev1.PodSpec
		filler.Fill(&spec)
		text, err := json.Marshal(spec.DeepCopy())
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(text, &decoded); err != nil {
			t.Fatal(err)
		}
		before := spec.DeepCopy()
		if mustOf(t, &spec) != mustOf(t, decoded) {
			t.Fatalf("the digest changed: %s", text)
		}
		if !reflect.DeepEqual(before, &spec) {
			t.Fatalf("the input changed: %s", text)
		}
	}
}

func TestDigestOfAPodSpecAllocatesLittle(t *testing.T) {
	pod := memberPod(t)
	if allocations := testing.AllocsPerRun(20, func() { mustOf(t, &pod.Spec) }); allocations > 4 {
		t.Errorf("%v allocations, want at most 4", allocations)
	}
}
