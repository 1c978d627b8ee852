//go:build api

package main

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/naming"
)

var (
	neighbours = flag.Uint64("neighbours", 30, "how many random resources are tried beside a cluster that loses members")
	crowd      = flag.Int("crowd", 200, "how many clusters are being made while another loses a member")
)

// TestIsolation runs one operator, which has no right on Deployments, for all of its cases at once.
func TestIsolation(t *testing.T) {
	s := startServer(t)
	s.takeRight("deployments")
	s.startOperator()
	s.inParallel(map[string]func(*team){
		"a spec that Go cannot decode":         aSpecThatDoesNotDecode,
		"a missing right":                      aMissingRight,
		"a refusal whose text differs":         aRefusalThatDiffers,
		"a webhook that rewrites":              aWebhookThatRewrites,
		"a webhook that drops a record":        aWebhookThatDropsARecord,
		"a member's Pod is refused for a time": aRefusedPod,
	})
	bystander := s.newTeam(t)
	bystander.settled("shop", ``)
	withBystander := func(name string, test func(m, bystander *team)) {
		t.Run(name, func(t *testing.T) { test(s.newTeam(t), &team{server: s, t: t, namespace: bystander.namespace}) })
	}
	withBystander("a webhook that hangs", aWebhookThatHangs)
	withBystander("random neighbours", randomNeighbours)
	withBystander("a lost member goes first", aLostMemberGoesFirst)
}

func aSpecThatDoesNotDecode(m *team) {
	m.settled("shop", ``)
	m.apply("typo", `pod: {resources: {requests: {cpu: "1e1.5"}}}`)
	m.apply("endless", `pod: {resources: {requests: {cpu: "1e-1000000000"}}}`)
	m.apply("overlaid", `overlays: [`+adding("Pod", "/spec/containers/0/resources", `{requests: {cpu: "1e-1000000000"}}`)+`]`)
	m.apply("overflow", `sidecars: [{container: {name: a, image: a, readinessProbe: {tcpSocket: {port: 99999999999}}}}]`)
	for name, words := range map[string]string{"typo": "spec.pod.resources.requests[cpu]", "endless": "requests[cpu]", "overlaid": "requests[cpu]", "overflow": "99999999999"} {
		m.awaitPhase(name, driver.ConditionBlocked, words)
	}
	m.evict("shop-1")()
	m.remove("typo")

	// A running cluster goes on under its last valid spec, and can be deleted.
	m.edit(m.database("shop"), `spec: {pod: {resources: {requests: {cpu: "1e1.5"}}}}`)
	m.awaitPhase("shop", driver.ConditionBlocked, "Invalid: the last valid spec stays in force")
	m.evict("shop-1")()
	m.remove("shop")
}

func aMissingRight(m *team) {
	// There are more of them than the namespace has workers.
	for i := range 8 {
		m.apply(fmt.Sprint("pooled", i), `members: 1, postgres: {pooler: {}}`)
	}
	m.settled("shop", ``)
	m.awaitPhase("pooled0", driver.ConditionBlocked, "Refused: no Deployment is looked after")
	m.eventually("its member", func() error { return unless(m.status("pooled0").Ready == 1, m.status("pooled0")) })
	m.evict("pooled0-0")()
	m.remove("pooled0")
}

// requireBackoff counts tries for six seconds. A busy machine can only make them fewer.
func (m *team) requireBackoff(tries *atomic.Int32, most int32) {
	m.t.Helper()
	before := tries.Load()
	time.Sleep(6 * time.Second)
	count := tries.Load() - before
	if m.t.Logf("%d tries in 6 s", count); count > most {
		m.t.Errorf("want at most %d", most)
	}
}

func aRefusalThatDiffers(m *team) {
	var tries atomic.Int32
	m.webhook(func(*unstructured.Unstructured) error { return fmt.Errorf("request %d is refused", tries.Add(1)) }, "serviceaccounts")
	m.apply("shop", ``)
	m.awaitPhase("shop", driver.ConditionBlocked, "is refused")
	m.requireBackoff(&tries, 3)
}

