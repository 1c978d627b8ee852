package driver

import (
	"cmp"
	"errors"
	"reflect"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Operator is a whole controller for a namespaced resource that asks for one cluster. R is a pointer
// to the resource's type, which has a field "spec" and the status subresource.
//
// [Operator.Webhook] makes it an admission webhook too.
type Operator[R client.Object] struct {
	// Model sets a cluster's Spec and then its Engine, from the resource. The rest is filled in already.
	// It may be given an earlier spec, and must change nothing but the cluster. Its error is reported as the spec's fault.
	Model func(resource R, cluster *model.Cluster) error
	// Status returns the resource's status.
	Status func(resource R) *Status
	// Environment is that of every cluster. Its Tenant holds the allow-lists for specs, which by default are empty.
	// The operator decides Encrypt itself: it is set for a new cluster, and never changes for one that has started.
	Environment model.Environment
	// TrustSpecs lets whoever writes the resource do all that the operator can, such as mount a node's disk or bind
	// the operator's role. Set it only if they are all administrators. Environment.Tenant must then be nil.
	TrustSpecs bool
	// Finalizer, if set, keeps a deleted resource until its members have stopped in order and the
	// agent's objects are gone. Without one, garbage collection takes what it owns, and every PVC stays.
	Finalizer string
	// Passwords makes a new cluster's passwords, unless its spec names their Secret, and holds the
	// cluster back until its other Secrets exist. It also keeps a Secret, with the password, for each of the
	// engine's connections. Like certificates, it takes the rights to get, create and update Secrets.
	Passwords bool
	// FieldManager is that of [Driver].
	FieldManager string
}

// defaultWorkers is enough for some to wait for a slow webhook while the others go on.
const defaultWorkers = 8

// Register adds the controller and its watches to a manager, whose scheme must know R. Unless the manager's
// options say otherwise, it reconciles eight resources at once.
func (o Operator[R]) Register(mgr manager.Manager) error {
	resource, err := newResource[R]()
	switch {
	case err != nil:
		return err
	case o.Model == nil || o.Status == nil:
		return errors.New("driver: set Operator.Model and Operator.Status")
	case o.TrustSpecs && o.Environment.Tenant != nil:
		return errors.New("driver: set either Operator.TrustSpecs or Environment.Tenant")
	}
	kind, err := mgr.GetClient().GroupVersionKindFor(resource)
	if err != nil {
		return err
	}
	options := mgr.GetControllerOptions()
	workers := cmp.Or(options.GroupKindConcurrency[kind.GroupKind().String()], options.MaxConcurrentReconciles, defaultWorkers)
	r := &reconciler[R]{
		Operator: o,
		driver: &Driver{
			Client: promptClient{Client: mgr.GetClient(), informers: mgr.GetCache(), live: mgr.GetAPIReader()},
			Live:   mgr.GetAPIReader(), Events: mgr.GetEventRecorder("podwright"), FieldManager: o.FieldManager,
		},
		watches: &watches{manager: mgr, queue: newQueue(workers), kind: kind, keys: naming.KeysFor(o.Environment.LabelDomain)},
	}
	r.watches.controller, err = controller.New(strings.ToLower(kind.Kind), mgr, controller.Options{
		Reconciler: r, MaxConcurrentReconciles: workers, NewQueue: r.watches.queue.start,
	})
	if err != nil {
		return err
	}
	return errors.Join(r.watches.start(), registerMetrics())
}

// Cluster returns the model that the controller makes of a resource's spec, for tests and for tools such as
// podwright.Render. The error is the fault that the status would show. The model has no Owner, since that takes
// a resource that the server has stored.
func (o Operator[R]) Cluster(resource R) (*model.Cluster, error) {
	if o.Model == nil || o.Status == nil {
		return nil, errors.New("driver: set Operator.Model and Operator.Status")
	}
	made := o.encrypting(!o.Status(resource).NoDefaultTLS).model(resource, nil, nil)
	if made.fieldErr != nil {
		return nil, made.fieldErr
	}
	return made.cluster, nil
}

func newResource[R client.Object]() (resource R, _ error) {
	if reflect.TypeFor[R]().Kind() != reflect.Pointer {
		return resource, errors.New("driver: an Operator's type must be a pointer to the resource")
	}
	return reflect.New(reflect.TypeFor[R]().Elem()).Interface().(R), nil
}
