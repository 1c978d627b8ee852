package hash_test

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
)

func mustOf(t testing.TB, value any) hash.Digest {
	t.Helper()
	digest, err := hash.Of(value)
	if err != nil {
		t.Fatal(err)
	}
	return digest
}

// A change to any of these restarts every user's databases.
func TestDigestsArePinned(t *testing.T) {
	for _, c := range []struct {
		reason string
		value  any
		want   hash.Digest
	}{
		{"nil", nil, "v1-1b16b1df538ba12dc3f97edbb85caa70"},
		{"an empty PodSpec", corev1.PodSpec{}, "v1-375d7c785475dfa5fcf335aba4f47b9b"},
		{"a member's Pod", memberPod(t), "v1-43b2299cd85b70aa0c46abe34a71a302"},
		{"its spec", memberPod(t).Spec, "v1-10d194f3752f6df9bf39d17a0a8a5cf4"},
		{"a quantity", resource.MustParse("1500m"), "v1-3d07e0b87b9fc7ee816e36950323fa31"},
		{"a time", metav1.NewTime(time.Date(2030, 3, 4, 5, 6, 7, 0, time.UTC)), "v1-74245fadbfc2d1cf2401431fc22c882e"},
		{"untyped values", map[string]any{"a": []any{-1, 2.5, true, nil, uint64(1 << 63)}, "b": map[string]any{}}, "v1-945abe5eff9e09d39776a257933a5b1e"},
	} {
		if got := mustOf(t, c.value); got != c.want {
			t.Errorf("%s: got %s, want %s", c.reason, got, c.want)
		}
	}
}

func TestStringsIsSHA256OfFramedParts(t *testing.T) {
	sum := sha256.Sum256([]byte("[s\x02abs\x01c."))
	if got, want := hash.Strings("ab", "c"), "v1-"+hex.EncodeToString(sum[:16]); string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	seen := map[hash.Digest][]string{}
	for _, parts := range [][]string{nil, {""}, {"", ""}, {"ab", "c"}, {"a", "bc"}, {"abc"}, {"c", "ab"}, {"abs\x01c"}} {
		digest := hash.Strings(parts...)
		if other, ok := seen[digest]; ok {
			t.Errorf("%q and %q have one digest", parts, other)
		}
		seen[digest] = parts
	}
}

type (
	object = map[string]any
	inner  struct {
		A string `json:"a"`
	}
	flat struct {
		A string `json:"a,omitempty"`
		B int32  `json:"b"`
	}
	grown struct {
		New      *bool `json:"new"`
		Renamed  int64 `json:"b,omitempty"`
		*inner   `json:",inline"`
		Ignored  string `json:"-"`
		internal string
	}
	hiding struct {
		inner
		Outer string `json:"a"`
	}
	labelSet map[string]string
)

func limits(name corev1.ResourceName, quantity string) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{Limits: corev1.ResourceList{name: resource.MustParse(quantity)}}
}

func TestSameMeaningGivesOneDigest(t *testing.T) {
	noon := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		reason string
		a, b   any
	}{
		{"3000m is 3", limits("cpu", "3000m"), limits("cpu", "3")},
		{"2.5Gi is 2560Mi", limits("memory", "2.5Gi"), limits("memory", "2560Mi")},
		{"1Gi is 1073741824", limits("memory", "1Gi"), limits("memory", "1073741824")},
		{"1e3 is 1k", limits("memory", "1e3"), limits("memory", "1k")},
		{"zero has no unit", limits("cpu", "0m"), limits("cpu", "0Gi")},
		{"beyond int64", limits("memory", "100E"), limits("memory", "100000000000000000000")},
		{"no tolerations", corev1.PodSpec{Tolerations: []corev1.Toleration{}}, corev1.PodSpec{}},
		{"a struct of empty fields", corev1.Container{Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{}}}, corev1.Container{}},
		{"a zero divisor, as the server returns it", corev1.ResourceFieldSelector{Divisor: resource.MustParse("0")}, corev1.ResourceFieldSelector{}},
		{"a top-level pointer", &flat{A: "x"}, flat{A: "x"}},
		{"fields moved, renamed, inlined and added", flat{"x", 1}, grown{Renamed: 1, inner: &inner{"x"}, Ignored: "i", internal: "i"}},
		{"a nil embedded struct", flat{B: 1}, grown{Renamed: 1}},
		{"a hidden field", hiding{inner{"hidden"}, "x"}, inner{"x"}},
		{"the type of a string map", map[string]string{"b": "1", "a": ""}, labelSet{"a": "", "b": "1"}},
		{"the type of a quantity map", limits("cpu", "1").Limits, map[string]resource.Quantity{"cpu": resource.MustParse("1000m")}},
		{"integer keys", map[int]string{10: "a", 9: "b"}, map[string]string{"10": "a", "9": "b"}},
		{"the type of a number", []any{3, 3, 3, 0.5}, []any{3.0, uint8(3), json.Number("3"), json.Number("5e-1")}},
		{"untyped null and []", object{"a": nil, "b": []any{}}, object{}},
		{"an Unstructured is its content", &unstructured.Unstructured{Object: object{"a": 1}}, object{"a": 1}},
		{"the spelling of raw JSON", runtime.RawExtension{Raw: []byte(`{"b": 1, "a": 2}`)}, json.RawMessage(`{"a":2,"b":1.0}`)},
		{"a time's zone", metav1.NewTime(noon), metav1.NewTime(noon.In(time.FixedZone("", 3600)))},
	} {
		if a, b := mustOf(t, c.a), mustOf(t, c.b); a != b {
			t.Errorf("%s: %s and %s differ", c.reason, a, b)
		}
	}
}