func aRefusedPod(m *team) {
	m.settled("shop", ``)
	var admitted atomic.Bool
	m.webhook(func(pod *unstructured.Unstructured) error {
		return unless(admitted.Load() || pod.GetName() != "shop-1", "shop-1")
	}, "pods")
	awaitReturn := m.evict("shop-1")
	m.awaitPhase("shop", driver.ConditionBlocked, "denied the request")
	// If each change doubled the wait with no ceiling, the member would stay away for hours. The driver's own tests hold it to a minute, on a made-up clock.
	for i := range 20 {
		m.edit(&corev1.Pod{ObjectMeta: m.meta("shop-2")}, fmt.Sprintf(`metadata: {annotations: {change: "%d"}}`, i))
		time.Sleep(100 * time.Millisecond)
	}
	admitted.Store(true)
	awaitReturn()
}

func aWebhookThatRewrites(m *team) {
	var writes atomic.Int32
	m.webhook(func(obj *unstructured.Unstructured) error {
		writes.Add(1)
		if obj.GetKind() == "PodDisruptionBudget" {
			unstructured.RemoveNestedField(obj.Object, "spec", "minAvailable")
			return unstructured.SetNestedField(obj.Object, "50%", "spec", "maxUnavailable")
		}
		return unstructured.SetNestedField(obj.Object, "platform", "metadata", "labels", naming.AppManagedBy)
	}, "pods", "persistentvolumeclaims", "configmaps", "services", "serviceaccounts", "roles", "rolebindings", "poddisruptionbudgets")
	m.apply("shop", `rollout: {holdPrimary: true}`)
	m.awaitPhase("shop", driver.ConditionSettled, "ConfigMap shop-files")
	if budget := fetch[policyv1.PodDisruptionBudget](m, "shop"); budget.Spec.MinAvailable != nil {
		m.t.Errorf("the webhook has not changed the budget: %v", budget.Spec)
	}

	m.eventually("the writes to end", func() error {
		before := writes.Load()
		m.edit(m.database("shop"), fmt.Sprintf(`metadata: {annotations: {poke: "%d"}}`, before))
		time.Sleep(3 * time.Second)
		return unless(writes.Load() == before, "more writes")
	})
	old := fetch[corev1.Pod](m, "shop-2").UID
	m.edit(m.database("shop"), `spec: {rollout: {restartID: again}}`)
	m.eventually("a rollout", func() error {
		pod := &corev1.Pod{}
		return errors.Join(m.get("shop-2", pod), unless(pod.UID != old, m.status("shop").Conditions))
	})
}

// What Podwright records on a PVC guards data, so the operator keeps trying, and never says that all is well.
func aWebhookThatDropsARecord(m *team) {
	m.settled("shop", ``)
	var tries atomic.Int32
	m.webhook(func(claim *unstructured.Unstructured) error {
		tries.Add(1)
		unstructured.RemoveNestedField(claim.Object, "metadata", "annotations", "podwright.dev/last-pod")
		return nil
	}, "persistentvolumeclaims")
	m.edit(&corev1.PersistentVolumeClaim{ObjectMeta: m.meta("data-shop-0")}, `metadata: {annotations: {poke: "1"}}`)
	m.eventually("the backoff to begin", func() error { return unless(tries.Load() > 5, tries.Load()) })
	if m.requireBackoff(&tries, 4); m.status("shop").Phase == driver.ConditionSettled {
		m.t.Error("the status is Settled")
	}
}

func aWebhookThatHangs(stuck, bystander *team) {
	var waiting, timedOut atomic.Int32
	release := make(chan struct{})
	stuck.webhook(func(*unstructured.Unstructured) error {
		waiting.Add(1)
		select {
		case <-release:
		case <-time.After(29 * time.Second):
			timedOut.Add(1)
		}
		return errors.New("too late")
	}, "serviceaccounts")
	defer close(release)
	for i := range 10 {
		stuck.apply(fmt.Sprint("stuck", i), ``)
	}
	stuck.eventually("the namespace to hold its workers", func() error { return unless(waiting.Load() >= 4, waiting.Load()) })
	if bystander.evict("shop-1")(); timedOut.Load() > 0 {
		stuck.t.Error("the member returned only once the webhook had let a worker go")
	}
}

// oddNumbers all pass the CRD's pattern for a quantity.
var oddNumbers = []string{"1e1.5", "1e-1000000000", "1e1000000000", "9e99999999999999999999", "1E+.5", "1e.1", "0.0000000000001n", "-1", strings.Repeat("9", 5000)}

