package drift

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/naming"
)

var keys = naming.KeysFor("")

const base = `
metadata:
  labels: {app: shop, team: blue}
  annotations: {note: x, podwright.dev/restart: r1}
spec:
  dnsPolicy: ClusterFirst
  initContainers:
  - {name: init, image: i, resources: {requests: {cpu: 10m}}}
  - {name: side, image: s, restartPolicy: Always, resources: {limits: {cpu: 100m, memory: 64Mi}}}
  containers:
  - {name: db, image: d, args: [a], env: [{name: A, value: a}], resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {cpu: "1", memory: 2Gi}}}
`

// parse reads base with each "old => new" replacement made.
func parse(t testing.TB, replacements ...string) *corev1.Pod {
	t.Helper()
	text := base
	for _, r := range replacements {
		old, replacement, _ := strings.Cut(r, " => ")
		if !strings.Contains(text, old) {
			t.Fatalf("the Pod has no %q", old)
		}
		text = strings.Replace(text, old, replacement, 1)
	}
	pod := &corev1.Pod{}
	if err := yaml.UnmarshalStrict([]byte(text), pod); err != nil {
		t.Fatal(err)
	}
	return pod
}

func stamp(t testing.TB, pod *corev1.Pod) *corev1.Pod {
	t.Helper()
	if err := AnnotateHash(pod, keys); err != nil {
		t.Fatal(err)
	}
	return pod
}

// These values are in users' clusters. A change to one restarts or mislabels every Pod.
func TestStampsNeverChange(t *testing.T) {
	want := map[string]string{
		"note":                  "x",
		"podwright.dev/restart": "r1",
		"podwright.dev/digest":  "v1-5de540cffa19222eacf99607055b7ca4",
		"podwright.dev/owned":   "labels=app,team;annotations=note",
		"podwright.dev/parts": "containers=ebf27818,containers[db].args=dbb90b47,containers[db].env=ddbf99de," +
			"containers[db].image=56858d5f,containers[db].name=46889d47,containers[db].resources.limits.cpu=29652411," +
			"containers[db].resources.limits.memory=9b45271e,containers[db].resources.requests.cpu=f9a637b0,containers[db].resources.requests.memory=0a46f904," +
			"dnsPolicy=97b1c6cf,initContainers=fa17b386,initContainers[init].image=65273bff," +
			"initContainers[init].name=89a7c214,initContainers[init].resources.requests.cpu=b3ea1560,initContainers[side].image=35dbad37," +
			"initContainers[side].name=f4b56787,initContainers[side].resources.limits.cpu=2b340b05,initContainers[side].resources.limits.memory=532051dd," +
			"initContainers[side].restartPolicy=015905f5,restart=9f9f4001",
	}
	pod := parse(t)
	for range 2 {
		if got := stamp(t, pod).Annotations; !maps.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	}
}

func TestStampsDependOnMeaningAlone(t *testing.T) {
	for _, pair := range [][2]string{
		{`cpu: "1" => cpu: 3000m`, `cpu: "1" => cpu: 3`},
		{"2Gi => 2.5Gi", "2Gi => 2560Mi"},
		{"1Gi => 1Gi", "1Gi => 1073741824"},
		{"spec: => spec:", "spec: => spec:\n  tolerations: []"},
		{"note: x => note: x", "note: x => note: x, podwright.dev/settings: s"},
	} {
		a, b := stamp(t, parse(t, pair[0])), stamp(t, parse(t, pair[1]))
		for _, key := range []string{keys.Digest, keys.Parts, keys.Owned} {
			if a.Annotations[key] != b.Annotations[key] {
				t.Errorf("%q: %s differs", pair, key)
			}
		}
	}
}

func TestStampsStaySmallForManyContainers(t *testing.T) {
	many := func(image string) *corev1.Pod {
		pod := parse(t)
		for i := range 500 {
			pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: fmt.Sprint("c", i), Image: image})
		}
		return stamp(t, pod)
	}
	if parts := many("a").Annotations[keys.Parts]; len(parts) > 200 {
		t.Errorf("the parts take %d bytes", len(parts))
	}
	if got := compare(t, many("a"), many("b")); got.Kind != Recreate || !slices.Equal(got.Fields, []string{"spec.containers"}) {
		t.Errorf("got %s %v", got.Kind, got.Fields)
	}
}
