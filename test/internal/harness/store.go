package harness

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/examples/piecemeal/store"
)

// Store is a resource of examples/piecemeal, whose reconciler the test calls.
type Store struct {
	// Object is the resource as the last reconcile left it.
	Object *store.Store
	env    *Env
}

// NewStore installs the example's CRD, and creates the store shop with a PVC for its backups.
func NewStore(t *testing.T, c client.Client, namespace string, spec store.Spec) *Store {
	t.Helper()
	e := &Env{T: t, Client: c, Namespace: namespace, started: time.Now()}
	store.AddToScheme(c.Scheme())
	_, source, _, _ := runtime.Caller(0)
	text, err := os.ReadFile(filepath.Join(filepath.Dir(source), "../../../examples/piecemeal/config/stores.example.com_stores.yaml"))
	e.Must(err)
	crd := &unstructured.Unstructured{}
	e.Must(yaml.Unmarshal(text, crd))
	e.Apply(crd)

	spec.Backups = "backups"
	e.Must(c.Create(t.Context(), &corev1.PersistentVolumeClaim{ObjectMeta: e.Meta(spec.Backups), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("2Gi")}},
	}}))
	s := &Store{Object: &store.Store{ObjectMeta: metav1.ObjectMeta{Name: "shop", Namespace: namespace}, Spec: spec}, env: e}
	e.Await("the CRD to be served", func() error { return c.Create(t.Context(), s.Object) })
	return s
}

// Reconcile runs the operator once, and reads the resource again.
func (s *Store) Reconcile() error {
	request := reconcile.Request{NamespacedName: client.ObjectKeyFromObject(s.Object)}
	_, err := store.Reconciler{Client: s.env.Client}.Reconcile(s.env.T.Context(), request)
	s.Object = &store.Store{}
	s.env.Must(s.env.Get(request.Name, s.Object))
	return err
}

// Edit sends the resource a merge patch.
func (s *Store) Edit(patch string) {
	s.env.Must(s.env.Client.Patch(s.env.T.Context(), s.Object, client.RawPatch(types.MergePatchType, []byte(patch))))
}

// LoseStatus empties the resource's status, as restoring it from Git would.
func (s *Store) LoseStatus() {
	s.env.Must(s.env.Client.Status().Patch(s.env.T.Context(), s.Object, client.RawPatch(types.MergePatchType, []byte(`{"status": null}`))))
}
