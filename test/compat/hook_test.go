package compat_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/diff"
	"k8s.io/apimachinery/pkg/util/intstr"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/randfill"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

// hookInputs makes Pods, Jobs and sidecars from few names, so that they often collide.
type hookInputs struct {
	*rand.Rand
	filler *randfill.Filler
}

func newHookInputs(seed uint64) hookInputs {
	return hookInputs{rand.New(rand.NewPCG(seed, 0)), randfill.NewWithSeed(int64(seed)).NilChance(0.6).NumElements(1, 2).Funcs(
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewMilliQuantity(c.Int63n(9000), resource.DecimalSI)
		},
		func(v *intstr.IntOrString, c randfill.Continue) { *v = intstr.FromInt32(c.Int31n(9000)) },
		func(*metav1.ObjectMeta, randfill.Continue) {},
	)}
}

func (g hookInputs) flip() bool { return g.IntN(2) == 0 }

func (g hookInputs) env() (env []corev1.EnvVar) {
	for _, n := range g.Perm(5)[:g.IntN(4)] {
		env = append(env, corev1.EnvVar{Name: fmt.Sprint("V", n), Value: []string{"", "x", "$(V0)", "$(V3)/~"}[g.IntN(4)]})
	}
	return env
}

func (g hookInputs) mounts() (mounts []corev1.VolumeMount) {
	for _, n := range g.Perm(3)[:g.IntN(3)] {
		mounts = append(mounts, corev1.VolumeMount{Name: fmt.Sprint("v", n), MountPath: fmt.Sprint("/v", n), ReadOnly: g.flip()})
	}
	return mounts
}

func (g hookInputs) container(name string) corev1.Container {
	c := corev1.Container{}
	if g.flip() {
		g.filler.Fill(&c)
	}
	c.Name, c.Env, c.VolumeMounts = name, g.env(), g.mounts()
	return c
}

func (g hookInputs) spec() (spec corev1.PodSpec) {
	g.filler.Fill(&spec)
	spec.Containers = append(spec.Containers, g.container("app"))
	g.Shuffle(len(spec.Containers), func(i, j int) { spec.Containers[i], spec.Containers[j] = spec.Containers[j], spec.Containers[i] })
	for n := range 3 {
		if g.flip() {
			outdated := g.container(fmt.Sprint("side", n))
			outdated.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
			spec.InitContainers = append(spec.InitContainers, outdated)
		}
		if g.IntN(6) > 0 {
			spec.Volumes = append(spec.Volumes, corev1.Volume{Name: fmt.Sprint("v", n)})
		}
	}
	return spec
}

func (g hookInputs) injection() podspec.Injection {
	in := podspec.Injection{Container: "app", PullPolicy: []corev1.PullPolicy{"", corev1.PullNever}[g.IntN(2)]}
	for _, n := range g.Perm(3)[:1+g.IntN(3)] {
		s := model.Sidecar{
			Container:  corev1.Container{Name: fmt.Sprint("side", n), Image: "registry.example/side:1", Env: g.env(), VolumeMounts: g.mounts()},
			DefaultEnv: g.env(), InheritEnv: g.flip(), InheritMounts: g.flip(), Members: new(g.IntN(4) > 0),
			Tasks: []model.SidecarTask{{Name: model.TaskRestore, Args: []string{"fetch"}, Env: g.env()}},
		}
		if g.flip() {
			s.Container.Resources.Limits = corev1.ResourceList{"example.com/device": resource.MustParse("1")}
		}
		for _, m := range g.mounts() {
			s.Shared = append(s.Shared, model.SharedVolume{Name: m.Name, MountPath: m.MountPath})
		}
		in.Sidecars = append(in.Sidecars, s)
	}
	return in
}

