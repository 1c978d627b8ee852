package api_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/podspec"
)

// strangersPod passes the restricted profile with no security context of the Pod's own.
const strangersPod = `
metadata: {name: app}
spec:
  restartPolicy: Never
  containers:
  - name: app
    image: registry.example/app:1
    env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
    securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
`

// defaultedSidecars leave out every field of a container that the API server defaults.
const defaultedSidecars = `
container: app
sidecars:
- inheritEnv: true
  inheritMounts: true
  container:
    name: metrics
    image: registry.example:5000/exporter
    ports: [{containerPort: 9000}]
    env: [{name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory}}}]
    resources: {limits: {cpu: 100m, memory: 64Mi}}
    startupProbe: {httpGet: {port: 9000}}
    readinessProbe: {grpc: {port: 9000}}
    livenessProbe: {exec: {command: [ok]}}
    lifecycle: {preStop: {httpGet: {port: 9000}}}
- container: {name: archiver, image: registry.example/archiver:1}
  shared: [{name: socket, mountPath: /run/archiver}]
`

func (b driftBench) stranger() (*corev1.Pod, podspec.Hook) {
	pod, hook := &corev1.Pod{}, podspec.Hook{}
	b.check(yaml.UnmarshalStrict([]byte(strangersPod), pod))
	b.check(yaml.UnmarshalStrict([]byte(defaultedSidecars), &hook.Injection))
	pod.Namespace = b.namespace
	return pod, hook
}

func (b driftBench) wantEmptyPatch(hook podspec.Hook, spec corev1.PodSpec) {
	b.Helper()
	if len(spec.InitContainers) != 2 || spec.InitContainers[0].StartupProbe.PeriodSeconds == 0 {
		b.Fatalf("want two sidecars with defaults, got %v", spec.InitContainers)
	}
	object, err := json.Marshal(corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, Spec: spec})
	b.check(err)
	if patch, err := hook.Patch(object); err != nil || string(patch) != "[]" {
		b.Errorf("got %s, %v", patch, err)
	}
}

func TestASidecarIsAdmittedInRestrictedAndItsDefaultsNeedNoPatch(t *testing.T) {
	b := newDriftBench(t)
	pod, hook := b.stranger()
	spec, err := podspec.Inject(&pod.Spec, hook.Injection)
	b.check(err)
	pod.Spec = *spec
	b.check(kube.Create(t.Context(), pod))
	b.wantEmptyPatch(hook, pod.Spec)
}

func TestTheHookServesAsAnAdmissionWebhook(t *testing.T) {
	b := newDriftBench(t)
	pod, hook := b.stranger()
	servePodWebhook(t, pod, hook.Patch)
	job := &batchv1.Job{ObjectMeta: pod.ObjectMeta, Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: *pod.Spec.DeepCopy()}}}
	b.check(kube.Create(t.Context(), pod))
	b.wantEmptyPatch(hook, pod.Spec)
	b.check(kube.Create(t.Context(), job))
	if got := job.Spec.Template.Spec.InitContainers; len(got) > 0 {
		t.Errorf("a Job with no task got the members' sidecars: %v", got)
	}
}

func TestAForkIsAdmittedElsewhereWithAFreshToken(t *testing.T) {
	b := newDriftBench(t)
	parent := b.create()
	helper, err := podspec.Fork(parent, podspec.Helper{Container: "db", Name: "helper", Namespace: namespace(t), ServiceAccountName: "default"})
	b.check(err)
	b.check(kube.Create(t.Context(), helper))
	tokens := func(pod *corev1.Pod) []corev1.Volume {
		return slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return !strings.HasPrefix(v.Name, "kube-api-access-") })
	}
	if old, fresh := tokens(parent), tokens(helper); len(old) != 1 || len(fresh) != 1 || old[0].Name == fresh[0].Name {
		t.Errorf("the parent has %v, and the helper %v", old, fresh)
	}
}