// oddSpec is a random spec, half of which get a malformed or an extreme number too.
func oddSpec(t *testing.T, seed uint64) tree {
	dice, spec := rand.New(rand.NewPCG(seed, 3)), randomSpec(t, seed)
	if dice.IntN(2) == 0 {
		return spec
	}
	for key, value := range parse(t, fmt.Sprintf(pick(dice, []string{
		`pod: {resources: {limits: {memory: %q}}}`,
		`pod: {volumes: [{name: x, emptyDir: {sizeLimit: %q}}]}`,
		`jobs: {resources: {requests: {cpu: %q}}}`,
		`volumes: [{name: data, size: %q}]`,
		`postgres: {maxFailoverLag: %q}`,
		`sidecars: [{container: {name: a, image: a, resources: {requests: {cpu: %q}}}}]`,
		`overlays: [` + adding("PersistentVolumeClaim", "/spec/resources/requests/storage", "%q") + `]`,
	}), pick(dice, oddNumbers))) {
		spec[key] = value
	}
	return spec
}

func randomNeighbours(m, bystander *team) {
	var admitted []string
	m.requireReturnAheadOf(bystander, func() {
		for seed := range *neighbours {
			name := fmt.Sprint("random", seed)
			if err := m.kube.Create(m.t.Context(), database(m.namespace, name, oddSpec(m.t, seed))); !apierrors.IsInvalid(err) {
				m.must(err)
				admitted = append(admitted, name)
			}
		}
	})
	invalid := 0
	for _, name := range admitted {
		m.eventually("a status on "+name, func() error { return unless(m.status(name).Phase != "", "none") })
		if m.status(name).Conditions[0].Reason == "Invalid" {
			invalid++
		}
	}
	m.t.Logf("the CRD admitted %d, of which %d are Invalid", len(admitted), invalid)
	if invalid == 0 || invalid == len(admitted) {
		m.t.Error("want both valid and invalid resources")
	}
	m.evict("shop-1")()
}

func aLostMemberGoesFirst(m, bystander *team) {
	m.requireReturnAheadOf(bystander, func() {
		for i := range *crowd {
			m.apply(fmt.Sprint("crowd", i), ``)
		}
	})
}

// requireReturnAheadOf evicts a member while its neighbours are being made, and counts those that go before it, since a time would
// depend on the machine. A webhook holds each new cluster, so that the rest queue, and lets one go whenever the namespace has no free worker.
func (m *team) requireReturnAheadOf(bystander *team, createNeighbours func()) {
	const workers, mostAhead = 6, 2
	m.settled("shop", ``)
	var begun, begunAtReturn, letGo atomic.Int32
	turnstile := make(chan struct{})
	defer close(turnstile)
	m.webhook(func(obj *unstructured.Unstructured) error {
		if obj.GetKind() == "ServiceAccount" && obj.GetResourceVersion() == "" {
			begun.Add(1)
			<-turnstile
		} else if obj.GetName() == "shop-1" {
			begunAtReturn.CompareAndSwap(0, begun.Load())
		}
		return nil
	}, "serviceaccounts", "pods")
	createNeighbours()
	// Few of the neighbours may be valid.
	for i := range workers + mostAhead + 1 {
		m.apply(fmt.Sprint("plain", i), `members: 1`)
	}
	full := func() bool { return begun.Load()-letGo.Load() >= workers }
	m.eventually("the namespace to hold its workers", func() error { return unless(full(), begun.Load()) })

	awaitReturn := m.evict("shop-1")
	// Pods' events come in order, so the operator knows of that eviction once it has acted on a later one.
	bystander.evict("shop-1")()
	before := begun.Load()
	m.eventually("the member's Pod", func() error {
		if begunAtReturn.Load() == 0 && full() {
			letGo.Add(1)
			turnstile <- struct{}{}
		}
		return unless(begunAtReturn.Load() > 0, "none")
	})
	awaitReturn()
	ahead := max(0, begunAtReturn.Load()-before)
	if m.t.Logf("%d clusters went ahead of the member", ahead); ahead > mostAhead {
		m.t.Errorf("want at most %d", mostAhead)
	}
}
