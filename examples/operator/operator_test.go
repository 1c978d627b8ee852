//go:build api

package main

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/examples/operator/api"
	"github.com/podwright/podwright/naming"
)

var (
	clusters     = flag.Int("clusters", 3, "how many clusters the operator settles")
	perNamespace = flag.Int("per-namespace", 10, "how many of them share a namespace")
)

func TestOperator(t *testing.T) {
	s := startServer(t)
	databases := s.createDatabases(*clusters)
	_, idle := s.cost()
	began := time.Now()
	operator := s.startOperator()
	s.awaitSettled()
	t.Logf("%d clusters settled in %s, with %d writes", *clusters, time.Since(began).Round(time.Second), len(s.takeWrites()))
	requests, busy := s.cost()
	total := 0
	for _, count := range requests {
		total += count
	}
	t.Logf("for each: %d requests, and %.0f ms of the API server's CPU; in all: %v", total / *clusters, 1000*(busy-idle)/float64(*clusters), requests)

	t.Run("a settled cluster causes no write", func(t *testing.T) {
		// Events are sent in the background, and may trail the last reconcile.
		s.await("the operator to rest", func() bool { return operator.idleAfter(*clusters) && len(s.takeWrites()) == 0 })
		before := operator.metric("controller_runtime_reconcile_total")
		for _, db := range databases {
			s.patch(db, `{"metadata":{"annotations":{"poke":"1"}}}`)
		}
		s.await("each to be reconciled again", func() bool { return operator.idleAfter(before + *clusters) })
		if writes := s.takeWrites(); len(writes) > 0 {
			t.Errorf("wrote %q", writes)
		}
	})

	t.Logf("the operator's peak memory was %d MiB", operator.stop()/1024)
	operator = s.startOperator()
	t.Run("nor after a restart", func(t *testing.T) {
		s.await("each to be reconciled again", func() bool { return operator.idleAfter(*clusters) })
		if writes := s.takeWrites(); len(writes) > 0 {
			t.Errorf("wrote %q", writes)
		}
	})

	shop := databases[0]
	t.Run("a bad spec is reported and stops nobody", func(t *testing.T) {
		s.patch(shop, `{"spec":{"sidecars":[{"container":{"name":"metrics","image":"Upper"}}]}}`)
		s.awaitInvalid(shop, "spec.sidecars[0].container.image")
		s.patch(shop, `{"spec":{"sidecars":null}}`)
		s.awaitSettled()
		if writes := s.takeWrites(); slices.ContainsFunc(writes, func(write string) bool { return strings.Contains(write, "/pods") }) {
			t.Errorf("wrote %q", writes)
		}
	})

	t.Run("members change only their own Pods", func(t *testing.T) { membersChangeOnlyTheirOwnPods(t, s, shop) })
	t.Run("tenants gain nothing", s.with(tenantsGainNothing))
	t.Run("the last valid spec stays in force", s.with(theLastValidSpecStaysInForce))
	t.Run("and without a record of it", s.with(withoutARecord))
	t.Run("a resource that was never valid goes", s.with(aResourceThatWasNeverValidGoes))
	t.Run("kept PVCs wait for no bootstrap", s.with(keptClaimsWaitForNoBootstrap))
	t.Run("a long name's PVCs are watched", func(t *testing.T) { aLongNamesClaimsAreWatched(t, s, operator) })

	t.Run("a Secret that the spec names is waited for", func(t *testing.T) {
		db := &api.Database{}
		readYAML(t, "shop.yaml", db)
		db.Name, db.Namespace, db.Spec.SecretName = "vaulted", shop.Namespace, "from-vault"
		must(t, s.kube.Create(t.Context(), db))
		var waiting *metav1.Condition
		s.await("a status", func() bool {
			must(t, s.kube.Get(t.Context(), client.ObjectKeyFromObject(db), db))
			waiting = meta.FindStatusCondition(db.Status.Conditions, driver.ConditionProgressing)
			return waiting != nil
		})
		if waiting.Reason != "WaitingForSecret" || !strings.Contains(waiting.Message, "from-vault") {
			t.Errorf("got %v, want it to wait for from-vault", waiting)
		}
		// This fails if the operator has taken the name.
		must(t, s.kube.Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "from-vault", Namespace: db.Namespace}}))
		s.awaitSettled()
	})

	t.Run("a running cluster gets no new passwords", func(t *testing.T) {
		secret := &corev1.Secret{}
		key := client.ObjectKey{Namespace: shop.Namespace, Name: naming.Credentials(shop.Name)}
		must(t, s.kube.Get(t.Context(), key, secret))
		must(t, s.kube.Delete(t.Context(), secret))
		s.patch(shop, `{"spec":{"labels":{"seen":"again"}}}`)
		m := &team{server: s, t: t, namespace: shop.Namespace}
		m.awaitPhase(shop.Name, driver.ConditionBlocked, "PasswordsMissing: ")
		// This fails if the operator has taken the name.
		must(t, s.kube.Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: key.Name, Namespace: key.Namespace}, Data: secret.Data}))
		s.patch(shop, `{"metadata":{"annotations":{"poke":"2"}}}`)
		s.awaitSettled()
	})

	t.Run("the status has what the primary reports", func(t *testing.T) {
		s.patch(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: shop.Name + "-0", Namespace: shop.Namespace}},
			`{"metadata":{"annotations":{"podwright.dev/facts":"{\"conditions\":{\"Replicating\":{\"status\":\"False\",\"reason\":\"NotStreaming\"}}}"}}}`)
		s.await("the condition", func() bool {
			must(t, s.kube.Get(t.Context(), client.ObjectKeyFromObject(shop), shop))
			return meta.IsStatusConditionFalse(shop.Status.Conditions, "Replicating") && shop.Status.Phase == driver.ConditionProgressing
		})
	})

	t.Run("deleting keeps the PVCs and their passwords", func(t *testing.T) {
		must(t, s.kube.Delete(t.Context(), shop))
		s.awaitGone(shop)
		s.requireOnlyClaims(t, shop)
		must(t, s.kube.Get(t.Context(), client.ObjectKey{Namespace: shop.Namespace, Name: naming.Credentials(shop.Name)}, &corev1.Secret{}))
	})

	t.Run("a cordon wakes the cluster", func(t *testing.T) { aCordonWakesTheCluster(t, s, operator) })
}

