//go:build api

package driver_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/component"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/plan"
)

// These hold the spellings that a server rewrites: zeros, nulls, empty lists, bare and inexact quantities.
const (
	deployment = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: app, annotations: null}, spec: {selector: {matchLabels: {app: one}},
  template: {metadata: {labels: {app: one}}, spec: {hostNetwork: false, tolerations: [], securityContext: {}, volumes: [{name: v, emptyDir: {sizeLimit: 1024Mi}}],
    containers: [{name: app, image: app, imagePullPolicy: "", ports: [{name: http, containerPort: 80}], env: [{name: A, value: a}, {name: B, value: ""}],
      readinessProbe: {httpGet: {port: http}, initialDelaySeconds: 0, periodSeconds: 0}, resources: {limits: {cpu: 0.5, memory: 1.5Gi}, requests: {cpu: 0.0001}}}]}}}}`
	statefulSet = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: store}, spec: {selector: {matchLabels: {app: store}},
  template: {metadata: {labels: {app: store}}, spec: {containers: [{name: c, image: store}]}},
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1024Mi}}}}]}}`
	job = `{apiVersion: batch/v1, kind: Job, metadata: {name: setup}, spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: c, image: first}]}}}}`

	service = `{apiVersion: v1, kind: Service, metadata: {name: app}, spec: {type: NodePort, clusterIP: "", selector: {app: one}, ports: [{name: http, port: 80, nodePort: null}]}}`
	secret  = `{apiVersion: v1, kind: Secret, metadata: {name: token}, stringData: {token: first, empty: ""}}`
	claim   = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 0.5Gi}}}}`
	role    = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: app}, rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]}`
	binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: app}, roleRef: {kind: Role, name: app}, subjects: [{kind: ServiceAccount, name: app, apiGroup: ""}]}`
	widget  = `{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {size: 1}}`

	definition = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
  spec: {group: example.com, scope: Cluster, preserveUnknownFields: false, names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, colour: {type: string, default: red}}}}}}}]}}`
)

// reach runs turns until the phase is reached, and then shows that the next turn writes nothing.
func (o *operator) reach(phase component.Phase) driver.ComponentResult {
	o.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		result, err := o.turn()
		// Discovery may lag behind a CRD's Established condition.
		if err != nil && !meta.IsNoMatchError(err) || time.Now().After(deadline) {
			o.Fatalf("%v\n%s", err, result.Text())
		}
		if result.Phase == phase && o.writes == nil {
			o.expect("", result.RequeueAfter)
			return result
		}
		o.playControllers()
	}
}

// playControllers marks workloads ready, and finishes deletions as the garbage collector does.
func (o *operator) playControllers() {
	for _, manifest := range []string{deployment, statefulSet, job} {
		live := fetch(o, o.Component.Namespace, manifest)
		switch {
		case live == nil:
		case live.GetDeletionTimestamp() != nil:
			must(o, server.Patch(o.Context(), live, mergePatch(o, "metadata: {finalizers: null}")))
		case manifest != job:
			must(o, server.Status().Patch(o.Context(), live, mergePatch(o, fmt.Sprintf(
				"status: {observedGeneration: %d, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}", live.GetGeneration()))))
		}
	}
}

func TestAComponentsWholeLife(t *testing.T) {
	const namespace = "life"
	all := []string{widget, deployment, statefulSet, job, service, secret, claim, role, binding, definition, settings}
	o := newOperator(t, server, namespace, all...)
	o.Component.CreateNamespace = true
	o.reach(component.PhaseAvailable)

	foreign := strings.Replace(settings, "settings", "foreign", 1)
	lookalike := object(t, namespace, foreign)
	lookalike.SetLabels(fetch(t, namespace, settings).GetLabels())
	must(t, server.Create(t.Context(), lookalike))
	before := map[string]*unstructured.Unstructured{}
	for _, manifest := range all[1:8] {
		before[manifest] = fetch(t, namespace, manifest)
	}

	// The upgrade drops the ConfigMap, and changes a selector, two templates and a secret value.
	upgraded := strings.NewReplacer("app: one", "app: two", "first", "second", "storage: 1024Mi", "storage: 2Gi").Replace(strings.Join(all[:len(all)-1], "\n---\n"))
	o.render(upgraded)
	if blocked := o.reach(component.PhaseFailed); !strings.Contains(blocked.Message, "spec.selector") || fetch(t, namespace, settings) == nil {
		t.Fatalf("the upgrade did not wait:\n%s", blocked.Text())
	}
	o.Component.Recreate = true
	o.reach(component.PhaseAvailable)
	for manifest, old := range before {
		want := manifest == deployment || manifest == statefulSet || manifest == job
		if recreated := fetch(t, namespace, manifest).GetUID() != old.GetUID(); recreated != want {
			t.Errorf("%s: recreated is %t", plan.RefOf(old), recreated)
		}
	}
	if token, _, _ := unstructured.NestedString(fetch(t, namespace, secret).Object, "data", "token"); token != "c2Vjb25k" {
		t.Errorf("the Secret holds %q", token)
	}
	if fetch(t, namespace, settings) != nil {
		t.Error("the dropped ConfigMap is still there")
	}

	o.Component.Mode = component.Disabled
	if result := o.reach(component.PhaseRemoved); len(result.Skipped) != 3 {
		t.Errorf("skipped %v; want the PVC, the CRD and the Namespace", result.Skipped)
	}
	for _, manifest := range append(all, foreign) {
		live := fetch(t, namespace, manifest)
		if want := manifest == claim || manifest == definition || manifest == foreign; (live != nil && live.GetDeletionTimestamp() == nil) != want {
			t.Errorf("%s: want it to survive: %t", plan.RefOf(object(t, namespace, manifest)), want)
		}
	}
}

