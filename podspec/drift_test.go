package podspec_test

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

const driftCluster = `
name: shop
engine:
  name: store
  template: {spec: {containers: [{name: db, command: [serve], readinessProbe: {tcpSocket: {port: 5000}}}]}}
  ports: [{name: client, port: 5000}]
  mounts: [{volume: data, path: /data}]
  credentials: [{key: password, env: PASSWORD}]
  files: {settings: a}
  primary: {by: Label, external: true}
spec:
  image: registry.example/store:1
  volumes: [{name: data, size: 1Gi}]
  pod:
    resources: {requests: {cpu: 500m, memory: 1Gi}}
    env: [{name: ZONE, value: west}, {name: ADDR, value: $(POD_NAME).$(ZONE)}]
  sidecars: [{container: {name: metrics, image: registry.example/exporter:1, resources: {limits: {memory: 64Mi}}}, inheritEnv: true}]
`

func driftMember(t testing.TB, change func(*model.Cluster)) *corev1.Pod {
	t.Helper()
	cluster := fromYAML[model.Cluster](t, driftCluster)
	change(cluster)
	pod, err := podspec.Pod(cluster, 1)
	if err != nil {
		t.Fatal(err)
	}
	return pod
}

func TestBuiltInVariablesComeBeforeTheUsers(t *testing.T) {
	spec := driftMember(t, func(*model.Cluster) {}).Spec
	for _, c := range []corev1.Container{spec.Containers[0], spec.InitContainers[0]} {
		var names []string
		for _, v := range c.Env {
			if slices.Contains([]string{"POD_NAME", "ZONE", "ADDR"}, v.Name) {
				names = append(names, v.Name)
			}
		}
		wantYAML(t, names, "[POD_NAME, ZONE, ADDR]")
	}
}

func TestEveryKindOfDrift(t *testing.T) {
	live := driftMember(t, func(*model.Cluster) {})
	faster := func(c *model.Cluster) {
		c.Spec.Pod.Resources = *fromYAML[corev1.ResourceRequirements](t, "requests: {cpu: 1, memory: 1Gi}")
	}
	for _, c := range []struct {
		reason  string
		change  func(*model.Cluster)
		options podspec.DriftOptions
		want    podspec.DriftKind
	}{
		{reason: "scaling", change: func(c *model.Cluster) { c.Spec.Members = new(int32); *c.Spec.Members = 5 }, want: podspec.DriftNone},
		{reason: "a label", change: func(c *model.Cluster) { c.Spec.Pod.Labels = map[string]string{"team": "blue"} }, want: podspec.DriftMetadata},
		{reason: "more CPU", change: faster, want: podspec.DriftResize},
		{reason: "more CPU on an old cluster", change: faster, options: podspec.DriftOptions{NoInPlaceResize: true}, want: podspec.DriftRecreate},
		{reason: "a file that is read at start", change: func(c *model.Cluster) { c.Engine.Files["settings"] = "b" }, want: podspec.DriftRecreate},
		{reason: "another domain", change: faster, options: podspec.DriftOptions{LabelDomain: "example.com"}, want: podspec.DriftUnknown},
	} {
		if got, err := podspec.Compare(live, driftMember(t, c.change), c.options); err != nil || got.Kind != c.want {
			t.Errorf("%s: got %s %v and %v, want %s", c.reason, got.Kind, got.Fields, err, c.want)
		}
	}
}

func TestStampLeavesItsInputAlone(t *testing.T) {
	pod := fromYAML[corev1.Pod](t, runningOperator)
	got, err := podspec.Stamp(pod, podspec.DriftOptions{LabelDomain: "example.com"})
	if err != nil || got.Annotations["example.com/digest"] == "" {
		t.Errorf("got %v and %v", got, err)
	}
	wantYAML(t, *pod, runningOperator)
}

func TestDriftFaults(t *testing.T) {
	var options podspec.DriftOptions
	_, err := podspec.Stamp(nil, options)
	wantFault(t, err, "pod")
	_, err = podspec.Stamp(fromYAML[corev1.Pod](t, `metadata: {labels: {"a,b": c}}`), options)
	wantFault(t, err, "metadata.labels")
	_, err = podspec.Compare(nil, &corev1.Pod{}, options)
	wantFault(t, err, "live")
	_, err = podspec.Compare(&corev1.Pod{}, nil, options)
	wantFault(t, err, "desired")
}

func TestComparingAnUnchangedPodAllocatesNothing(t *testing.T) {
	live, desired := driftMember(t, func(*model.Cluster) {}), driftMember(t, func(*model.Cluster) {})
	if n := testing.AllocsPerRun(10, func() { _, _ = podspec.Compare(live, desired, podspec.DriftOptions{}) }); n != 0 {
		t.Errorf("got %v allocations", n)
	}
}
