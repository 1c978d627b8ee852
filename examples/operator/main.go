// Command operator is a complete PostgreSQL operator on Podwright. docs/operator.md says how to run it.
package main

import (
	"context"
	"flag"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/examples/operator/api"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.19.0 object crd:maxDescLen=0,generateEmbeddedObjectMeta=true rbac:roleName=podwright-operator paths=./... output:crd:dir=config output:rbac:dir=config

// +kubebuilder:rbac:groups=example.podwright.dev,resources=databases,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=example.podwright.dev,resources=databases/status;databases/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=pods;persistentvolumeclaims;services;endpoints;configmaps;serviceaccounts,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=pods/resize,verbs=patch
// +kubebuilder:rbac:groups="",resources=endpoints/restricted,verbs=create
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get;create
// +kubebuilder:rbac:groups=batch,resources=jobs;cronjobs,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=rbac.authorization.k8s.io,resources=roles;rolebindings,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=policy,resources=poddisruptionbudgets,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=discovery.k8s.io,resources=endpointslices,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshots,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshotclasses,verbs=get;list;watch
// +kubebuilder:rbac:groups=storage.k8s.io,resources=storageclasses,verbs=get;list;watch
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,verbs=get;create;update
// +kubebuilder:rbac:groups="";events.k8s.io,resources=events,verbs=create;patch

func main() {
	var environment model.Environment
	namespace := flag.String("namespace", "", "the only namespace to watch (default all)")
	leaseNamespace := flag.String("lease-namespace", "default", "where the leader election's Lease lives")
	metricsAddress := flag.String("metrics-address", "0", "where to serve metrics, or 0 for nowhere")
	flag.StringVar(&environment.DNSDomain, "dns-domain", "", "the Kubernetes cluster's DNS domain (default cluster.local)")
	flag.BoolVar(&environment.OpenShift, "openshift", false, "leave user and group IDs to the platform")
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil)))

	api.AddToScheme(scheme.Scheme)
	options := ctrl.Options{
		Cache:          cache.Options{DefaultTransform: cache.TransformStripManagedFields()},
		Metrics:        metrics.Options{BindAddress: *metricsAddress},
		LeaderElection: true, LeaderElectionID: "podwright-example-operator", LeaderElectionNamespace: *leaseNamespace,
		LeaderElectionReleaseOnCancel: true,
	}
	if *namespace != "" {
		options.Cache.DefaultNamespaces = map[string]cache.Config{*namespace: {}}
	}
	if err := run(ctrl.SetupSignalHandler(), options, environment); err != nil {
		ctrl.Log.Error(err, "the operator stops")
		os.Exit(1)
	}
}

func run(ctx context.Context, options ctrl.Options, environment model.Environment) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	manager, err := ctrl.NewManager(config, options)
	if err != nil {
		return err
	}
	r := &reconciler{environment: environment, Driver: driver.Driver{
		Client: manager.GetClient(), Live: manager.GetAPIReader(), Events: manager.GetEventRecorder("podwright"),
	}}
	build := ctrl.NewControllerManagedBy(manager).For(&api.Database{}).WithOptions(controller.Options{MaxConcurrentReconciles: 4})
	for _, kind := range []client.Object{
		&corev1.Pod{}, &corev1.Service{}, &corev1.ConfigMap{}, &corev1.ServiceAccount{}, &rbacv1.Role{}, &rbacv1.RoleBinding{},
		&policyv1.PodDisruptionBudget{}, &batchv1.Job{}, &batchv1.CronJob{},
	} {
		build = build.Owns(kind)
	}
	// Claims have no owner, so their label leads back.
	build = build.Watches(&corev1.PersistentVolumeClaim{}, handler.EnqueueRequestsFromMapFunc(r.databaseOf))
	if err := build.Complete(reconcile.AsReconciler(manager.GetClient(), r)); err != nil {
		return err
	}
	return manager.Start(ctx)
}

// databaseOf misses a Database whose name had to be shortened for its label. That one is still
// reconciled by its Pods' events, and again while it waits.
func (r *reconciler) databaseOf(_ context.Context, claim client.Object) []reconcile.Request {
	name := claim.GetLabels()[naming.KeysFor(r.environment.LabelDomain).Cluster]
	if name == "" {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: claim.GetNamespace(), Name: name}}}
}
