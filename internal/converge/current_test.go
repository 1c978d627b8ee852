package converge

import (
	"encoding/json"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/plan"
)

const key = "example.com/digest"

// parse reads an object of a kind from the YAML of its fields.
func parse(t testing.TB, kind, fields string, typed bool) plan.Object {
	t.Helper()
	var obj plan.Object
	apiVersion := "v1"
	switch kind {
	case "Service":
		obj = &corev1.Service{}
	case "ConfigMap":
		obj = &corev1.ConfigMap{}
	case "Secret":
		obj = &corev1.Secret{}
	case "Role":
		obj, apiVersion = &rbacv1.Role{}, "rbac.authorization.k8s.io/v1"
	case "Deployment":
		obj, apiVersion = &appsv1.Deployment{}, "apps/v1"
	default:
		apiVersion = "example.com/v1"
	}
	if !typed || obj == nil {
		obj = &unstructured.Unstructured{}
	}
	if err := yaml.Unmarshal([]byte("{apiVersion: "+apiVersion+", kind: "+kind+", "+fields+"}"), obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

// stamped stamps desired, and gives live the same stamp.
func stamped(t testing.TB, live, desired plan.Object) (_, _ plan.Object) {
	t.Helper()
	if err := AnnotateHash(desired, key); err != nil {
		t.Fatal(err)
	}
	live.SetAnnotations(desired.GetAnnotations())
	return live, desired
}

func containers(list string) string {
	return "spec: {selector: {matchLabels: {a: b}}, template: {spec: {containers: [" + list + "]}}}"
}

func TestCurrent(t *testing.T) {
	const app = "spec.template.spec.containers[app]"
	for _, tc := range []struct{ reason, kind, desired, live, want string }{
		{"allocated ports and addresses are the server's", "Service",
			"spec: {type: NodePort, ports: [{name: db, port: 1, nodePort: 0}]}",
			"spec: {type: NodePort, clusterIP: 10.0.0.1, ports: [{name: db, port: 1, targetPort: 1, protocol: TCP, nodePort: 31555}]}", ""},
		{"named lists match by name", "Service", "spec: {ports: [{name: a, port: 1}, {name: b, port: 2}]}",
			"spec: {ports: [{name: c, port: 3}, {name: b, port: 2}, {name: a, port: 1}]}", ""},
		{"a changed port", "Service", "spec: {ports: [{name: a, port: 1}]}", "spec: {ports: [{name: a, port: 2}]}", "spec.ports[a].port"},
		{"a missing port", "Service", "spec: {ports: [{name: a, port: 1}]}", "spec: {ports: [{name: b, port: 1}]}", "spec.ports[a]"},
		{"an extra selector key empties a Service", "Service", "spec: {selector: {a: b}}", "spec: {selector: {a: b, c: d}}", "spec.selector"},
		{"a selector takes a Service from its agent", "Service", "spec: {}", "spec: {selector: {c: d}}", "spec.selector"},
		{"a custom kind's selector may merge", "Widget", "spec: {selector: {a: b}}", "spec: {selector: {a: b, c: d}}", ""},
		{"other people's labels stay", "ConfigMap", "metadata: {labels: {a: b}}", "metadata: {labels: {a: b, c: d}}", ""},
		{"a label of ours with no value", "ConfigMap", `metadata: {labels: {a: ""}}`, "metadata: {labels: {c: d}}", "metadata.labels[a]"},
		{"data is text, not a quantity", "ConfigMap", `data: {z: "1", a: "1"}`, "data: {z: 1000m, a: 1000m}", "data[a]"},
		{"an added rule widens a Role", "Role", "rules: [{verbs: [get]}]", "rules: [{verbs: [get]}, {verbs: [delete]}]", "rules"},
		{"so does an added verb", "Role", "rules: [{verbs: [get]}]", "rules: [{verbs: [get, delete]}]", "rules[0].verbs"},
		{"quantities count by value", "Deployment", containers("{name: app, resources: {limits: {cpu: 3, memory: 2.5Gi}}}"),
			containers("{name: app, resources: {limits: {cpu: 3000m, memory: 2560Mi}}}"), ""},
		{"another quantity", "Deployment", containers("{name: app, resources: {limits: {cpu: 3}}}"),
			containers("{name: app, resources: {limits: {cpu: 2}}}"), app + ".resources.limits[cpu]"},
		{"zeros and empty lists are dropped or defaulted", "Deployment", containers(`{name: app, tty: false, env: [], imagePullPolicy: "", resources: {}}`),
			containers("{name: injected}, {name: app, imagePullPolicy: Always}"), ""},
		{"one volume on two paths", "Deployment", containers("{name: app, volumeMounts: [{name: v, mountPath: /a}, {name: v, mountPath: /b}]}"),
			containers("{name: app, volumeMounts: [{name: v, mountPath: /b}, {name: v, mountPath: /a}]}"), ""},
		{"arguments keep their order", "Deployment", containers("{name: app, args: [a, b]}"), containers("{name: app, args: [b, a]}"), app + ".args[0]"},
		{"zero replicas is a value", "Deployment", "spec: {replicas: 0}", "spec: {replicas: 1}", "spec.replicas"},
		{"status is not ours", "Deployment", "status: {replicas: 1}", "status: {replicas: 2}", ""},
	} {
		for _, typed := range [][2]bool{{true, true}, {false, false}, {true, false}, {false, true}} {
			live, desired := stamped(t, parse(t, tc.kind, tc.live, typed[0]), parse(t, tc.kind, tc.desired, typed[1]))
			if ok, path := Current(live, desired, key); path != tc.want || ok != (tc.want == "") {
				t.Errorf("%s (typed live, desired: %v): got %t, %q; want %q", tc.reason, typed, ok, path, tc.want)
			}
		}
	}
}

// widget is a caller's own type for a custom resource.
type widget struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		*Extras `json:",inline"`
		Values  json.RawMessage `json:"values,omitempty"`
		Level   level           `json:"level,omitempty"`
		Default spelt           `json:"default"`
		Ports   map[int]string  `json:"ports,omitempty"`
		Plain   string
	} `json:"spec"`
}

