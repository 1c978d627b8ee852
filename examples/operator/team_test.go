//go:build api

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	admissionregistration "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/naming"
)

// patience is far more than any step takes on a busy machine, and far less than a fault would make it take.
const patience = 2 * time.Minute

// team is a namespace of its own on a shared server, so that tests can run side by side. It reads Databases
// untyped, since some do not decode.
type team struct {
	*server
	t         *testing.T
	namespace string
}

func (s *server) newTeam(t *testing.T) *team {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "team-"}}
	must(t, s.kube.Create(t.Context(), namespace))
	return &team{server: s, t: t, namespace: namespace.Name}
}

// inParallel runs each test in a namespace of its own, and returns once all have ended.
func (s *server) inParallel(tests map[string]func(*team)) {
	var running sync.WaitGroup
	for name, test := range tests {
		// They mostly wait, so t.Parallel's limit of one for each processor would only slow them.
		running.Go(func() { s.t.Run(name, func(t *testing.T) { test(s.newTeam(t)) }) })
	}
	running.Wait()
}

func (m *team) must(err error) {
	m.t.Helper()
	must(m.t, err)
}

// eventually plays the kubelet until check returns nil.
func (m *team) eventually(what string, check func() error) {
	m.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(250 * time.Millisecond) {
		var pending corev1.PodList
		m.must(m.kube.List(m.t.Context(), &pending, client.InNamespace(m.namespace), client.MatchingFields{"status.phase": "Pending"}))
		for i := range pending.Items {
			m.must(client.IgnoreNotFound(m.markReady(&pending.Items[i])))
		}
		if err := check(); err == nil {
			return
		} else if time.Now().After(deadline) {
			m.t.Fatalf("gave up waiting for %s: %v", what, err)
		}
	}
}

// unless returns an error that shows what was seen, if a condition does not hold.
func unless(holds bool, seen any) error {
	if holds {
		return nil
	}
	return fmt.Errorf("got %+v", seen)
}

func (m *team) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: m.namespace, Name: name}
}

func (m *team) get(name string, into client.Object) error {
	return m.kube.Get(m.t.Context(), client.ObjectKey{Namespace: m.namespace, Name: name}, into)
}

// fetch returns an object that must exist.
func fetch[T any, P interface {
	*T
	client.Object
}](m *team, name string) P {
	m.t.Helper()
	obj := P(new(T))
	m.must(m.get(name, obj))
	return obj
}

func (m *team) edit(obj client.Object, fields string) {
	m.t.Helper()
	patch, err := json.Marshal(parse(m.t, fields))
	m.must(err)
	m.must(m.kube.Patch(m.t.Context(), obj, client.RawPatch(types.MergePatchType, patch)))
}

func (m *team) database(name string) *unstructured.Unstructured {
	return database(m.namespace, name, nil)
}

func (m *team) apply(name, fields string) {
	m.t.Helper()
	m.must(m.kube.Create(m.t.Context(), database(m.namespace, name, smallSpec(m.t, fields))))
}

// status is empty until it describes the newest spec.
func (m *team) status(name string) (status driver.Status) {
	db := m.database(name)
	m.must(m.get(name, db))
	text, err := json.Marshal(db.Object["status"])
	m.must(cmp.Or(err, json.Unmarshal(text, &status)))
	if len(status.Conditions) == 0 || status.Conditions[0].ObservedGeneration != db.GetGeneration() {
		return driver.Status{}
	}
	return status
}

// awaitPhase waits for a phase whose reason and message, with a colon between them, hold some words.
func (m *team) awaitPhase(name, phase, words string) {
	m.t.Helper()
	m.eventually(fmt.Sprintf("%s to be %s with %q", name, phase, words), func() error {
		status := m.status(name)
		condition := meta.FindStatusCondition(status.Conditions, phase)
		return unless(status.Phase == phase && strings.Contains(condition.Reason+": "+condition.Message, words), status.Conditions)
	})
}

func (m *team) settled(name, fields string) {
	m.t.Helper()
	m.apply(name, fields)
	m.awaitPhase(name, driver.ConditionSettled, "")
}

// evict deletes a Pod, and returns a function that waits for its successor.
func (m *team) evict(name string) (awaitReturn func() *corev1.Pod) {
	m.t.Helper()
	lost := fetch[corev1.Pod](m, name)
	m.must(m.kube.Delete(m.t.Context(), lost))
	return func() *corev1.Pod {
		m.t.Helper()
		pod := &corev1.Pod{}
		m.eventually(name+" to return", func() error { return cmp.Or(m.get(name, pod), unless(pod.UID != lost.UID, "the old Pod")) })
		return pod
	}
}

func (m *team) awaitAbsent(name string, obj client.Object) {
	m.t.Helper()
	m.eventually(name+" to go", func() error { return unless(apierrors.IsNotFound(m.get(name, obj)), obj.GetFinalizers()) })
}

func (m *team) remove(name string) {
	m.t.Helper()
	m.must(m.kube.Delete(m.t.Context(), m.database(name)))
	m.awaitAbsent(name, m.database(name))
}

func (m *team) list(cluster string, into client.ObjectList) {
	m.must(m.kube.List(m.t.Context(), into, client.InNamespace(m.namespace), client.MatchingLabels(naming.KeysFor("").ClusterSelector(cluster))))
}

// webhook has the server send the namespace's creates and updates of some resources to a function, until the test ends.
func (m *team) webhook(handle func(*unstructured.Unstructured) error, resources ...string) {
	var reached atomic.Bool
	hook := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
		obj := &unstructured.Unstructured{}
		if err := obj.UnmarshalJSON(request.Object.Raw); err != nil || obj.GetName() == "probe" {
			reached.Store(true)
			return admission.Denied("this only shows that the webhook is in force")
		}
		if err := handle(obj); err != nil {
			return admission.Denied(err.Error())
		}
		changed, _ := obj.MarshalJSON()
		return admission.PatchResponseFromRaw(request.Object.Raw, changed)
	})})
	m.t.Cleanup(hook.Close)
	configuration := &admissionregistration.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: m.namespace}, Webhooks: []admissionregistration.MutatingWebhook{{
		Name: "test.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionregistration.SideEffectClassNone), TimeoutSeconds: new(int32(30)),
		ClientConfig:      admissionregistration.WebhookClientConfig{URL: &hook.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: hook.Certificate().Raw})},
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: m.namespace}},
		Rules: []admissionregistration.RuleWithOperations{{
			Operations: []admissionregistration.OperationType{admissionregistration.Create, admissionregistration.Update},
			Rule:       admissionregistration.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: append(resources, "podtemplates")},
		}},
	}}}
	m.must(m.kube.Create(m.t.Context(), configuration))
	m.t.Cleanup(func() { m.must(m.kube.Delete(context.Background(), configuration)) })
	m.eventually("the webhook", func() error {
		return unless(m.kube.Create(m.t.Context(), &corev1.PodTemplate{ObjectMeta: m.meta("probe")}, client.DryRunAll) != nil && reached.Load(), "no call")
	})
}
