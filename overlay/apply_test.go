package overlay_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/overlay"
	"github.com/podwright/podwright/plan"
)

var specPath = field.NewPath("spec", "overlays")

func parse[T any](t testing.TB, text string) T {
	t.Helper()
	var value T
	if err := yaml.UnmarshalStrict([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func compile(t testing.TB, layers string, funcs ...overlay.Func) *overlay.Set {
	t.Helper()
	set, err := overlay.Compile(parse[[]model.Overlay](t, layers), specPath, funcs...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func wantFault(t *testing.T, err error, path, text string) {
	t.Helper()
	var fault *field.Error
	if !errors.As(err, &fault) || fault.Field != path || !strings.Contains(fault.Error(), text) {
		t.Errorf("got %v, want a fault at %s with %q", err, path, text)
	}
}

func pod() *corev1.Pod {
	return &corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: "shop-0", Namespace: "store", Labels: map[string]string{"tier": "db"}},
		Spec: corev1.PodSpec{Containers: []corev1.Container{
			{Name: "database", Env: []corev1.EnvVar{{Name: "ZONE", Value: "west"}, {Name: "ADDR", Value: "$(ZONE)"}}},
		}},
	}
}

func TestEnvOrderSurvivesAndTheInputIsKept(t *testing.T) {
	set := compile(t, `[{operations: [
		{op: replace, path: /spec/containers/name=database/env/name=ZONE/value, value: east},
		{op: add, path: /spec/containers/name=database/env/-, value: {name: A, value: $(ADDR)}}]}]`)
	input, want := pod(), pod()
	want.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "ZONE", Value: "east"}, {Name: "ADDR", Value: "$(ZONE)"}, {Name: "A", Value: "$(ADDR)"}}
	got, err := overlay.Apply(set, input)
	if diff := cmp.Diff(want, got) + cmp.Diff(pod(), input); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestFaultNamesTheOperationThatCausedIt(t *testing.T) {
	const fine = `{op: add, path: /spec/hostname, value: h}`
	for operation, want := range map[string]string{
		`{op: add, path: /spec/priorityClasName, value: a}`:                       `unknown field "spec.priorityClasName"`,
		`{op: add, path: /spec/HostNetwork, value: true}`:                         `unknown field "spec.HostNetwork"`,
		`{op: add, path: /spec/containers/0/env/-, value: {name: A, vale: b}}`:    `unknown field "spec.containers[0].env[2].vale"`,
		`{op: add, path: /spec/dnsConfg/searches/-, value: a, createParents: on}`: `unknown field "spec.dnsConfg"`,
		`{op: add, path: /metadata/labels/a, value: 1}`:                           "cannot unmarshal number",
		`{op: add, path: /spec/overhead, value: {cpu: lots}}`:                     "use a Kubernetes quantity",
		`{op: replace, path: /metadata/name, value: other}`:                       "cannot change",
		`{op: remove, path: /metadata/namespace}`:                                 "cannot change",
		`{op: replace, path: /kind, value: Job}`:                                  "cannot change",
		`{op: replace, path: /apiVersion, value: v2}`:                             "cannot change",
		`{op: remove, path: /spec/containers/name=db}`:                            `on Pod "shop-0": /spec/containers/name=db does not exist`,
	} {
		t.Run(operation, func(t *testing.T) {
			got, err := overlay.Apply(compile(t, `[{operations: [`+fine+`]}, {operations: [`+fine+`,`+operation+`,`+fine+`]}]`), pod())
			wantFault(t, err, "spec.overlays[1].operations[1]", want)
			if got != nil {
				t.Errorf("an error came with %v", got)
			}
		})
	}
}

func TestUnstructuredKeepsWhatGoTypesDoNotKnow(t *testing.T) {
	input := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "example.com/v1", "kind": "Thing", "metadata": map[string]any{"name": "a"},
		"spec": map[string]any{"big": 1<<53 + 1, "list": []string{"x"}},
	}}
	set := compile(t, `[{operations: [{op: add, path: /spec/new, value: {k: v}}]}]`)
	for range 2 {
		got, err := overlay.Apply(set, input)
		if err != nil {
			t.Fatal(err)
		}
		spec := got.Object["spec"].(map[string]any)
		if text, _ := json.Marshal(spec); string(text) != `{"big":9007199254740993,"list":["x"],"new":{"k":"v"}}` {
			t.Errorf("got %s", text)
		}
		spec["new"].(map[string]any)["k"] = "must reach neither the set nor the input"
	}
	_, err := overlay.Apply(compile(t, `[{operations: [{op: add, path: /metadata/labels, value: {a: 1}}]}]`), input)
	wantFault(t, err, "spec.overlays[0].operations[0]", "cannot unmarshal number")
}