// object returns JSON as another client might write it: with unknown fields, and often without empty ones.
func (g hookInputs) object(t *testing.T, task model.TaskName) []byte {
	meta := metav1.ObjectMeta{Labels: map[string]string{"podwright.dev/task": string(task)}}
	var object any = corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: meta, Spec: g.spec()}
	if g.flip() {
		template := corev1.PodTemplateSpec{ObjectMeta: meta, Spec: g.spec()}
		object = batchv1.Job{TypeMeta: metav1.TypeMeta{APIVersion: "batch/v1", Kind: "Job"}, Spec: batchv1.JobSpec{Template: template}}
	}
	encoded, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	text := string(encoded)
	for _, known := range []string{`"spec":{"`, `{"name":"app",`, `{"name":"side0",`, `{"name":"side1",`} {
		text = strings.ReplaceAll(text, known, strings.Replace(known, "{", `{"fromTheFuture":[1],`, 1))
	}
	if g.flip() {
		text = strings.ReplaceAll(text, `,"resources":{}`, "")
	}
	return []byte(text)
}

// hookSpec returns the Pod spec of a Pod or a Job, and the task that its labels name.
func hookSpec(t *testing.T, object []byte) (*corev1.PodSpec, model.TaskName) {
	t.Helper()
	var kind metav1.TypeMeta
	var job batchv1.Job
	var into any = &job.Spec.Template
	if err := strictjson.UnmarshalCaseSensitivePreserveInts(object, &kind); err == nil && kind.Kind == "Job" {
		into = &job
	}
	if err := strictjson.UnmarshalCaseSensitivePreserveInts(object, into); err != nil {
		t.Fatal(err)
	}
	return &job.Spec.Template.Spec, model.TaskName(job.Spec.Template.Labels["podwright.dev/task"])
}

// checkHook returns the patch, or nil if both the hook and direct injection refuse the object.
func checkHook(t *testing.T, in podspec.Injection, object []byte) jsonpatch.Patch {
	t.Helper()
	hook := podspec.Hook{Injection: in}
	spec, task := hookSpec(t, object)
	in.Task = task
	want, wantErr := podspec.Inject(spec, in)
	if task == "" && bytes.Contains(object, []byte(`"kind":"Job"`)) {
		// Such a Job is no member, and is left alone.
		want, wantErr = spec, nil
	}
	text, err := hook.Patch(object)
	if fmt.Sprint(err) != fmt.Sprint(wantErr) {
		t.Fatalf("the hook returned %v, and direct injection %v", err, wantErr)
	}
	if err != nil {
		return nil
	}
	patch, err := jsonpatch.DecodePatch(text)
	if err != nil {
		t.Fatal(err)
	}
	patched, err := patch.Apply(object)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	if got, _ := hookSpec(t, patched); !equality.Semantic.DeepEqual(want, got) {
		t.Fatalf("the patch differs from direct injection:\n%s", diff.Diff(want, got))
	}
	if before, after := strings.Count(string(object), "fromTheFuture"), strings.Count(string(patched), "fromTheFuture"); before != after {
		t.Fatalf("%d unknown fields became %d", before, after)
	}
	if again, err := hook.Patch(patched); err != nil || string(again) != "[]" {
		t.Fatalf("the patched object gets %s, %v", again, err)
	}
	return patch
}

func TestTheHooksPatchEqualsDirectInjection(t *testing.T) {
	const seeds = 600
	seen := map[string]int{}
	for seed := range uint64(seeds) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := newHookInputs(seed)
			task := []model.TaskName{"", "", model.TaskRestore, model.TaskRestore, model.TaskClone}[g.IntN(5)]
			patch := checkHook(t, g.injection(), g.object(t, task))
			if patch == nil {
				seen["refused"]++
			} else if len(patch) == 0 {
				seen["empty"]++
			}
			for _, operation := range patch {
				seen[operation.Kind()]++
			}
		})
	}
	t.Log(seen)
	if seen["add"] == 0 || seen["remove"] == 0 || seen["move"] == 0 || seen["empty"] == 0 || seen["refused"] > seeds/4 {
		t.Errorf("the inputs cover too little: %v", seen)
	}
}
