package manifest_test

import (
	"bytes"
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/internal/manifest"
)

func listOf[T any](objects []T) ([]byte, error) {
	var out bytes.Buffer
	err := manifest.WriteJSON(&out, objects)
	return out.Bytes(), err
}

func wantText(t *testing.T, got []byte, err error, want string) {
	t.Helper()
	if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestYAMLStreamIsSortedAndHasNoNoise(t *testing.T) {
	got, err := manifest.YAML([]metav1.Object{
		&corev1.ConfigMap{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
			ObjectMeta: metav1.ObjectMeta{Name: "a"},
			Data:       map[string]string{"run.sh": "a && b\n\n\tc\n", "size": "10Gi", "status": ""},
		},
		&appsv1.StatefulSet{Spec: appsv1.StatefulSetSpec{VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{}}}},
	})
	wantText(t, got, err, `apiVersion: v1
data:
  run.sh: |
    a && b

    	c
  size: 10Gi
  status: ""
kind: ConfigMap
metadata:
  name: a
---
metadata: {}
spec:
  selector: null
  serviceName: ""
  template:
    metadata: {}
    spec:
      containers: null
  updateStrategy: {}
  volumeClaimTemplates:
  - metadata: {}
    spec:
      resources: {}
`)
}

func TestJSONIsAList(t *testing.T) {
	got, err := listOf([]unstructured.Unstructured{{Object: map[string]any{
		"kind": "A", "metadata": map[string]any{"creationTimestamp": nil}, "status": map[string]any{}, "data": []any{1, "a && b"},
	}}})
	wantText(t, got, err, `{
  "apiVersion": "v1",
  "items": [
    {
      "data": [
        1,
        "a && b"
      ],
      "kind": "A",
      "metadata": {}
    }
  ],
  "kind": "List"
}
`)
	got, err = listOf([]*corev1.Pod{})
	wantText(t, got, err, "{\n  \"apiVersion\": \"v1\",\n  \"items\": [],\n  \"kind\": \"List\"\n}\n")
}

func TestDocumentKeepsWhatIsMeant(t *testing.T) {
	for _, c := range []struct{ reason, input, want string }{
		{"a status with content", `{"kind":"A","metadata":{},"status":{"ready":false}}`, "kind: A\nmetadata: {}\nstatus:\n  ready: false\n"},
		{"the zeros of a patch", `{"metadata":{},"status":{"replicas":0}}`, "metadata: {}\nstatus:\n  replicas: 0\n"},
		{"a status outside an object", `{"status":{}}`, "status: {}\n"},
		{"the last of a repeated key", `{"a":1,"a":2}`, "a: 2\n"},
		{"exponents that YAML 1.1 reads", `[1e21,1.5E-7]`, "- 1.0e+21\n- 1.5e-7\n"},
		{"strings that look like booleans", `{"on":["off","yes","No","y","n"]}`, "\"on\":\n- \"off\"\n- \"yes\"\n- \"No\"\n- \"y\"\n- \"n\"\n"},
		{"strings that look like numbers and dates", `["010","1:30","1e3","2030-01-02"]`, "- \"010\"\n- \"1:30\"\n- \"1e3\"\n- \"2030-01-02\"\n"},
	} {
		t.Run(c.reason, func(t *testing.T) {
			got, err := manifest.Document(json.RawMessage(c.input))
			wantText(t, got, err, c.want)
		})
	}
}

func TestWhatIsNoObjectIsAnError(t *testing.T) {
	for _, bad := range []any{nil, (*corev1.Pod)(nil), "text", make(chan int)} {
		if got, err := manifest.YAML([]any{&corev1.Pod{}, bad}); got != nil || err == nil {
			t.Errorf("%T: got %q and %v", bad, got, err)
		}
		if got, err := listOf([]any{&corev1.Pod{}, bad}); json.Valid(got) || err == nil {
			t.Errorf("%T: got the whole List %q and %v", bad, got, err)
		}
	}
}

// BenchmarkPrint prints 500 members, each a Pod and two PVCs.
func BenchmarkPrint(b *testing.B) {
	meta := metav1.ObjectMeta{Name: "shop-0", Namespace: "store", Labels: map[string]string{"example.com/cluster": "shop", "example.com/member": "shop-0"}}
	pod := &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{Containers: make([]corev1.Container, 2)}}
	for i := range 20 {
		c := &pod.Spec.Containers[i%2]
		c.Env = append(c.Env, corev1.EnvVar{Name: "SOME_SETTING", Value: "/some/value"},
			corev1.EnvVar{Name: "POD_NAME", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}})
		c.VolumeMounts = append(c.VolumeMounts, corev1.VolumeMount{Name: "data", MountPath: "/var/lib/data"})
	}
	var objects []metav1.Object
	for range 500 {
		objects = append(objects, pod, &corev1.PersistentVolumeClaim{ObjectMeta: meta}, &corev1.PersistentVolumeClaim{ObjectMeta: meta})
	}
	for name, write := range map[string]func([]metav1.Object) ([]byte, error){"yaml": manifest.YAML[metav1.Object], "json": listOf[metav1.Object]} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				out, err := write(objects)
				if err != nil {
					b.Fatal(err)
				}
				b.SetBytes(int64(len(out)))
			}
		})
	}
}