func TestOtherMeaningGivesOtherDigest(t *testing.T) {
	for _, c := range []struct {
		reason string
		a, b   any
	}{
		{"emptyDir: {}", corev1.Volume{VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}, corev1.Volume{}},
		{"a pointer to false", corev1.PodSpec{EnableServiceLinks: ptr.To(false)}, corev1.PodSpec{}},
		{"a pointer to 0", corev1.SecurityContext{RunAsUser: ptr.To[int64](0)}, corev1.SecurityContext{}},
		{"an empty list element", corev1.PodSpec{Tolerations: []corev1.Toleration{{}}}, corev1.PodSpec{}},
		{"the order of a list", []string{"a", "b"}, []string{"b", "a"}},
		{"where a list ends", [][]string{{"a"}, {}}, [][]string{{}, {"a"}}},
		{"which field holds a value", corev1.Container{Args: []string{"a"}}, corev1.Container{Command: []string{"a"}}},
		{"an empty label", map[string]string{"a": ""}, map[string]string{}},
		{"where a key ends", map[string]string{"ab": "c"}, map[string]string{"a": "bc"}},
		{"a limit of zero", limits("cpu", "0"), corev1.ResourceRequirements{}},
		{"1G and 1Gi", limits("memory", "1G"), limits("memory", "1Gi")},
		{"1m and 1", limits("cpu", "1m"), limits("cpu", "1")},
		{"10 and 100", limits("cpu", "10"), limits("cpu", "100")},
		{"a port's number and name", intstr.FromInt32(80), intstr.FromString("80")},
		{"untyped {}", object{"emptyDir": object{}}, object{}},
		{"untyped 0", object{"replicas": 0}, object{}},
		{"large integers", json.RawMessage("9007199254740993"), json.RawMessage("9007199254740992")},
		{"the end of a long value", strings.Repeat("x", 100_000) + "a", strings.Repeat("x", 100_000) + "b"},
	} {
		if mustOf(t, c.a) == mustOf(t, c.b) {
			t.Errorf("%s: the digests are equal", c.reason)
		}
	}
}

func TestValuesWithoutMeaningAreErrors(t *testing.T) {
	type ring struct{ Left, Right *ring }
	loop := &ring{}
	loop.Left, loop.Right = loop, loop
	self := object{}
	self["self"] = self
	list := []any{nil}
	list[0] = list
	type twin struct{ A string }
	type other twin
	for _, c := range []struct {
		value any
		want  string
	}{
		{make(chan int), "chan int has no JSON form"},
		{object{"spec": struct{ Hook func() }{}}, "spec: Hook: func() has no JSON form"},
		{1i, "no JSON form"},
		{map[bool]int{}, "no JSON form"},
		{loop, "cycle"},
		{self, "cycle"},
		{list, "cycle"},
		{json.RawMessage("{"), "unexpected end"},
		{json.Number("many"), "invalid syntax"},
		{struct{ *time.Time }{}, "marshalling"},
		{struct {
			twin
			other
		}{}, "clash"},
	} {
		if got, err := hash.Of(c.value); got != "" || err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%T: got %q and %v, want an error with %q", c.value, got, err, c.want)
		}
	}
}

func TestOnlyThisVersionIsKnown(t *testing.T) {
	digest := hash.Strings("a")
	if !digest.Known() || "v1-"+digest.Hex() != string(digest) || len(validation.IsValidLabelValue(string(digest))) > 0 {
		t.Errorf("%s: Known %t, Hex %s", digest, digest.Known(), digest.Hex())
	}
	for _, unknown := range []string{"", "v1-", digest.Hex(), "v2-" + digest.Hex(), string(digest) + "0", "v1-" + strings.Repeat("G", 32)} {
		if hash.Digest(unknown).Known() {
			t.Errorf("%q is known", unknown)
		}
	}
}

func TestFieldsAreSortedAndLeaveOutTheEmpty(t *testing.T) {
	container := &corev1.Container{Name: "a", Args: []string{"b"}, Env: []corev1.EnvVar{}, SecurityContext: &corev1.SecurityContext{}}
	got, err := hash.Fields(container)
	if err != nil {
		t.Fatal(err)
	}
	want := []hash.Field{
		{Name: "args", Digest: hash.Strings("b")},
		{Name: "name", Digest: mustOf(t, "a")},
		{Name: "securityContext", Digest: mustOf(t, corev1.SecurityContext{})},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFieldsNeedsAStruct(t *testing.T) {
	type twin struct{ A string }
	type other twin
	clashing := struct {
		twin
		other
	}{}
	for _, value := range []any{nil, (*corev1.Pod)(nil), "text", object{}, resource.Quantity{}, struct{ C chan int }{}, clashing} {
		if got, err := hash.Fields(value); got != nil || err == nil {
			t.Errorf("%T: got %v and %v", value, got, err)
		}
	}
}
