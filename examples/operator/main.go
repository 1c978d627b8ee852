// Command operator is a complete PostgreSQL operator on Podwright. docs/tutorial-operator.md says how to install it.
package main

import (
	"cmp"
	"flag"
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/examples/operator/api"
	"github.com/podwright/podwright/model"
)

func main() {
	environment := model.Environment{Tenant: &model.Tenant{}}
	options := ctrl.Options{LeaderElection: true, LeaderElectionID: "podwright-example-operator", LeaderElectionReleaseOnCancel: true}
	options.Cache.DefaultTransform, options.Controller.MaxConcurrentReconciles = cache.TransformStripManagedFields(), 4
	flag.Func("namespace", "the only namespace to watch (default all)", func(name string) error {
		options.Cache.DefaultNamespaces = map[string]cache.Config{name: {}}
		return nil
	})
	flag.StringVar(&options.LeaderElectionNamespace, "lease-namespace", "default", "where the leader election's Lease lives")
	flag.StringVar(&options.Metrics.BindAddress, "metrics-address", "0", "where to serve metrics, or 0 for nowhere")
	flag.StringVar(&environment.DNSDomain, "dns-domain", "", "the Kubernetes cluster's DNS domain (default cluster.local)")
	flag.BoolVar(&environment.OpenShift, "openshift", false, "leave user and group IDs to the platform")
	flag.BoolVar(&environment.WatchNodes, "watch-nodes", false, "switch a primary over before its node is drained")
	flag.Func("tenant", "what specs may use, as in {claims: [backups]}, or null to trust them (default {})", func(text string) error {
		return yaml.UnmarshalStrict([]byte(cmp.Or(text, "{}")), &environment.Tenant)
	})
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	api.AddToScheme(scheme.Scheme)
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), options)
	if err != nil {
		log.Fatal(err)
	}
	operator := driver.Operator[*api.Database]{
		Model: func(db *api.Database, cluster *model.Cluster) (err error) {
			cluster.Spec = db.Spec.Spec
			cluster.Engine, err = postgres.Engine(cluster, db.Spec.Postgres)
			return err
		},
		Status:      func(db *api.Database) *driver.Status { return &db.Status },
		Environment: environment,
		Finalizer:   "example.podwright.dev/teardown",
		Passwords:   true,
	}
	if err = operator.Register(manager); err == nil {
		err = manager.Start(ctrl.SetupSignalHandler())
	}
	if err != nil {
		log.Fatal(err)
	}
}
