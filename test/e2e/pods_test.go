//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/podspec"
	"github.com/podwright/podwright/restore"
	"github.com/podwright/podwright/test/internal/harness"
)

// idleScript runs until it is told to stop.
const idleScript = `trap exit TERM; sleep infinity & wait`

// strangersPod returns a restricted Pod that Podwright did not make, whose container app runs a script.
func strangersPod(e *harness.Env, name, script string) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: e.Meta(name)}
	e.Must(yaml.UnmarshalStrict([]byte(`
restartPolicy: Never
securityContext: {fsGroup: 999}
containers:
- name: app
  env: [{name: HOST, value: example}]
  resources: {requests: {cpu: 10m, memory: 32Mi}, limits: {memory: 64Mi}}
  securityContext: {runAsUser: 999, runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
`), &pod.Spec))
	pod.Spec.Containers[0].Image = harness.NewImage(e.T)
	pod.Spec.Containers[0].Command = []string{"sh", "-c", script, "sh"}
	return pod
}

func awaitJobComplete(e *harness.Env, job *batchv1.Job) {
	e.Await("the Job to complete", func() error {
		if err := e.Get(job.Name, job); err != nil {
			return err
		}
		if !slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool { return c.Type == batchv1.JobComplete }) {
			return fmt.Errorf("its status is %v", &job.Status)
		}
		return nil
	})
}

func TestPodsForkRunsWithItsOwnAccountAndLocation(t *testing.T) {
	e := harness.New(t)
	parent := strangersPod(e, "operator", idleScript)
	e.Must(e.Client.Create(t.Context(), parent))
	e.Must(e.Client.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: e.Meta("backups")}))
	e.Secret("store", map[string]string{"access-key": "id", "secret-key": "key", "ca.crt": "authority"})
	e.AwaitPod(parent.Name)
	e.Must(e.Get(parent.Name, parent))

	helper, err := podspec.Fork(parent, podspec.Helper{
		Container: "app", Name: "helper", ServiceAccountName: "backups",
		Args:     []string{"--to=$(PODWRIGHT_REPOSITORY_BUCKET)$(PODWRIGHT_REPOSITORY_PATH)"},
		Location: &model.Location{S3: &model.S3{Bucket: "backups", Path: "$(HOST)", Access: model.Access{SecretName: "store", CASecretName: "store"}}},
	})
	e.Must(err)
	e.Must(e.Client.Create(t.Context(), helper))
	e.AwaitPod(helper.Name)
	for script, want := range map[string]string{
		`tr '\0' '\n' </proc/1/cmdline | tail -n 1`:                                                                                "--to=backups/$(HOST)",
		`echo "$HOST $PODWRIGHT_REPOSITORY_SECRET_KEY $(cat "$PODWRIGHT_REPOSITORY_CA_FILE")"`:                                     "example key authority",
		`cut -d. -f2 /var/run/secrets/kubernetes.io/serviceaccount/token | tr _- /+ | base64 -d 2>/dev/null | grep -o ':backups"'`: `:backups"`,
	} {
		if got := e.Run(helper.Name, "sh", "-c", script); got != want {
			t.Errorf("%s: got %q, want %q", script, got, want)
		}
	}
}

func TestPodsJobWithALongRunningSidecarCompletes(t *testing.T) {
	e := harness.New(t)
	pod := strangersPod(e, "job", `grep -x example/metrics /run/shared/url`)
	spec, err := podspec.Inject(&pod.Spec, podspec.Injection{Container: "app", Sidecars: []model.Sidecar{{
		Container: corev1.Container{
			Name: "sidecar", Image: harness.NewImage(t), Command: []string{"sh", "-c", `echo "$URL" >/run/shared/url; ` + idleScript},
			StartupProbe: &corev1.Probe{
				ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: []string{"test", "-s", "/run/shared/url"}}},
				PeriodSeconds: 2, TimeoutSeconds: 30, FailureThreshold: 100,
			},
		},
		DefaultEnv: []corev1.EnvVar{{Name: "URL", Value: "$(HOST)/metrics"}},
		InheritEnv: true,
		Shared:     []model.SharedVolume{{Name: "shared", MountPath: "/run/shared"}},
	}}})
	e.Must(err)
	job := &batchv1.Job{ObjectMeta: pod.ObjectMeta, Spec: batchv1.JobSpec{BackoffLimit: new(int32(0)), Template: corev1.PodTemplateSpec{Spec: *spec}}}
	e.Must(e.Client.Create(t.Context(), job))
	awaitJobComplete(e, job)
}

