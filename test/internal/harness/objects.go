package harness

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Meta names an object of the namespace.
func (e *Env) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: e.Namespace}
}

// Get reads an object of the namespace.
func (e *Env) Get(name string, object client.Object) error {
	return e.Client.Get(context.Background(), client.ObjectKey{Namespace: e.Namespace, Name: name}, object)
}

// Apply applies objects in order, on the server. Each must have its kind set.
func (e *Env) Apply(objects ...plan.Object) {
	e.T.Helper()
	for _, object := range objects {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object.DeepCopyObject())
		e.Must(err)
		delete(fields, "status")
		desired := client.ApplyConfigurationFromUnstructured(&unstructured.Unstructured{Object: fields})
		if err := e.Client.Apply(context.Background(), desired, client.FieldOwner("e2e"), client.ForceOwnership); err != nil {
			e.T.Fatalf("applying %T %s: %v", object, object.GetName(), err)
		}
	}
}

// Delete deletes objects, and waits until each is gone or has been replaced.
func (e *Env) Delete(objects ...client.Object) {
	e.T.Helper()
	for _, object := range objects {
		if err := e.Get(object.GetName(), object); !apierrors.IsNotFound(err) {
			e.Must(err)
			e.Must(client.IgnoreNotFound(e.Client.Delete(context.Background(), object)))
		}
	}
	for _, object := range objects {
		uid := object.GetUID()
		e.Await(object.GetName()+" to be gone", func() error {
			if err := e.Get(object.GetName(), object); err != nil || object.GetUID() != uid {
				return client.IgnoreNotFound(err)
			}
			return fmt.Errorf("%T is still there", object)
		})
	}
}

// Secret creates or updates a Secret.
func (e *Env) Secret(name string, values map[string]string) {
	e.T.Helper()
	secret := &corev1.Secret{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"}, ObjectMeta: e.Meta(name), Data: map[string][]byte{}}
	for key, value := range values {
		secret.Data[key] = []byte(value)
	}
	e.Apply(secret)
}

// CreateSecrets gives random passwords to the Secrets that a cluster lists and that do not exist yet.
// Those that cannot be generated must exist.
func (e *Env) CreateSecrets(cluster *model.Cluster) {
	e.T.Helper()
	secrets, err := podwright.Secrets(cluster)
	e.Must(err)
	for _, secret := range secrets {
		if err := e.Get(secret.Name, &corev1.Secret{}); !secret.Generated || !apierrors.IsNotFound(err) {
			e.Must(err)
			continue
		}
		values := map[string]string{}
		for _, key := range secret.Keys {
			values[key] = rand.Text()
		}
		e.Secret(secret.Name, values)
	}
}

// Pods lists the namespace's Pods that have the labels, by name.
func (e *Env) Pods(labels map[string]string) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := e.Client.List(context.Background(), &pods, client.InNamespace(e.Namespace), client.MatchingLabels(labels))
	return pods.Items, err
}

// Ready reports whether a Pod is ready and not on its way out.
func Ready(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// AwaitMembers waits until one primary and so many replicas are ready, by their role labels, and
// returns their Pods' names. The cluster must have its engine.
func (e *Env) AwaitMembers(cluster *model.Cluster, replicas int) (string, []string) {
	e.T.Helper()
	c := model.Default(cluster)
	keys, roles := naming.KeysFor(c.Environment.LabelDomain), c.Engine.Primary
	var ready map[string][]string
	e.Await(fmt.Sprintf("a primary and %d replicas", replicas), func() error {
		pods, err := e.Pods(keys.MemberSelector(c.Name))
		ready = map[string][]string{}
		for _, pod := range pods {
			if role := pod.Labels[keys.Role]; Ready(&pod) {
				ready[role] = append(ready[role], pod.Name)
			}
		}
		if err == nil && (len(ready[roles.PrimaryRole]) != 1 || len(ready[roles.ReplicaRole]) != replicas) {
			return fmt.Errorf("the ready Pods by role are %v", ready)
		}
		return err
	})
	return ready[roles.PrimaryRole][0], ready[roles.ReplicaRole]
}
