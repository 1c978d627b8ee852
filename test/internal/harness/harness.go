// Package harness runs end-to-end scenarios on the cluster that KUBECONFIG names.
//
// It reaches a database only by running programs in Pods, so it needs no route to their addresses.
// Its methods fail the test, except those that return an error, which are for use in [Env.Await].
package harness

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

const (
	// Patience is how long one step may take. It allows for an emulated node on a busy host.
	Patience = 10 * time.Minute
	// A check may start a program on the node, which slows what it waits for. A turn of the loop starts none.
	checkInterval     = 3 * time.Second
	reconcileInterval = time.Second
)

// Env is one scenario's namespace, which enforces the restricted Pod Security level.
type Env struct {
	T         *testing.T
	Namespace string
	Config    *rest.Config
	// Client is uncached, and knows the built-in kinds.
	Client client.Client

	core    *corev1client.CoreV1Client
	started time.Time
}

// OldImage returns the image with the oldest supported programs.
func OldImage(t *testing.T) string {
	return need(t, "PODWRIGHT_IMAGE_OLD", "an image with PostgreSQL 15 and Patroni 3")
}

// NewImage returns the image with recent programs.
func NewImage(t *testing.T) string {
	return need(t, "PODWRIGHT_IMAGE_NEW", "an image with PostgreSQL 17 and Patroni 4")
}

// EtcdImage returns the image that examples/etcd/Dockerfile gives.
func EtcdImage(t *testing.T) string {
	return need(t, "PODWRIGHT_IMAGE_ETCD", "an image built from examples/etcd")
}

// OperatorImage returns the image of the example operator.
func OperatorImage(t *testing.T) string {
	return need(t, "PODWRIGHT_IMAGE_OPERATOR", "an image built from examples/operator/Dockerfile")
}

// EachImage runs a scenario in the subtests "old" and "new".
func EachImage(t *testing.T, scenario func(t *testing.T, image string)) {
	t.Run("old", func(t *testing.T) { scenario(t, OldImage(t)) })
	t.Run("new", func(t *testing.T) { scenario(t, NewImage(t)) })
}

func need(t *testing.T, variable, what string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Fatalf("set %s to %s", variable, what)
	}
	return value
}

// New makes a fresh namespace, which is removed when the test ends. If the test failed, the Pods'
// logs and the events are printed first.
func New(t *testing.T) *Env {
	t.Helper()
	log.SetLogger(logr.Discard())
	e := &Env{T: t, started: time.Now()}
	// There is no fallback to ~/.kube/config, which may well name a cluster that matters.
	data, err := os.ReadFile(need(t, "KUBECONFIG", "the kubeconfig file of a cluster for tests"))
	e.Must(err)
	e.Config, err = clientcmd.RESTConfigFromKubeConfig(data)
	e.Must(err)
	e.Config.WarningHandler = rest.NoWarnings{}
	e.Config.QPS = -1
	e.Client, err = client.New(e.Config, client.Options{})
	e.Must(err)
	e.core, err = corev1client.NewForConfig(e.Config)
	e.Must(err)

	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: "podwright-e2e-",
		Labels:       map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}
	e.Must(e.Client.Create(context.Background(), namespace))
	e.Namespace = namespace.Name
	t.Cleanup(func() { e.remove(namespace) })
	// No Pod is admitted before its ServiceAccount exists.
	e.Await("the namespace "+e.Namespace, func() error { return e.Get("default", &corev1.ServiceAccount{}) })
	return e
}

// remove waits for the Pods to be gone, so that the next scenario has the node to itself.
func (e *Env) remove(namespace *corev1.Namespace) {
	if e.T.Failed() {
		e.Dump()
	}
	ctx := context.Background()
	e.Must(e.Client.Delete(ctx, namespace))
	e.Await("the Pods to be gone", func() error {
		pods, err := e.Pods(nil)
		if err != nil || len(pods) == 0 {
			return err
		}
		// A grace period of 0 would remove the object while its processes still run.
		if err := e.Client.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(e.Namespace), client.GracePeriodSeconds(1)); err != nil {
			return err
		}
		return fmt.Errorf("%d are left", len(pods))
	})
}

// Must fails the test on an error.
func (e *Env) Must(err error) {
	e.T.Helper()
	if err != nil {
		e.T.Fatal(err)
	}
}

// Await repeats check until it returns nil, for as long as [Patience].
func (e *Env) Await(what string, check func() error) {
	e.T.Helper()
	e.AwaitFor(Patience, what, check)
}

// AwaitFor is like [Env.Await] with a time-out of its own.
func (e *Env) AwaitFor(timeout time.Duration, what string, check func() error) {
	e.T.Helper()
	e.poll(timeout, checkInterval, what, check)
}

func (e *Env) poll(timeout, interval time.Duration, what string, check func() error) {
	e.T.Helper()
	start := time.Now()
	for err := check(); err != nil; err = check() {
		if time.Since(start) > timeout {
			e.T.Fatalf("waited %v for %s: %v", timeout, what, err)
		}
		time.Sleep(interval)
	}
	e.T.Logf("at %v, after %v: %s", time.Since(e.started).Round(time.Second), time.Since(start).Round(time.Second), what)
}
