package podspec_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

func testHook(t testing.TB) podspec.Hook {
	return podspec.Hook{Injection: podspec.Injection{Container: "app", Sidecars: *fromYAML[[]model.Sidecar](t, `
- container: {name: side, image: "i:2", securityContext: {}, env: [{name: A}, {name: B, value: b}]}
  inheritEnv: true
  inheritMounts: true
  members: true
  tasks: [{name: restore, args: [fetch]}]`)}}
}

func hookPod(spec string) string {
	return `{"apiVersion":"v1","kind":"Pod","spec":{"containers":[{"name":"app","future":1}]` + spec + `}}`
}

func hookJob(task string) string {
	return `{"apiVersion":"batch/v1","kind":"Job","metadata":{"labels":{"podwright.dev/task":"` + task + `"}},` +
		`"spec":{"template":{"spec":{"containers":[{"name":"app"}]}}}}`
}

const (
	hookEnv     = `"env":[{"name":"A"},{"name":"B","value":"b"}]`
	hookSidecar = hookEnv + `,"image":"i:2","name":"side","resources":{},"restartPolicy":"Always","securityContext":{}`
	hookRest    = `"name":"side","restartPolicy":"Always","securityContext":{},"future":1`
)

var hookCases = []struct{ reason, object, want string }{
	{"a missing list is added whole", hookPod(""), `[{"op":"add","path":"/spec/initContainers","value":[{` + hookSidecar + `}]}]`},
	{"so is a null one", hookPod(`,"initContainers":null`), `[{"op":"add","path":"/spec/initContainers","value":[{` + hookSidecar + `}]}]`},
	{"an existing list gains an item", hookPod(`,"initContainers":[{"name":"x"}]`), `[{"op":"add","path":"/spec/initContainers/1","value":{` + hookSidecar + `}}]`},
	{"a Job's label picks the mode", hookJob("restore"), `[{"op":"add","path":"/spec/template/spec/initContainers","value":[{"args":["fetch"],` + hookSidecar + `}]}]`},
	{"another task gets nothing", hookJob("backup"), `[]`},
	{"a Job with no task is no member", hookJob(""), `[]`},
	{"nor is its Pod", strings.Replace(hookPod(""), `"spec"`, `"metadata":{"ownerReferences":[{"apiVersion":"batch/v1","kind":"Job"}]},"spec"`, 1), `[]`},
	{
		"defaults and the token's mount are no difference",
		hookPod(`,"initContainers":[{` + hookRest + `,` + hookEnv + `,"image":"i:2","imagePullPolicy":"IfNotPresent","terminationMessagePolicy":"File",` +
			`"volumeMounts":[{"name":"kube-api-access-x","mountPath":"/var/run/secrets/kubernetes.io/serviceaccount"}]}]`),
		`[]`,
	},
	{
		"an outdated sidecar keeps its unknown fields, on the items that have them",
		hookPod(`,"initContainers":[{` + hookRest + `,"image":"i:1","env":[{"name":"GONE"},{"name":"B","future":1}],"resources":{"limits":{"memory":"1Gi"}}}]`),
		`[{"op":"add","path":"/spec/initContainers/0/env/0","value":{"name":"A"}},` +
			`{"op":"move","from":"/spec/initContainers/0/env/2","path":"/spec/initContainers/0/env/1"},` +
			`{"op":"add","path":"/spec/initContainers/0/env/1/value","value":"b"},{"op":"remove","path":"/spec/initContainers/0/env/2"},` +
			`{"op":"add","path":"/spec/initContainers/0/image","value":"i:2"},{"op":"remove","path":"/spec/initContainers/0/resources/limits"}]`,
	},
}

func TestHookPatch(t *testing.T) {
	for _, c := range hookCases {
		if got, err := testHook(t).Patch([]byte(c.object)); err != nil || string(got) != c.want {
			t.Errorf("%s: %v\n got %s\nwant %s", c.reason, err, got, c.want)
		}
	}
}

func TestHookFaults(t *testing.T) {
	for object, want := range map[string]string{
		`{"apiVersion":"apps/v1","kind":"Deployment"}`: `kind: Unsupported value: "apps/v1 Deployment"`,
		`{"apiVersion":"example.com/v1","kind":"Job"}`: "kind: Unsupported value",
		`null`:                             "kind: Unsupported value",
		`{"apiVersion":"v1","kind":"Pod"}`: `container: Unsupported value: "app"`,
		`{"kind":`:                         "reading the object",
		hookPod(`,"containers":[]`):        "duplicate field",
		hookPod(`,"volumes":7`):            "reading the Pod",
	} {
		if got, err := testHook(t).Patch([]byte(object)); got != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s and %v, want %q", object, got, err, want)
		}
	}
}

func FuzzHook(f *testing.F) {
	for _, c := range hookCases {
		f.Add([]byte(c.object))
	}
	f.Add([]byte(`{"apiVersion":"v1","kind":"Pod","spec":{"volumes":[null],"containers":[{"name":"app",` +
		`"env":[{"name":"B","value":"$(A)$$(B)"},{"name":"B","value":"$(B)"}],"volumeMounts":[{"name":"v","mountPath":"/v"}]}]}}`))
	hook := testHook(f)
	hook.Injection.Sidecars[0].Shared = []model.SharedVolume{{Name: "socket", MountPath: "/run/s"}}
	allowed := regexp.MustCompile(`^(/spec/template)?/spec/(initContainers|volumes|containers/\d+/volumeMounts)(/|$)`)
	f.Fuzz(func(t *testing.T, object []byte) {
		patch, err := hook.Patch(object)
		if again, _ := hook.Patch(object); string(again) != string(patch) || (err == nil) == (patch == nil) {
			t.Fatalf("got %s with %v, then %s", patch, err, again)
		}
		if err != nil {
			return
		}
		var operations []struct{ Path string }
		if err := json.Unmarshal(patch, &operations); err != nil || operations == nil {
			t.Fatalf("%s is no list of operations: %v", patch, err)
		}
		for _, operation := range operations {
			if !allowed.MatchString(operation.Path) {
				t.Errorf("the patch touches %s", operation.Path)
			}
		}
	})
}
