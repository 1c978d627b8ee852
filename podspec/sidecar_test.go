package podspec_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

func fromYAML[T any](t testing.TB, text string) *T {
	t.Helper()
	value := new(T)
	if err := yaml.UnmarshalStrict([]byte(text), value); err != nil {
		t.Fatal(err)
	}
	return value
}

func wantYAML[T any](t *testing.T, got T, want string) {
	t.Helper()
	if diff := cmp.Diff(*fromYAML[T](t, want), got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func wantFault(t *testing.T, err error, path string) {
	t.Helper()
	var fault *field.Error
	if !errors.As(err, &fault) || fault.Field != path {
		t.Errorf("got %v, want a fault at %s", err, path)
	}
}

const strangersSpec = `
initContainers: [{name: setup, image: s}]
containers:
- {name: app-proxy, image: p}
- name: app
  image: a
  env: [{name: HOST, value: h}, {name: MODE, value: main}, {name: LEVEL, value: main}]
  envFrom: [{secretRef: {name: passwords}}]
  volumeMounts: [{name: data, mountPath: /data}]
volumes: [{name: data, persistentVolumeClaim: {claimName: c}}, {name: other, emptyDir: {}}]
`

// inject also checks that the input is unchanged, and that a second injection changes nothing.
func inject(t *testing.T, spec, sidecars string, task model.TaskName) *corev1.PodSpec {
	t.Helper()
	in := podspec.Injection{Container: "app", Sidecars: *fromYAML[[]model.Sidecar](t, sidecars), Task: task, PullPolicy: corev1.PullNever}
	input := fromYAML[corev1.PodSpec](t, spec)
	once, err := podspec.Inject(input, in)
	if err != nil {
		t.Fatal(err)
	}
	wantYAML(t, *input, spec)
	wantYAML(t, in.Sidecars, sidecars)
	twice, err := podspec.Inject(once, in)
	if diff := cmp.Diff(once, twice); err != nil || diff != "" {
		t.Errorf("a second injection: %v\n%s", err, diff)
	}
	return once
}

func TestASidecarInheritsNothingUnlessAsked(t *testing.T) {
	got := inject(t, strangersSpec, `[{container: {name: side, image: i, readinessProbe: {exec: {command: [ok]}}, resources: {limits: {cpu: 1}}}}]`, "")
	wantYAML(t, got.InitContainers, `
- {name: setup, image: s}
- name: side
  image: i
  imagePullPolicy: Never
  restartPolicy: Always
  readinessProbe: {exec: {command: [ok]}}
  resources: {limits: {cpu: 1}}
  securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}`)
}

func TestASidecarsOwnSettingsWin(t *testing.T) {
	got := inject(t, strangersSpec, `
- inheritEnv: true
  defaultEnv: [{name: URL, value: $(HOST)/x}, {name: LEVEL, value: default}]
  container:
    {name: side, image: i, imagePullPolicy: Always, securityContext: {runAsUser: 7}, env: [{name: MODE, value: own}], envFrom: [{configMapRef: {name: own}}]}`, "")
	wantYAML(t, got.InitContainers[1], `
name: side
image: i
imagePullPolicy: Always
restartPolicy: Always
securityContext: {runAsUser: 7}
env: [{name: HOST, value: h}, {name: URL, value: $(HOST)/x}, {name: LEVEL, value: main}, {name: MODE, value: own}]
envFrom: [{secretRef: {name: passwords}}, {configMapRef: {name: own}}]`)
}

func TestASidecarsSecurityContextFitsItsPod(t *testing.T) {
	const linux = "allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}"
	for _, c := range []struct{ reason, pod, main, want string }{
		{"the Pod's choices show through", "securityContext: {runAsNonRoot: true, seccompProfile: {type: Localhost}}", "{}", linux},
		{"a root Pod can still start", "securityContext: {runAsUser: 0, seccompProfile: {type: Localhost}}", "{}", linux},
		{"it runs as the main container does", "securityContext: {seccompProfile: {type: Localhost}}", "{runAsUser: 7, runAsGroup: 8}", linux + ", runAsUser: 7, runAsGroup: 8, runAsNonRoot: true"},
		{"Windows has no capabilities", "os: {name: windows}", "{}", "runAsNonRoot: true"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			got := inject(t, c.pod+"\ncontainers: [{name: app, securityContext: "+c.main+"}]", `[{container: {name: side, image: i}}]`, "")
			wantYAML(t, *got.InitContainers[0].SecurityContext, "{"+c.want+"}")
		})
	}
}

func TestMountsAreKeyedByPath(t *testing.T) {
	got := inject(t, strangersSpec, `
- inheritMounts: true
  container:
    name: side
    image: i
    volumeMounts: [{name: data, mountPath: /data/, readOnly: true}, {name: data, mountPath: /a, subPath: a}, {name: data, mountPath: /b, subPath: b}]
- {container: {name: later, image: i}, shared: [{name: socket, mountPath: /run/s}]}`, "")
	wantYAML(t, got.InitContainers[1].VolumeMounts, `
- {name: data, mountPath: /data/, readOnly: true}
- {name: data, mountPath: /a, subPath: a}
- {name: data, mountPath: /b, subPath: b}
- {name: socket, mountPath: /run/s}`)
}

func TestASharedVolumeAndEachMountAreEnsuredIndependently(t *testing.T) {
	const mount, volume = "[{name: socket, mountPath: /run/s}]", "[{name: socket, emptyDir: {}}]"
	for _, mounts := range []string{"[]", mount} {
		for _, volumes := range []string{"[]", volume} {
			got := inject(t, "containers: [{name: app, volumeMounts: "+mounts+"}]\nvolumes: "+volumes, `[{container: {name: side, image: i}, shared: `+mount+`}]`, "")
			wantYAML(t, got.Volumes, volume)
			wantYAML(t, got.Containers[0].VolumeMounts, mount)
			wantYAML(t, got.InitContainers[0].VolumeMounts, mount)
		}
	}
}

func TestAnOutdatedSidecarIsReplacedInPlace(t *testing.T) {
	const rest = "imagePullPolicy: Never, restartPolicy: Always, securityContext: {}"
	for _, old := range []string{"image: old", "image: new, resources: {limits: {memory: 1Gi}}", "image: new, env: [{name: GONE}]"} {
		spec := "containers: [{name: app}]\ninitContainers: [{name: side, " + old + ", " + rest + "}, {name: setup}]"
		got := inject(t, spec, `[{container: {name: side, image: new, securityContext: {}}}]`, "")
		wantYAML(t, got.InitContainers, "[{name: side, image: new, "+rest+"}, {name: setup}]")
	}
}

func TestAnAbsurdQuantityOnAnOutdatedSidecarIsReplaced(t *testing.T) {
	const limited = "name: side, image: i, restartPolicy: Always, resources: {limits: {memory: "
	spec := fromYAML[corev1.PodSpec](t, "containers: [{name: app}]\ninitContainers: [{"+limited+"'1e999999999'}}}]")
	got, err := podspec.Inject(spec, podspec.Injection{Container: "app", Sidecars: *fromYAML[[]model.Sidecar](t, "[{container: {"+limited+"1Gi}}}}]")})
	if err != nil {
		t.Fatal(err)
	}
	wantYAML(t, got.InitContainers[0].Resources, "limits: {memory: 1Gi}")
}

func TestASidecarRunsWhereItBelongs(t *testing.T) {
	const sidecars = `
- container: {name: metrics, image: i}
- container: {name: archiver, image: i, args: [push], env: [{name: STORE, value: own}]}
  members: true
  tasks: [{name: restore, args: [fetch], env: [{name: STORE, value: source}]}, {name: backup}]
- {container: {name: tunnel, image: i}, tasks: [{name: backup}]}`
	for task, want := range map[model.TaskName]string{
		"": "metrics archiver push own", model.TaskRestore: "archiver fetch source", model.TaskBackup: "archiver push own tunnel", model.TaskClone: "",
	} {
		var got []string
		for _, c := range inject(t, "containers: [{name: app}]", sidecars, task).InitContainers {
			got = append(append(got, c.Name), c.Args...)
			for _, v := range c.Env {
				got = append(got, v.Value)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("task %q: got %q, want %q", task, got, want)
		}
	}
}

func TestInjectionFaults(t *testing.T) {
	const side = "container: {name: side, image: i}"
	for _, c := range []struct{ reason, main, sidecars, path string }{
		{"a prefix is not a name", "ap", "{" + side + "}", "container"},
		{"no image", "app", "{container: {name: side}}", "sidecars[0].container.image"},
		{"a bad port", "app", "{container: {name: side, image: i, ports: [{containerPort: -1}]}}", "sidecars[0].container.ports[0].containerPort"},
		{"a container's name", "app", "{container: {name: app-proxy, image: i}}", "sidecars[0].container.name"},
		{"an ordinary init container's name", "app", "{container: {name: setup, image: i}}", "sidecars[0].container.name"},
		{"one name twice", "app", "{" + side + "}, {" + side + "}", "sidecars[1].container.name"},
		{"two volumes on one path", "app", "{inheritMounts: true, container: {name: side, image: i, volumeMounts: [{name: other, mountPath: /data}]}}", "sidecars[0].inheritMounts"},
		{"a shared path that is taken", "app", "{" + side + ", shared: [{name: s, mountPath: /data}]}", "sidecars[0].shared[0].mountPath"},
		{"a shared name that is a PVC's", "app", "{" + side + ", shared: [{name: data, mountPath: /s}]}", "sidecars[0].shared[0].name"},
		{"no such volume", "app", "{container: {name: side, image: i, volumeMounts: [{name: x, mountPath: /x}]}}", "sidecars[0].container.volumeMounts[0].name"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			in := podspec.Injection{Container: c.main, Sidecars: *fromYAML[[]model.Sidecar](t, "["+c.sidecars+"]")}
			got, err := podspec.Inject(fromYAML[corev1.PodSpec](t, strangersSpec), in)
			if wantFault(t, err, c.path); got != nil {
				t.Error("an error came with a result")
			}
		})
	}
	_, err := podspec.Inject(nil, podspec.Injection{Container: "app"})
	wantFault(t, err, "spec")
}

func TestInjectTakesATaskOfTheCallersOwn(t *testing.T) {
	sidecars := *fromYAML[[]model.Sidecar](t, `[{container: {name: side, image: i}, tasks: [{name: logical-dump, args: [push]}]}]`)
	spec, err := podspec.Inject(fromYAML[corev1.PodSpec](t, `containers: [{name: app}]`), podspec.Injection{Container: "app", Sidecars: sidecars, Task: "logical-dump"})
	if err != nil || len(spec.InitContainers) != 1 {
		t.Fatal(spec, err)
	}
	wantYAML(t, spec.InitContainers[0].Args, "[push]")
}
