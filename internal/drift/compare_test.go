package drift

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func compare(t *testing.T, live, desired *corev1.Pod) Result {
	t.Helper()
	liveBefore, desiredBefore := live.DeepCopy(), desired.DeepCopy()
	result, err := Compare(live, desired, keys, true)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(live, liveBefore) || !reflect.DeepEqual(desired, desiredBefore) {
		t.Fatal("Compare changed a Pod")
	}
	return result
}

func (r Result) summary() string {
	return strings.Join(append([]string{string(r.Kind)}, r.Fields...), " ")
}

// send applies a merge patch of labels and annotations.
func send(t *testing.T, pod *corev1.Pod, text []byte) {
	t.Helper()
	var patch struct{ Metadata metadataPatch }
	if err := json.Unmarshal(text, &patch); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	for target, changes := range map[*map[string]string]edits{&pod.Labels: patch.Metadata.Labels, &pod.Annotations: patch.Metadata.Annotations} {
		for key, value := range changes {
			if delete(*target, key); value != nil {
				(*target)[key] = *value
			}
		}
	}
}

func TestCompareNamesWhatChanged(t *testing.T) {
	for change, want := range map[string]string{
		"note: x => note: x":                            "None",
		"note: x => note: x, podwright.dev/settings: s": "None",
		"note: x => note: z":                            "Metadata metadata.annotations[note]",
		", team: blue => ":                              "Metadata metadata.labels[team]",
		"team: blue => team: blue, empty: ''":           "Metadata metadata.labels[empty]",
		"restart: r1 => restart: r2":                    "Recreate metadata.annotations[podwright.dev/restart]",
		", podwright.dev/restart: r1 => ":               "Recreate metadata.annotations[podwright.dev/restart]",
		"args: [a] => args: [b]":                        "Recreate spec.containers[db].args",
		"env: [{name: A, value: a}],  => ":              "Recreate spec.containers[db].env",
		"ClusterFirst => Default":                       "Recreate spec.dnsPolicy",
		"name: side => name: other":                     "Recreate spec.initContainers[other] spec.initContainers[side]",
		"2Gi}}} => 2Gi}}}\n  - {name: new, image: n}":   "Recreate spec.containers[new]",
		"cpu: 500m => cpu: 600m":                        "Resize spec.containers[db].resources.requests.cpu",
	} {
		if got := compare(t, stamp(t, parse(t)), parse(t, change)).summary(); got != want {
			t.Errorf("%q: got %q, want %q", change, got, want)
		}
	}
}

func TestReorderedContainersAreDrift(t *testing.T) {
	desired := parse(t)
	init := desired.Spec.InitContainers
	init[0], init[1] = init[1], init[0]
	if got := compare(t, stamp(t, parse(t)), desired).summary(); got != "Recreate spec.initContainers" {
		t.Error(got)
	}
}

func TestCompareTrustsTheStampsOfTheDesiredPod(t *testing.T) {
	desired := stamp(t, parse(t))
	desired.Spec.Hostname = "shop-2"
	if got := compare(t, stamp(t, parse(t)), desired); got.Kind != None {
		t.Error(got.summary())
	}
	desired.Annotations[keys.Digest] = "v9-0"
	if _, err := Compare(desired, desired, keys, true); err == nil {
		t.Error("a desired Pod with a stamp of an unknown version was accepted")
	}
}

func TestMetadataPatchLeavesOthersKeysAndTheSpecsStamps(t *testing.T) {
	live := stamp(t, parse(t, "app: shop => app: shop, podwright.dev/role: replica"))
	live.Labels[keys.Role], live.Labels["theirs"], live.Annotations[keys.Settings] = "primary", "t", "applied"
	desired := parse(t, "team: blue => tier: gold", "note: x => podwright.dev/settings: new", "r1 => r2")

	got := compare(t, live, desired)
	want := `{"metadata":{"labels":{"team":null,"tier":"gold"},"annotations":{"note":null,"podwright.dev/owned":"labels=app,tier;annotations="}}}`
	if got.Kind != Recreate || string(got.MetadataPatch) != want {
		t.Fatalf("got %s with %s", got.Kind, got.MetadataPatch)
	}
	send(t, live, got.MetadataPatch)
	if got := compare(t, live, desired); got.Kind != Recreate || got.MetadataPatch != nil {
		t.Errorf("after the patch, got %s with %s", got.Kind, got.MetadataPatch)
	}
}

func TestUnknownStampsRestartAndRemoveNothing(t *testing.T) {
	for _, digest := range []string{"", "v2-0123456789abcdef0123456789abcdef", "junk"} {
		live := stamp(t, parse(t))
		live.Annotations[keys.Digest] = digest
		got := compare(t, live, parse(t, "team: blue => tier: gold", "image: d => image: e"))
		if got.Kind != Unknown || string(got.MetadataPatch) != `{"metadata":{"labels":{"tier":"gold"}}}` {
			t.Errorf("%q: got %s with %s", digest, got.Kind, got.MetadataPatch)
		}
	}
}

func TestTheDigestDecidesWhenThePartsAreLost(t *testing.T) {
	live := stamp(t, parse(t))
	delete(live.Annotations, keys.Parts)
	for change, want := range map[string]string{"500m => 500m": "None", "500m => 600m": "Recreate spec"} {
		if got := compare(t, live, parse(t, change)).summary(); got != want {
			t.Errorf("%q: got %q, want %q", change, got, want)
		}
	}
}
