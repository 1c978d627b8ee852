//go:build api

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/driver"
)

func (s *server) startGarbageCollector() {
	kubeconfig := filepath.Join(s.t.TempDir(), "admin")
	must(s.t, os.WriteFile(kubeconfig, s.admin, 0o600))
	collector := exec.CommandContext(s.t.Context(), "kube-controller-manager",
		"--controllers=garbagecollector", "--kubeconfig="+kubeconfig, "--leader-elect=false", "--kube-api-qps=200", "--secure-port=0")
	must(s.t, collector.Start())
	s.t.Cleanup(func() { _ = collector.Wait() }) // It ends by being killed.
}

// TestDeletion deletes in each of kubectl's modes, both under a running operator and while it is away,
// so that the garbage collector has finished before it looks.
func TestDeletion(t *testing.T) {
	s := startServer(t)
	s.startGarbageCollector()
	process := s.startOperator()
	outcomes := map[metav1.DeletionPropagation]func(*team){
		metav1.DeletePropagationBackground: stopsInOrder, metav1.DeletePropagationForeground: stopsInOrder, metav1.DeletePropagationOrphan: allStays,
	}
	watched, unwatched := map[metav1.DeletionPropagation]*team{}, map[metav1.DeletionPropagation]*team{}
	for mode := range outcomes {
		watched[mode], unwatched[mode] = s.newTeam(t), s.newTeam(t)
		watched[mode].apply("shop", `claims: {whenDeleted: Delete}`)
		unwatched[mode].apply("shop", `claims: {whenDeleted: Delete}`)
	}
	for mode := range outcomes {
		watched[mode].awaitAnchored()
		unwatched[mode].awaitAnchored()
		watched[mode].deleteShop(mode)
	}
	process.stop()
	for mode := range outcomes {
		unwatched[mode].deleteShop(mode)
	}
	s.startOperator()
	tests := map[string]func(*team){}
	for mode, outcome := range outcomes {
		for when, m := range map[string]*team{" under the operator": watched[mode], " in its absence": unwatched[mode]} {
			tests[string(mode)+when] = func(sub *team) { outcome(&team{server: s, t: sub.t, namespace: m.namespace}) }
		}
	}
	s.inParallel(tests)
}

var members = []string{"shop-0", "shop-1", "shop-2"}

func (m *team) awaitAnchored() {
	m.t.Helper()
	m.awaitPhase("shop", driver.ConditionSettled, "")
	for _, name := range members {
		m.eventually("the owners of "+name, func() error {
			owners := fetch[corev1.Pod](m, name).OwnerReferences
			return unless(len(owners) == 2, owners)
		})
	}
}

// deleteShop gives each Pod a finalizer, which stands for the time that it takes to stop. It returns once the collector is done.
func (m *team) deleteShop(mode metav1.DeletionPropagation) {
	for _, name := range members {
		m.edit(&corev1.Pod{ObjectMeta: m.meta(name)}, `metadata: {finalizers: [example.com/stopping]}`)
	}
	db := m.database("shop")
	m.must(m.kube.Delete(m.t.Context(), db, client.PropagationPolicy(mode)))
	m.eventually("the garbage collector", func() error {
		err := m.get("shop", db)
		return errors.Join(client.IgnoreNotFound(err), unless(err != nil || len(db.GetFinalizers()) == 1, db.GetFinalizers()))
	})
}

func (m *team) awaitStopping(want ...string) {
	m.t.Helper()
	m.eventually("the right members to stop", func() error {
		var pods corev1.PodList
		var stopping []string
		m.list("shop", &pods)
		for _, pod := range pods.Items {
			if pod.DeletionTimestamp != nil {
				stopping = append(stopping, pod.Name)
			}
		}
		return unless(slices.Equal(stopping, want), stopping)
	})
}

func (m *team) requireWhatMembersNeed() {
	m.t.Helper()
	for _, obj := range []client.Object{
		fetch[corev1.ServiceAccount](m, "shop-member"), fetch[rbacv1.Role](m, "shop-member"), fetch[rbacv1.RoleBinding](m, "shop-member"),
		fetch[corev1.ConfigMap](m, "shop-files"), fetch[corev1.Service](m, "shop-peers"), fetch[corev1.PersistentVolumeClaim](m, "data-shop-0"),
	} {
		if obj.GetDeletionTimestamp() != nil {
			m.t.Errorf("the %T %s is being deleted", obj, obj.GetName())
		}
	}
}

func stopsInOrder(m *team) {
	for _, stopping := range [][]string{{"shop-1", "shop-2"}, {"shop-0"}} {
		m.awaitStopping(stopping...)
		m.requireWhatMembersNeed()
		for _, name := range stopping {
			m.edit(&corev1.Pod{ObjectMeta: m.meta(name)}, `metadata: {finalizers: null}`)
		}
	}
	for _, name := range members {
		// No controller takes the protection off an unused PVC here.
		m.eventually("the PVC of "+name+" to be deleted", func() error {
			return unless(fetch[corev1.PersistentVolumeClaim](m, "data-"+name).DeletionTimestamp != nil, "it stays")
		})
		m.edit(&corev1.PersistentVolumeClaim{ObjectMeta: m.meta("data-" + name)}, `metadata: {finalizers: null}`)
	}
	m.awaitAbsent("shop", m.database("shop"))
	m.awaitAbsent("shop-files", &corev1.ConfigMap{})
	m.awaitAbsent("shop-anchor", &corev1.ConfigMap{})
}

func allStays(m *team) {
	m.awaitAbsent("shop", m.database("shop"))
	m.awaitAbsent("shop-anchor", &corev1.ConfigMap{})
	m.requireWhatMembersNeed()
	fetch[corev1.Service](m, "shop-primary")
	orphan := fetch[corev1.Pod](m, "shop-1")
	if m.awaitStopping(); len(orphan.OwnerReferences) > 0 {
		m.t.Errorf("an orphan has the owners %v", orphan.OwnerReferences)
	}

	m.apply("shop", ``)
	m.awaitAnchored()
	if m.awaitStopping(); fetch[corev1.Pod](m, "shop-1").UID != orphan.UID {
		m.t.Error("a new resource has restarted the members that it took back")
	}
}
