package planner_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const (
	widget = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: shop}, spec: {size: 3}}`
	proxy  = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop-proxy}, spec: {template: {spec: {containers: [{name: proxy}]}}}}`
	// knative has the name of a built-in kind, and of one of the cluster's Services.
	knative = `{apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: shop-peers}}`
)

// listing returns a cluster whose engine lists objects, and whose spec has more fields.
func listing(t *testing.T, fields string, objects ...string) *model.Cluster {
	t.Helper()
	cluster := plain(model.ByLabel)
	err := errors.Join(yaml.UnmarshalStrict([]byte("{"+fields+"}"), &cluster.Spec), yaml.Unmarshal([]byte("["+strings.Join(objects, ",")+"]"), &cluster.Engine.Objects))
	if err != nil {
		t.Fatal(err)
	}
	return cluster
}

func TestMoreObjectsAreMadeRepairedAndPruned(t *testing.T) {
	cluster := listing(t, `labels: {team: a}, `+testcluster.Adding("Widget", "/spec/colour", "red"), widget, proxy)
	cluster.Owner = &metav1.OwnerReference{APIVersion: "example.com/v1", Kind: "Database", Name: "shop", UID: "owner"}
	r := run(t, cluster)
	made, deployment := live[*unstructured.Unstructured](r, "shop"), live[*appsv1.Deployment](r, "shop-proxy")
	if made.GetLabels()["team"] != "a" || len(made.GetOwnerReferences()) != 1 || !cmp.Equal(made.Object["spec"], map[string]any{"size": int64(3), "colour": "red"}) {
		t.Errorf("it lacks the cluster's labels, owner or overlay: %v", made)
	}
	requireNote(t, r.next(plan.Progressing), "DeploymentNotReady", "")
	deployment.Status = appsv1.DeploymentStatus{Replicas: 1, UpdatedReplicas: 1, AvailableReplicas: 1}
	r.state = r.next(plan.Settled).State

	made.Object["spec"].(map[string]any)["size"] = int64(4)
	if action := r.next(plan.Progressing, "Apply Widget shop").Actions[0]; !action.Optional {
		t.Error("a refusal of it would hold up the actions after it")
	}

	r.cluster.Engine.Objects, r.cluster.Spec.Overlays = nil, nil
	r.state = r.next(plan.Progressing, "Delete Widget shop", "Delete Deployment shop-proxy").State
	r.next(plan.Progressing, "Delete Widget shop", "Delete Deployment shop-proxy")
	r.objects = slices.DeleteFunc(r.objects, func(obj plan.Object) bool { return obj == made || obj == deployment })
	r.state = r.next(plan.Settled).State
	if slices.ContainsFunc(r.input().Observed, func(a plan.Answer) bool { return a.Query.Kind == "Widget" || a.Query.Kind == "Deployment" }) {
		t.Error("a kind is still asked for after its last object has gone")
	}
}

func TestAKindThatTheServerLacksIsARemark(t *testing.T) {
	r := run(t, plain(model.ByLabel))
	r.cluster = listing(t, "", knative)
	r.next(plan.Progressing, "Apply Service shop-peers")
	input := r.input()
	for i, answer := range input.Observed {
		input.Observed[i].Unserved = answer.Query.Optional
	}
	result, err := podwright.Next(input)
	if err != nil || result.Status != plan.Settled {
		t.Fatalf("%v\n%s", err, result.Text())
	}
	requireNote(t, result, "KindNotServed", "")
}

func TestAnotherOwnersObjectIsLeftAlone(t *testing.T) {
	r := run(t, listing(t, "", widget))
	live[*unstructured.Unstructured](r, "shop").SetLabels(map[string]string{defaultKeys.Cluster: "other"})
	requireNote(t, r.next(plan.Blocked), "ForeignObject", "")
}

