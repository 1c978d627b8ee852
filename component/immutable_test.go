package component_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/plan"
)

func TestAnImmutableChangeBlocksOrRecreates(t *testing.T) {
	const (
		foreground, background, orphan = metav1.DeletePropagationForeground, metav1.DeletePropagationBackground, metav1.DeletePropagationOrphan

		headless = `{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {clusterIP: None}}`
		balanced = `{apiVersion: v1, kind: Service, metadata: {name: s}, spec: {type: LoadBalancer, loadBalancerClass: one, ipFamilies: [IPv4]}}`
		binding  = `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: b}, roleRef: {kind: Role, name: one}}`
		sealed   = `{apiVersion: v1, kind: Secret, metadata: {name: s}, immutable: true, stringData: {a: one}}`
	)
	disposable := strings.Replace(statefulSet, "replicas: 1", "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}", 1)
	for _, tc := range []struct {
		reason, object, from, to, field string
		// want is empty where even Recreate must not delete.
		want metav1.DeletionPropagation
	}{
		{"a selector loses a key", deployment, ", tier: t", "", "spec.selector", foreground},
		{"a Job's image", job, "one", "two", "spec.template.spec.containers[c].image", foreground},
		{"a field leaves a Job's template", job, "args: [x], ", "", "spec.template", foreground},
		{"a claim template grows under running Pods", statefulSet, "1Gi", "2Gi", "spec.volumeClaimTemplates[0].spec.resources.requests[storage]", orphan},
		{"old Pods cannot serve a new selector", statefulSet, "app: a", "app: b", "spec.selector", foreground},
		{"PVCs would go with their StatefulSet", disposable, "app: a", "app: b", "spec.selector", ""},
		{"a PVC is never recreated", claim, "slow", "fast", "spec.storageClassName", ""},
		{"a headless Service gets an address", headless, "clusterIP: None", "type: LoadBalancer", "spec.clusterIP", background},
		{"a load balancer's class", balanced, "one", "two", "spec.loadBalancerClass", background},
		{"a Service's first IP family", balanced, "IPv4", "IPv6", "spec.ipFamilies[0]", background},
		{"a binding's role", binding, "one", "two", "roleRef.name", background},
		{"an immutable Secret", sealed, "one", "two", "data", background},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			w := installed(t, tc.object)
			name := plan.RefOf(w.objects[0]).String()
			w.render(strings.Replace(tc.object, tc.from, tc.to, 1))
			if r := w.expect(failed); r.Notes[0].Field != tc.field || !strings.Contains(r.Message, tc.field) {
				t.Errorf("got %+v", r.Notes)
			}
			w.Component.Recreate = true
			if tc.want == "" {
				w.expect(failed)
				return
			}
			if a := w.expect(reconciling, "delete "+name).Actions[0]; a.Propagation != tc.want || a.Replacement == nil {
				t.Errorf("got propagation %q and replacement %v", a.Propagation, a.Replacement)
			}
			w.expect(reconciling, "apply "+name)
		})
	}
}

func TestAMutableChangeIsApplied(t *testing.T) {
	for _, tc := range []struct{ reason, object, from, to string }{
		{"a quantity is spelt another way", job, "1Gi", "1024Mi"},
		{"a default is spelt out", statefulSet, "replicas: 1", "replicas: 2, podManagementPolicy: OrderedReady"},
		{"the storage class is left to the server", claim, "storageClassName: slow", ""},
	} {
		t.Run(tc.reason, func(t *testing.T) {
			w := installed(t, tc.object)
			w.render(strings.Replace(tc.object, tc.from, tc.to, 1))
			w.expect(reconciling, "apply "+plan.RefOf(w.objects[0]).String())
		})
	}
}