func TestNoLayersStillGiveACopy(t *testing.T) {
	input := pod()
	got, err := overlay.Apply[plan.Object](nil, input)
	if err != nil || !cmp.Equal(got, plan.Object(input)) {
		t.Fatal(got, err)
	}
	if got.GetLabels()["tier"] = "other"; input.Labels["tier"] != "db" {
		t.Error("the result shares memory with the input")
	}
}

func TestNilObjectIsAnError(t *testing.T) {
	set := compile(t, `[{operations: [{op: remove, path: /a}]}]`)
	for _, obj := range []plan.Object{nil, (*corev1.Pod)(nil)} {
		if _, err := overlay.Apply(set, obj); err == nil || set.Matches(obj) || len(set.Unmatched(obj)) != 1 {
			t.Errorf("%T was accepted", obj)
		}
	}
}

func TestKindTargetNeedsAnObjectThatStatesItsKind(t *testing.T) {
	set := compile(t, `[{target: {kind: Pod}, operations: [{op: add, path: /spec/hostname, value: h}]}]`)
	_, err := overlay.Apply(set, &corev1.Pod{})
	wantFault(t, err, "spec.overlays[0].target", "set the object's apiVersion and kind")
}

func TestFunctionsRunLastOnACopy(t *testing.T) {
	shared, input := map[string]string{"a": "b"}, pod()
	set := compile(t, `[{operations: [{op: add, path: /spec/hostname, value: h}]}]`, overlay.Func{
		Target: model.OverlayTarget{Kind: "Pod"},
		Change: func(obj plan.Object) error {
			obj.SetAnnotations(shared)
			obj.(*corev1.Pod).Spec.Hostname += "2"
			return nil
		},
	})
	got, err := overlay.Apply(set, input)
	shared["a"] = "changed"
	if err != nil || got.Spec.Hostname != "h2" || got.Annotations["a"] != "b" || !cmp.Equal(input, pod()) {
		t.Error(got, err)
	}
}

func TestFunctionsCanFailButNotRename(t *testing.T) {
	cause := errors.New("no")
	_, err := overlay.Apply(compile(t, `[]`, overlay.Func{Change: func(plan.Object) error { return cause }}), pod())
	if !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
	rename := overlay.Func{Change: func(obj plan.Object) error { obj.SetName("other"); return nil }}
	_, err = overlay.Apply(compile(t, `[]`, rename), pod())
	wantFault(t, err, "funcs[0]", "cannot change")
}

func FuzzApply(f *testing.F) {
	f.Add("add", "/spec/containers/name=database/env/name=A", `{"name":"A"}`, false)
	f.Add("add", "/spec/volumes/name=tmp/emptyDir/medium", `"Memory"`, true)
	f.Add("add", "/metadata/annotations/a~1b~0", `"c"`, true)
	f.Add("add", "/spec/tolerations/0", `{}`, true)
	f.Add("replace", "/spec/containers/0/env/1/value", `"x"`, false)
	f.Add("replace", "/metadata", `{"name":[1e400]}`, false)
	f.Add("remove", "/spec/containers/-", ``, false)
	f.Add("remove", "/kind", `null`, false)
	text, err := json.Marshal(pod())
	if err != nil {
		f.Fatal(err)
	}
	untyped := parse[*unstructured.Unstructured](f, string(text))
	f.Fuzz(func(t *testing.T, op, path, value string, createParents bool) {
		operation := model.OverlayOperation{Op: model.OverlayOp(op), Path: path, Value: []byte(value), CreateParents: createParents}
		set, err := overlay.Compile([]model.Overlay{{Operations: []model.OverlayOperation{operation}}}, specPath)
		if err != nil {
			wantLayerFault(t, err)
			return
		}
		for _, input := range []plan.Object{pod(), untyped} {
			before := input.DeepCopyObject()
			got, err := overlay.Apply(set, input)
			again, errAgain := overlay.Apply(set, input)
			if !cmp.Equal(before, any(input)) || !cmp.Equal(got, again) || (err == nil) != (errAgain == nil) {
				t.Fatalf("the input changed, or two calls differ: %v, %v", err, errAgain)
			}
			if err != nil {
				wantLayerFault(t, err)
			} else if got.GetName() != "shop-0" || got.GetNamespace() != "store" || got.GetObjectKind().GroupVersionKind().Kind != "Pod" {
				t.Fatalf("the identity changed: %v", got)
			}
		}
	})
}

func wantLayerFault(t *testing.T, err error) {
	t.Helper()
	var fault *field.Error
	if !errors.As(err, &fault) || !strings.HasPrefix(fault.Field, "spec.overlays[0].operations[0]") {
		t.Fatalf("no field path in %v", err)
	}
}