func TestADeploymentRunsAsTheClustersPodsDo(t *testing.T) {
	r := run(t, listing(t, `pod: {volumes: [{name: x, persistentVolumeClaim: {claimName: theirs}}]}`, proxy))
	template := live[*appsv1.Deployment](r, "shop-proxy").Spec.Template
	if pod := template.Spec; pod.Containers[0].Image != r.cluster.Spec.Image || !*pod.SecurityContext.RunAsNonRoot || *pod.AutomountServiceAccountToken ||
		slices.ContainsFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == "x" }) || template.Labels[defaultKeys.Component] != "deployment" {
		t.Errorf("got %v", template)
	}
}

func TestFaultsInMoreObjects(t *testing.T) {
	for _, test := range []struct{ fields, object, path string }{
		{"", `3`, "engine.objects[0]"},
		{"", `{kind: Widget, metadata: {name: a}}`, "engine.objects[0].apiVersion"},
		{"", `{apiVersion: v1, kind: Secret, metadata: {name: a}}`, "engine.objects[0].kind"},
		{"", `{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: other}}`, "engine.objects[0].metadata"},
		{"", `{apiVersion: v1, kind: ConfigMap, metadata: {name: shop-files}}`, "engine.objects[0].metadata.name"},
		{"", `{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {prots: []}}`, "engine.objects[0]"},
		{"", `{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}}`, "engine.objects[0]"},
		{"", widget + "," + widget, "engine.objects[1].metadata.name"},
		{testcluster.Adding("Deployment", "/spec/selector/matchLabels/a", "b"), proxy, "spec.overlays"},
		{`tls: {secretName: a, issuer: {name: a, dnsNames: [a b]}}`, "", "spec.tls.issuer.dnsNames[0]"},
		{`networkPolicy: {clients: [{}]}`, "", "spec.networkPolicy.clients[0]"},
		{`networkPolicy: {monitors: [{ipBlock: {cidr: 10.0.0.0/8, except: [11.0.0.0/16]}}]}`, "", "spec.networkPolicy.monitors[0].ipBlock.except[0]"},
	} {
		var fault *field.Error
		if err := podwright.Validate(listing(t, test.fields, test.object)); !errors.As(err, &fault) || fault.Field != test.path {
			t.Errorf("%s%s: got %v, want a fault at %s", test.fields, test.object, err, test.path)
		}
	}
}

func TestTheCertificateHasEveryName(t *testing.T) {
	r := run(t, listing(t, `tls: {secretName: shop-tls, issuer: {name: ca, dnsNames: [db.example.com]}}`, `{apiVersion: v1, kind: Service, metadata: {name: shop-proxy}}`))
	names, _, _ := unstructured.NestedStringSlice(live[*unstructured.Unstructured](r, "shop").Object, "spec", "dnsNames")
	full := "." + model.Default(r.cluster).Namespace + ".svc.cluster.local"
	for _, name := range []string{"shop-primary", "shop-replicas" + full, "*.shop-peers" + full, "shop-proxy" + full, "db.example.com"} {
		if !slices.Contains(names, name) {
			t.Errorf("%s is not in %v", name, names)
		}
	}
	// An operator that waited for this Secret would never make the Certificate.
	if secrets, err := podwright.Secrets(r.cluster); err != nil || slices.ContainsFunc(secrets, func(s podwright.Secret) bool { return s.Name == "shop-tls" }) {
		t.Errorf("got %v, %v", secrets, err)
	}
}

func TestTheNetworkPolicyNeverAdmitsEveryone(t *testing.T) {
	const anyPod = `[{podSelector: {}}]`
	for fields, want := range map[string]int{
		`networkPolicy: {}`:                         1,
		`networkPolicy: {clients: ` + anyPod + `}`:  2,
		`networkPolicy: {monitors: ` + anyPod + `}`: 1,
		`networkPolicy: {monitors: ` + anyPod + `}, ` + testcluster.SidecarWith(`ports: [{name: metrics, containerPort: 9000}]`): 2,
	} {
		rules := live[*networkingv1.NetworkPolicy](run(t, listing(t, fields)), "shop").Spec.Ingress
		open := func(rule networkingv1.NetworkPolicyIngressRule) bool {
			return len(rule.From) == 0 || len(rule.Ports) == 0
		}
		if len(rules) != want || rules[0].From[0].PodSelector.MatchLabels[defaultKeys.Cluster] != "shop" || slices.ContainsFunc(rules[1:], open) {
			t.Errorf("%s: got %v", fields, rules)
		}
	}
}

