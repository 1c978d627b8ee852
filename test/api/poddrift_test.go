package api_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

const driftCluster = `
name: shop
engine:
  name: store
  template:
    spec:
      containers: [{name: db, args: [serve], readinessProbe: {tcpSocket: {port: 5000}}, ports: [{containerPort: 53}]}]
  ports: [{name: client, port: 5000}]
  mounts: [{volume: data, path: /data}]
  rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
  primary: {by: Label, external: true}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  pod:
    labels: {team: blue}
    resources: {requests: {cpu: 3000m, memory: 1Gi}, limits: {memory: 2.5Gi}}
    env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}, {name: ZONE, value: west}]
    tolerations: [{key: dedicated, operator: Exists}]
  sidecars:
  - container: {name: metrics, image: registry.example/exporter:1, resources: {limits: {cpu: 100m, memory: 64Mi}}}
`

// driftBench makes members of driftCluster in one namespace. An edit is an "old => new" replacement in its text.
type driftBench struct {
	*testing.T
	namespace string
}

func newDriftBench(t *testing.T) driftBench {
	b := driftBench{t, namespace(t)}
	b.check(kube.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "shop-member", Namespace: b.namespace}}))
	return b
}

func (b driftBench) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b driftBench) cluster(edits ...string) *model.Cluster {
	b.Helper()
	text := driftCluster
	for _, edit := range edits {
		old, replacement, _ := strings.Cut(edit, " => ")
		if !strings.Contains(text, old) {
			b.Fatalf("the cluster has no %q", old)
		}
		text = strings.Replace(text, old, replacement, 1)
	}
	cluster := &model.Cluster{Namespace: b.namespace}
	b.check(yaml.UnmarshalStrict([]byte(text), cluster))
	return cluster
}

func (b driftBench) desired(edits ...string) *corev1.Pod {
	b.Helper()
	pod, err := podspec.Pod(b.cluster(edits...), 0)
	b.check(err)
	return pod
}

func (b driftBench) create(edits ...string) *corev1.Pod {
	b.Helper()
	pod, live := b.desired(edits...), &corev1.Pod{}
	b.check(kube.Create(b.Context(), pod))
	b.check(kube.Get(b.Context(), client.ObjectKeyFromObject(pod), live))
	return live
}

// expect checks the kind and the fields, which want separates with spaces.
func (b driftBench) expect(live *corev1.Pod, want string, edits ...string) podspec.Drift {
	b.Helper()
	drift, err := podspec.Compare(live, b.desired(edits...), podspec.DriftOptions{})
	b.check(err)
	if got := strings.Join(append([]string{string(drift.Kind)}, drift.Fields...), " "); got != want {
		b.Errorf("%q: got %q, want %q", edits, got, want)
	}
	return drift
}

func (b driftBench) merge(live *corev1.Pod, patch []byte) {
	b.Helper()
	if patch != nil {
		b.check(kube.Patch(b.Context(), live, client.RawPatch(types.MergePatchType, patch)))
	}
}

const meshPatch = `[
 {"op": "add", "path": "/metadata/labels/mesh", "value": "on"},
 {"op": "add", "path": "/spec/containers/0/env/0", "value": {"name": "PROXY", "value": "localhost"}},
 {"op": "add", "path": "/spec/volumes/0", "value": {"name": "mesh"}},
 {"op": "add", "path": "/spec/containers/0/volumeMounts/0", "value": {"name": "mesh", "mountPath": "/mesh"}},
 {"op": "add", "path": "/spec/containers/0", "value": {"name": "proxy", %[1]s}},
 {"op": "add", "path": "/spec/initContainers/0", "value": {"name": "routes", %[1]s}}]`

// meshed puts a webhook in front of the namespace that injects as a service mesh does.
func (b driftBench) meshed() driftBench {
	const rest = `"image": "registry.example/mesh:1", "securityContext": {"allowPrivilegeEscalation": false, "capabilities": {"drop": ["ALL"]}}`
	servePodWebhook(b.T, b.desired(), func([]byte) ([]byte, error) { return fmt.Appendf(nil, meshPatch, rest), nil })
	return b
}