func TestHandEditsAreUndoneOrLetBe(t *testing.T) {
	const selectorless = `{apiVersion: v1, kind: Service, metadata: {name: leader}, spec: {ports: [{port: 80}]}}`
	container := func(fields string) string {
		return "spec: {template: {spec: {containers: [{name: app, " + fields + "}]}}}"
	}
	for _, tc := range []struct {
		reason, manifest, edit string
		// edited shows in the object's printed form until the edit is undone.
		edited string
		stays  bool
	}{
		{"an extra selector key", service, "spec: {selector: {extra: x}}", "extra:x", false},
		{"a selector where there was none", selectorless, "spec: {selector: {extra: x}}", "extra:x", false},
		{"a changed port number", service, "spec: {ports: [{$patch: replace}, {name: http, port: 81, targetPort: 80}]}", "port:81", false},
		{"a changed unnamed port", selectorless, "spec: {ports: [{$patch: replace}, {port: 81, targetPort: 80}]}", "port:81", false},
		{"a changed type", service, "spec: {type: LoadBalancer}", "LoadBalancer", false},
		{"changed data", settings, "data: {a: edited}", "edited", false},
		{"a changed secret value", secret, "data: {token: ZWRpdGVk}", "ZWRpdGVk", false},
		{"a widened Role", role, `rules: [{apiGroups: [""], resources: [pods], verbs: [get, delete]}]`, "delete", false},
		{"a changed image", deployment, container("image: edited"), "edited", false},
		{"a variable with another source", deployment, container("env: [{name: A, value: null, valueFrom: {secretKeyRef: {name: edited, key: k}}}]"), "edited", false},
		{"a probe of another kind", deployment, container("readinessProbe: {httpGet: null, exec: {command: [edited]}}"), "edited", false},
		{"an extra port", service, "spec: {ports: [{name: extra, port: 81}]}", "port:81", true},
		{"an extra variable", deployment, container("env: [{name: C, value: edited}]"), "edited", true},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			namespace := newNamespace(t)
			o := newOperator(t, server, namespace, tc.manifest)
			o.reach(component.PhaseAvailable)
			shows := func() bool {
				live := fetch(t, namespace, tc.manifest)
				delete(live.Object, "metadata")
				return strings.Contains(fmt.Sprint(live.Object), tc.edited)
			}
			edit, err := mergePatch(t, tc.edit).Data(nil)
			must(t, err)
			must(t, server.Patch(t.Context(), object(t, namespace, tc.manifest), client.RawPatch(types.StrategicMergePatchType, edit), client.FieldOwner("person")))
			if !shows() {
				t.Fatal("the edit did not take")
			}
			if o.reach(component.PhaseAvailable); shows() != tc.stays {
				t.Errorf("want the edit to stay: %t", tc.stays)
			}
		})
	}
}

func TestAStrategyChangesToRecreate(t *testing.T) {
	o := newOperator(t, server, newNamespace(t), deployment)
	o.reach(component.PhaseAvailable)
	o.render(strings.Replace(deployment, "spec: {selector", "spec: {strategy: {type: Recreate}, selector", 1))
	o.expect(driver.ConditionProgressing, time.Second, "patch", "apply")
	o.reach(component.PhaseAvailable)
}

func TestAnEditedCopyThatSomeoneAppliesIsUndone(t *testing.T) {
	namespace := newNamespace(t)
	o := newOperator(t, server, namespace, settings)
	o.reach(component.PhaseAvailable)
	edited := fetch(t, namespace, settings)
	edited.SetManagedFields(nil)
	edited.Object["data"] = map[string]any{"a": "edited"}
	must(t, server.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(edited), client.FieldOwner("person"), client.ForceOwnership))
	o.expect(driver.ConditionProgressing, time.Second, "apply")
	o.expect(driver.ConditionSettled, 0)
}

func TestAnEditToASchemalessResourceIsUndone(t *testing.T) {
	const gadget = `{apiVersion: example.com/v1, kind: Gadget, metadata: {name: g}, spec: {size: 1}}`
	namespace := newNamespace(t)
	o := newOperator(t, server, namespace, gadget, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: gadgets.example.com},
  spec: {group: example.com, scope: Namespaced, names: {kind: Gadget, plural: gadgets},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
	o.reach(component.PhaseAvailable)
	must(t, server.Patch(t.Context(), object(t, namespace, gadget), mergePatch(t, "spec: {size: 2}")))
	o.expect(driver.ConditionProgressing, time.Second, "apply")
	o.expect(driver.ConditionSettled, 0)
}