func TestATenantGainsNothingThroughMoreObjects(t *testing.T) {
	for _, test := range []struct{ fields, names, allowedBy string }{
		{testcluster.Adding("Deployment", "/spec/template/spec/hostPID", `true`), "hostPID of Deployment", ""},
		{testcluster.Adding("Widget", "/spec/size", `4`), "spec of Widget", ""},
		{`kinds: {Deployment: {annotations: {eks.amazonaws.com/role-arn: a}}}`, "role-arn", "keys: [eks.amazonaws.com/role-arn]"},
		{`tls: {secretName: a, issuer: {name: public, kind: ClusterIssuer}}`, "issuerRef", "issuers: [public]"},
		{`tls: {secretName: a, issuer: {name: a, dnsNames: [bank.example]}}`, "dnsNames", "dnsNames: [bank.example]"},
		{`tls: {secretName: a, issuer: {name: a}}, ` + testcluster.Adding("Certificate", "/spec/isCA", `true`), "spec of Certificate", ""},
		{`networkPolicy: {clients: [{ipBlock: {cidr: 0.0.0.0/0}}]}`, "ingress[1].from[0]", "clients: [0.0.0.0/0]"},
		{`networkPolicy: {clients: [{namespaceSelector: {}}]}`, "ingress[1].from[0]", `clients: ["*"]`},
		{`networkPolicy: {clients: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: web}}}]}`, "ingress[1].from[0]", "clients: [web]"},
		{`networkPolicy: {}, ` + testcluster.Adding("NetworkPolicy", "/spec/ingress/-", `{}`), "spec of NetworkPolicy", ""},
	} {
		cluster := listing(t, test.fields, widget, proxy)
		cluster.Environment.Tenant = &model.Tenant{}
		if err := podwright.Validate(cluster); err == nil || !strings.Contains(err.Error(), "a tenant may not") || !strings.Contains(err.Error(), test.names) {
			t.Errorf("%s: got %v, want it to name %s", test.fields, err, test.names)
		}
		err := errors.Join(yaml.UnmarshalStrict([]byte("{"+test.allowedBy+"}"), cluster.Environment.Tenant), podwright.Validate(cluster))
		if (err == nil) != (test.allowedBy != "") {
			t.Errorf("%s, under {%s}: got %v", test.fields, test.allowedBy, err)
		}
	}
}

func TestARepositoryServerFollowsTheFirstMember(t *testing.T) {
	const service = `{apiVersion: v1, kind: Service, metadata: {name: shop-proxy}, spec: {ports: [{port: 8443}]}}`
	cluster := listing(t, `backup: {repository: {volume: {claimName: backups}}}`, proxy, service)
	cluster.Engine.Archives, cluster.Engine.Credentials = true, []model.Credential{{Key: "password", Env: "PASSWORD"}}
	cluster.Engine.RepositoryServer = &model.RepositoryServer{Name: "shop-proxy", Port: 8443, Credential: "password"}
	cluster.Engine.Tasks = map[model.TaskName]model.Task{model.TaskBackup: {Container: corev1.Container{Command: []string{"backup"}}}}
	r := run(t, cluster)
	touchesServer := func() bool {
		return slices.ContainsFunc(r.plan().Actions, func(action plan.Action) bool { return action.Ref.Kind == "Deployment" })
	}
	r.cluster.Spec.Image += "-misspelt"
	if !touchesServer() {
		t.Error("a server that is down is not updated")
	}
	live[*appsv1.Deployment](r, "shop-proxy").Status.AvailableReplicas = 1
	if touchesServer() {
		t.Error("a server that works gets an image that no member has run")
	}
	first := live[*corev1.Pod](run(t, r.cluster), "shop-2")
	r.remove("shop-2")
	if r.objects = append(r.objects, first); !touchesServer() {
		t.Error("the server is not updated once a member is ready")
	}
}