func TestPodsResizeRestartsNothing(t *testing.T) {
	e := harness.New(t)
	desired := strangersPod(e, "app", idleScript)
	live, err := podspec.Stamp(desired, podspec.DriftOptions{})
	e.Must(err)
	e.Must(e.Client.Create(t.Context(), live))
	e.AwaitPod(live.Name)
	e.Must(e.Get(live.Name, live))
	container := live.Status.ContainerStatuses[0].ContainerID

	desired.Spec.Containers[0].Resources.Limits[corev1.ResourceMemory] = resource.MustParse("96Mi")
	drift, err := podspec.Compare(live, desired, podspec.DriftOptions{})
	if err != nil || drift.Kind != podspec.DriftResize {
		t.Fatalf("got %s, %v", drift.Kind, err)
	}
	e.Must(e.Client.Patch(t.Context(), live, client.RawPatch(types.MergePatchType, drift.MetadataPatch)))
	e.Must(e.Client.SubResource("resize").Patch(t.Context(), live, client.RawPatch(types.StrategicMergePatchType, drift.ResizePatch)))
	e.Must(e.Client.Patch(t.Context(), live, client.RawPatch(types.MergePatchType, drift.ResizedPatch)))
	e.Await("the new limit", func() error {
		if err := e.Get(live.Name, live); err != nil {
			return err
		}
		if actual := live.Status.ContainerStatuses[0].Resources; actual == nil || actual.Limits.Memory().String() != "96Mi" {
			return fmt.Errorf("the container has %v", actual)
		}
		return nil
	})
	if drift, err := podspec.Compare(live, desired, podspec.DriftOptions{}); err != nil || drift.Kind != podspec.DriftNone {
		t.Errorf("afterwards, got %s, %v", drift.Kind, err)
	}
	if live.Status.ContainerStatuses[0].ContainerID != container {
		t.Error("the container was restarted")
	}
}

const clusterWithSidecars = `
name: shop
engine:
  name: store
  template: {spec: {containers: [{name: db}]}}
  ports: [{name: client, port: 5000}]
  mounts: [{volume: data, path: /data}]
  primary: {by: Label, external: true}
  tasks:
    restore: {container: {command: [sh, -c, 'until cp /run/shared/fetch /data/; do sleep 1; done']}}
spec:
  members: 1
  image: &image %[1]s
  volumes: [{name: data, size: 100Mi}]
  jobs: {annotations: {mesh.example/inject: "false"}}
  sidecars:
  - container: {name: metrics, image: *image}
  - container: {name: archiver, image: *image, command: [sh, -c, 'touch /run/shared/"$1"; %[2]s', sh], args: [push]}
    shared: [{name: shared, mountPath: /run/shared}]
    members: true
    tasks: [{name: restore, args: [fetch]}]
`

func TestPodsRestoreJobCompletesBesideItsSidecar(t *testing.T) {
	e := harness.New(t)
	cluster := &model.Cluster{Namespace: e.Namespace}
	e.Must(yaml.UnmarshalStrict(fmt.Appendf(nil, clusterWithSidecars, harness.NewImage(t), idleScript), cluster))
	objects, err := podwright.Render(cluster, podwright.Options{})
	e.Must(err)
	e.Apply(slices.DeleteFunc(objects, func(o plan.Object) bool { return o.GetObjectKind().GroupVersionKind().Kind == "Pod" })...)

	e.Secret("store", map[string]string{"access-key": "id", "secret-key": "key"})
	cluster.Spec.Bootstrap = &model.Bootstrap{Source: model.Source{
		Repository: &model.Location{S3: &model.S3{Bucket: "backups", Access: model.Access{SecretName: "store"}}},
	}}
	job, err := restore.Job(cluster, 0)
	e.Must(err)
	e.Must(e.Client.Create(t.Context(), job))
	awaitJobComplete(e, job)

	pods, err := e.Pods(job.Spec.Selector.MatchLabels)
	if err != nil || len(pods) != 1 {
		t.Fatalf("got %d Pods, %v", len(pods), err)
	}
	if pod := pods[0]; len(pod.Spec.InitContainers) != 1 || pod.Annotations["mesh.example/inject"] != "false" {
		t.Errorf("got the sidecars %v and the annotations %v", pod.Spec.InitContainers, pod.Annotations)
	}
}