func TestDefaultsAndWebhooksAreNoDriftButEveryChangeIs(t *testing.T) {
	b := newDriftBench(t).meshed()
	live := b.create()
	db := live.Spec.Containers[1]
	for gained, ok := range map[string]bool{
		"a container at index 0": live.Spec.Containers[0].Name == "proxy",
		"an init container":      live.Spec.InitContainers[0].Name == "routes",
		"a variable":             db.Env[0].Name == "PROXY",
		"a token volume":         slices.ContainsFunc(db.VolumeMounts, func(m corev1.VolumeMount) bool { return strings.HasPrefix(m.Name, "kube-api-access-") }),
		"a port's protocol":      db.Ports[0].Protocol == corev1.ProtocolTCP,
		"a fieldRef's version":   db.Env[1].ValueFrom.FieldRef.APIVersion == "v1",
		"two tolerations":        len(live.Spec.Tolerations) == 3,
	} {
		if !ok {
			t.Errorf("the live Pod has not gained %s, so this test shows too little", gained)
		}
	}
	b.expect(live, "None")
	for edit, want := range map[string]string{
		"3000m => 3":                                                      "None",
		"2.5Gi => 2560Mi":                                                 "None",
		"memory: 1Gi => memory: 1073741824":                               "None",
		"labels: => imagePullSecrets: []\n    labels:":                    "None",
		"containerPort: 53 => containerPort: 53, protocol: UDP":           "Recreate spec.containers[db].ports",
		", {name: ZONE, value: west} => ":                                 "Recreate spec.containers[db].env",
		"[{key: dedicated, operator: Exists}] => []":                      "Recreate spec.tolerations",
		"[serve] => [serve, -v]":                                          "Recreate spec.containers[db].args",
		"args: => lifecycle: {preStop: {exec: {command: [stop]}}}, args:": "Recreate spec.containers[db].lifecycle",
		"labels: => priorityClassName: high\n    labels:":                 "Recreate spec.priorityClassName",
		"containers: => dnsPolicy: Default\n      containers:":            "Recreate spec.dnsPolicy",
		", memory: 64Mi => ":                                              "Recreate spec.initContainers[metrics].resources.limits.memory",
		"exporter:1 => exporter:2":                                        "Recreate spec.initContainers[metrics].image",
	} {
		b.expect(live, want, edit)
	}
}

func TestAnEmptyListOfTolerationsIsNone(t *testing.T) {
	b := newDriftBench(t)
	b.expect(b.create("[{key: dedicated, operator: Exists}] => []"), "None", "tolerations: [{key: dedicated, operator: Exists}] => ")
}

func TestALabelIsPatchedOnAndOffAndOthersKeysStay(t *testing.T) {
	b := newDriftBench(t).meshed()
	live := b.create()
	b.merge(live, []byte(`{"metadata": {"labels": {"podwright.dev/role": "primary"}}}`))
	const added = "team: blue => team: blue, tier: gold"
	b.merge(live, b.expect(live, "Metadata metadata.labels[tier]", added).MetadataPatch)
	b.expect(live, "None", added)
	b.merge(live, b.expect(live, "Metadata metadata.labels[tier]").MetadataPatch)
	b.expect(live, "None")
	if _, kept := live.Labels["tier"]; kept || live.Labels["mesh"] != "on" || live.Labels["podwright.dev/role"] != "primary" {
		t.Errorf("got labels %v", live.Labels)
	}
}

func TestHugeVariablesLeaveTheStampsSmall(t *testing.T) {
	b := newDriftBench(t)
	huge := fmt.Sprintf("value: west} => value: %[1]s}, {name: B, value: %[1]s}, {name: C, value: %[1]s}", strings.Repeat("x", 100_000))
	live := b.create(huge)
	if size := len(fmt.Sprint(live.Annotations)); size > 2000 {
		t.Errorf("the annotations take %d bytes", size)
	}
	b.expect(live, "None", huge)
}

func TestOpenShiftsAssignedUserIsNoDrift(t *testing.T) {
	b := newDriftBench(t)
	const openShift = "name: shop => name: shop\nenvironment: {openShift: true}"
	desired := b.desired(openShift)
	if text, err := yaml.Marshal(desired); err != nil || slices.ContainsFunc([]string{"runAsUser:", "runAsGroup:", "fsGroup:"},
		func(key string) bool { return strings.Contains(string(text), key) }) {
		t.Errorf("the Pod has a fixed ID: %v\n%s", err, text)
	}
	servePodWebhook(t, desired, func([]byte) ([]byte, error) {
		return []byte(`[{"op": "add", "path": "/spec/securityContext/fsGroup", "value": 1000450000},
			{"op": "add", "path": "/spec/containers/0/securityContext/runAsUser", "value": 1000450000}]`), nil
	})
	live := b.create(openShift)
	if user := live.Spec.Containers[0].SecurityContext.RunAsUser; user == nil || *user != 1000450000 {
		t.Errorf("the webhook assigned no user")
	}
	b.expect(live, "None", openShift)
}