type Extras struct {
	Zone string `json:"zone"`
}

// spelt keeps its content from reflection, as the types of a CustomResourceDefinition's schema do.
type spelt struct{ raw string }

func (s *spelt) MarshalJSON() ([]byte, error) { return []byte(s.raw), nil }

type level int

func (l level) MarshalJSON() ([]byte, error) { return json.Marshal(strings.Repeat("*", int(l))) }

func (w *widget) DeepCopyObject() runtime.Object { return ptr.To(*w) }

func TestACallersOwnTypeIsReadAsItsJSON(t *testing.T) {
	live := &widget{}
	live.Spec.Extras, live.Spec.Values, live.Spec.Level = &Extras{Zone: "a"}, json.RawMessage(`{"a": 1}`), 2
	live.Spec.Default, live.Spec.Ports, live.Spec.Plain = spelt{`["a"]`}, map[int]string{80: "a"}, "a"
	for _, tc := range []struct{ same, other, path string }{
		{"values: {a: 1}", "values: {a: 2}", "spec.values.a"},
		{"level: '**'", "level: '*'", "spec.level"},
		{"default: [a]", "default: [b]", "spec.default[0]"},
		{"ports: {'80': a}", "ports: {'80': b}", "spec.ports.80"},
		{"zone: a", "zone: b", "spec.zone"},
		{"Plain: a", "Plain: b", "spec.Plain"},
	} {
		for spec, want := range map[string]string{tc.same: "", tc.other: tc.path} {
			_, desired := stamped(t, live, parse(t, "Widget", "spec: {"+spec+"}", false))
			if _, path := Current(live, desired, key); path != want {
				t.Errorf("%s: got %q, want %q", spec, path, want)
			}
		}
	}
}

func TestARemovedFieldShowsInTheStamp(t *testing.T) {
	live, desired := parse(t, "ConfigMap", "data: {a: b, c: d}", true), parse(t, "ConfigMap", "data: {a: b}", true)
	stamped(t, live, live)
	stamped(t, desired, desired)
	if ok, path := Current(live, desired, key); ok || !strings.Contains(path, key) {
		t.Errorf("got %t, %q", ok, path)
	}
}

func TestStampingTwiceChangesNothing(t *testing.T) {
	for _, typed := range []bool{true, false} {
		obj := parse(t, "ConfigMap", "metadata: {name: a}", typed)
		stamped(t, obj, obj)
		first := annotation(obj, key)
		if stamped(t, obj, obj); first == "" || annotation(obj, key) != first {
			t.Errorf("got %q, then %q", first, annotation(obj, key))
		}
	}
}

func TestValuesThatAreNotStampedAreCompared(t *testing.T) {
	for _, kind := range []string{"Secret", "ConfigMap"} {
		live, desired := parse(t, kind, "data: {a: YQ==}", true), parse(t, kind, "data: {a: Yg==}", true)
		stamped(t, live, live)
		stamped(t, desired, desired)
		appliedBy(live, `{"f:data":{"f:a":{}},"f:metadata":{"f:annotations":{"f:`+key+`":{}}}}`)
		if annotation(live, key) != annotation(desired, key) {
			t.Errorf("a %s's stamp depends on a value", kind)
		}
		if ok, path := Current(live, desired, key); ok || path != "data[a]" {
			t.Errorf("%s: got %t, %q", kind, ok, path)
		}
	}
}

func appliedBy(obj plan.Object, fields string) {
	entry := metav1.ManagedFieldsEntry{Manager: "podwright", Operation: metav1.ManagedFieldsOperationApply, FieldsV1: &metav1.FieldsV1{}}
	if err := entry.FieldsV1.UnmarshalJSON([]byte(fields)); err != nil {
		panic(err)
	}
	obj.SetManagedFields([]metav1.ManagedFieldsEntry{entry})
}

func TestWhatTheServerRewroteIsNoDrift(t *testing.T) {
	for owned, want := range map[string]bool{`"f:name":{},"f:image":{}`: true, `"f:name":{}`: false} {
		live, desired := stamped(t, parse(t, "Deployment", containers("{name: app, image: mirror/app}"), false),
			parse(t, "Deployment", containers("{name: app, image: app}"), false))
		appliedBy(live, `{"f:metadata":{"f:annotations":{"f:`+key+`":{}}},"f:spec":{"f:selector":{},`+
			`"f:template":{"f:spec":{"f:containers":{"k:{\"name\":\"app\"}":{".":{},`+owned+`}}}}}}`)
		if ok, _ := Current(live, desired, key); ok != want {
			t.Errorf("owning %s: got %t, want %t", owned, ok, want)
		}
	}
}

func BenchmarkCurrent(b *testing.B) {
	const service = "metadata: {labels: {a: b, c: d, e: f}}, spec: {type: ClusterIP, selector: {a: b, c: d}, ports: [{name: a, port: 1, targetPort: a}, {name: b, port: 2}]}"
	live, desired := stamped(b, parse(b, "Service", service, true), parse(b, "Service", service, true))
	b.Run("compare", func(b *testing.B) {
		for b.Loop() {
			if ok, path := Current(live, desired, key); !ok {
				b.Fatal(path)
			}
		}
	})
	b.Run("copy", func(b *testing.B) {
		for b.Loop() {
			live.DeepCopyObject()
		}
	})
}
