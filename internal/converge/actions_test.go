package converge

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/plan"
)

func TestEnsurePatchesWhatAnApplyCannotUndo(t *testing.T) {
	for _, tc := range []struct{ reason, kind, desired, live, patch string }{
		{"an apply replaces a selector whole", "Service", "spec: {selector: {a: b}}", "spec: {selector: {a: b, c: d}}", ""},
		{"but cannot remove one", "Service", "spec: {}", "spec: {selector: {c: d}}", `[{"op":"remove","path":"/spec/selector"}]`},
		{"a port's number is its merge key", "Service", "spec: {ports: [{name: a, port: 1}]}", "spec: {ports: [{name: b, port: 9}, {name: a, port: 2}]}",
			`[{"op":"replace","path":"/spec/ports/1/port","value":1}]`},
		{"and so is its protocol", "Service", "spec: {ports: [{port: 1, targetPort: 5}]}", "spec: {ports: [{port: 1, protocol: UDP, targetPort: 6}]}",
			`[{"op":"replace","path":"/spec/ports/0/protocol","value":"TCP"}]`},
		{"a variable has one source", "Deployment", containers("{name: app, env: [{name: A, value: b}]}"), containers("{name: app, env: [{name: A, valueFrom: {}}]}"),
			`[{"op":"replace","path":"/spec/template/spec/containers/0/env/0","value":{"name":"A","value":"b"}}]`},
		{"a rolling update's defaults have no owner", "Deployment", "spec: {strategy: {type: Recreate}}", "spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}",
			`[{"op":"replace","path":"/spec/strategy","value":{"type":"Recreate"}}]`},
	} {
		for _, typed := range []bool{true, false} {
			live, desired := stamped(t, parse(t, tc.kind, "metadata: {uid: u, resourceVersion: '7'}, "+tc.live, typed), parse(t, tc.kind, tc.desired, typed))
			actions, err := Ensure(live, desired, key)
			if err != nil || len(actions) == 0 {
				t.Fatalf("%s: got %v, %v", tc.reason, actions, err)
			}
			if last := actions[len(actions)-1]; last.Verb != plan.Apply || last.Ref.UID != "u" {
				t.Errorf("%s: ends with %+v", tc.reason, last)
			}
			if first := actions[0]; string(first.Patch) != tc.patch || tc.patch != "" && first.Ref.ResourceVersion != "7" {
				t.Errorf("%s: got patch %s on %+v, want %s", tc.reason, first.Patch, first.Ref.ResourceVersion, tc.patch)
			}
		}
	}
}

func TestANewPortInTheModelNeedsNoPatch(t *testing.T) {
	live, desired := parse(t, "Service", "spec: {ports: [{name: a, port: 1}]}", true), parse(t, "Service", "spec: {ports: [{name: a, port: 2}]}", true)
	stamped(t, live, live)
	stamped(t, desired, desired)
	if actions, err := Ensure(live, desired, key); err != nil || len(actions) != 1 {
		t.Errorf("got %v, %v", actions, err)
	}
}

func TestAs(t *testing.T) {
	typed := parse(t, "Service", "spec: {clusterIP: None}", true)
	if got, err := As[corev1.Service](typed); err != nil || plan.Object(got) != typed {
		t.Errorf("a typed object was copied or refused: %v", err)
	}
	if got, err := As[corev1.Service](parse(t, "Service", "spec: {clusterIP: None}", false)); err != nil || got.Spec.ClusterIP != "None" {
		t.Errorf("got %v, %v", got, err)
	}
	for _, wrong := range []plan.Object{nil, (*corev1.Service)(nil), &corev1.Pod{}, parse(t, "Role", "rules: []", false), parse(t, "Service", "spec: 1", false)} {
		if _, err := As[corev1.Service](wrong); err == nil {
			t.Errorf("%#v passed for a Service", wrong)
		}
	}
}
