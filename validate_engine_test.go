package podwright_test

import (
	"errors"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/podspec"
)

// fieldOf returns the first field that an error is about, or its text if there is none.
func fieldOf(err error) string {
	var fieldErr *field.Error
	switch {
	case errors.As(err, &fieldErr):
		return fieldErr.Field
	case err != nil:
		return err.Error()
	}
	return ""
}

func TestAnEngineThatCannotWorkIsRefused(t *testing.T) {
	const onPods, external = `apiGroups: [""], resources: [pods], `, `engine: {primary: {external: true}, `
	for _, test := range []struct{ reason, change, want string }{
		{"no rule", ``, "engine.rules"},
		{"a rule that only reads", `engine: {rules: [{` + onPods + `verbs: [get]}]}`, "engine.rules"},
		{"a rule that a scale-out has left behind", `engine: {rules: [{` + onPods + `verbs: [patch], resourceNames: [shop-0, shop-1]}]}`, "engine.rules"},
		{"a rule for every member", `engine: {rules: [{` + onPods + `verbs: [patch], resourceNames: [shop-0, shop-1, shop-2]}]}`, ""},
		{"a rule, and no token", `engine: {rules: [{` + onPods + `verbs: ["*"]}], template: {spec: {automountServiceAccountToken: false}}}`,
			"engine.template.spec.automountServiceAccountToken"},
		{"the user's own account", `spec: {pod: {serviceAccountName: mine}}`, ""},
		{"a labeller", `engine: {primary: {labeller: {file: /tmp/role}}}`, ""},
		{"a labeller without its script", `engine: {primary: {labeller: {command: [/podwright/files/role.sh]}}}`, "engine.primary.labeller.command[0]"},
		{"a shell without its script", `engine: {primary: {labeller: {command: [sh, /podwright/files/nope.sh]}}}`, "engine.primary.labeller.command[1]"},
		{"the same in args", external + `tasks: {restore: {container: {command: [/bin/bash, -e], args: [/podwright/files/a]}}}}`, "engine.tasks[restore].container.args[0]"},
		{"a shell's script needs no first line", `engine: {scripts: {a: "true"}, primary: {labeller: {command: [sh, /podwright/files/a, /podwright/files/members]}}}`, ""},
		{"a shell's own text", `engine: {scripts: {a: "true"}, primary: {labeller: {command: [sh, -c, "/podwright/files/a now"]}}}`, ""},
		{"a task without its script", external + `tasks: {restore: {container: {command: [/podwright/files/restore.sh]}}}}`, "engine.tasks[restore].container.command[0]"},
		{"a script that names no interpreter", external + `scripts: {a: "true"}, tasks: {restore: {container: {command: [/podwright/files/a]}}}}`,
			"engine.tasks[restore].container.command[0]"},
		{"a probe without its script", external + `sidecars: [{container: {name: a, readinessProbe: {exec: {command: [/podwright/files/a]}}}}]}`,
			"engine.sidecars[0].container.readinessProbe.exec.command[0]"},
	} {
		cluster := testcluster.Custom(model.ByLabel)
		cluster.Engine.Primary.External = false
		if err := yaml.UnmarshalStrict([]byte("{"+test.change+"}"), cluster); err != nil {
			t.Fatal(err)
		}
		_, rendered := podwright.Render(cluster, podwright.Options{})
		if validated := podwright.Validate(cluster); fieldOf(validated) != test.want || fieldOf(rendered) != test.want {
			t.Errorf("%s: Validate gives %v and Render %v, want %q", test.reason, validated, rendered, test.want)
		}
	}
}

func TestRenderRefusesPeersThatWouldNeverFormASet(t *testing.T) {
	for _, test := range []struct {
		reason, form, want string
		members            int32
	}{
		{"two members that nothing would add", "replicaset", "engine.tasks", 3},
		{"only the founder", "replicaset", "", 1},
		{"members that all are founders", "quorum", "", 3},
	} {
		cluster := testcluster.Peers(test.form)
		cluster.Spec.Members = ptr.To(test.members)
		if _, err := podwright.Render(cluster, podwright.Options{}); fieldOf(err) != test.want {
			t.Errorf("%s: got %v, want %q", test.reason, err, test.want)
		}
	}
}

func TestOnlyAGroupsMembersGetItsVariablesAndArguments(t *testing.T) {
	cluster := testcluster.Custom(model.ByLabel)
	cluster.Spec.Pod.Env = []corev1.EnvVar{{Name: "MODE", Value: "data"}}
	cluster.Spec.Groups = []model.Group{{Name: "arbiter", Members: []int32{2}, Pod: model.GroupPod{
		Env: []corev1.EnvVar{{Name: "MODE", Value: "vote"}}, Args: []string{"--arbiter"},
	}}}
	for member, want := range map[int32][]string{1: {"data"}, 2: {"--arbiter", "vote"}} {
		main := testcluster.Must(podspec.Pod(cluster, member)).Spec.Containers[0]
		got := main.Args
		for _, variable := range main.Env {
			if variable.Name == "MODE" {
				got = append(got, variable.Value)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("member %d has %q, want %q", member, got, want)
		}
	}
}