func (s *server) createDatabases(count int) []*api.Database {
	databases := make([]*api.Database, count)
	for i := range databases {
		db := &api.Database{}
		readYAML(s.t, "shop.yaml", db)
		db.Name, db.Namespace = fmt.Sprintf("shop%d", i), fmt.Sprintf("team%d", i / *perNamespace)
		if i%*perNamespace == 0 {
			must(s.t, s.kube.Create(s.t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: db.Namespace}}))
		}
		// One uses the form in which the server's own addresses are read back.
		db.Spec.Postgres.UseEndpoints = i == 1
		must(s.t, s.kube.Create(s.t.Context(), db))
		databases[i] = db
	}
	return databases
}

func (s *server) patch(obj client.Object, patch string) {
	must(s.t, s.kube.Patch(s.t.Context(), obj, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// awaitSettled plays the kubelet and Patroni until every Database has settled.
func (s *server) awaitSettled() {
	s.t.Helper()
	s.await("every cluster to settle", func() bool {
		if s.startPods() {
			return false
		}
		var list api.DatabaseList
		must(s.t, s.kube.List(s.t.Context(), &list))
		return !slices.ContainsFunc(list.Items, func(db api.Database) bool {
			return db.Status.Phase != driver.ConditionSettled || db.Status.ObservedGeneration != db.Generation || db.Status.Ready != 3
		})
	})
}

// startPods makes the pending Pods ready, and reports whether there were any.
func (s *server) startPods() bool {
	// The server's own cache will do, as for a kubelet. Reading every Pod from etcd would slow the operator.
	cached := &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}}
	var pods corev1.PodList
	must(s.t, s.kube.List(s.t.Context(), &pods, cached, client.MatchingFields{"status.phase": "Pending"}))
	for i := range pods.Items {
		must(s.t, s.markReady(&pods.Items[i]))
	}
	return len(pods.Items) > 0
}

func (s *server) markReady(pod *corev1.Pod) error {
	keys, role := naming.KeysFor(""), "replica"
	if pod.Labels[keys.Member] == "0" {
		role = "master"
	}
	// The status subresource takes labels too.
	return s.kube.Status().Patch(s.t.Context(), pod, client.RawPatch(types.MergePatchType, fmt.Appendf(nil,
		`{"metadata":{"labels":{%q:%q}},"status":{"phase":"Running","conditions":[{"type":"Ready","status":"True"}]}}`, keys.Role, role)))
}
