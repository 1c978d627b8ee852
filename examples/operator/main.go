// Command operator is a complete PostgreSQL operator on Podwright. docs/tutorial-operator.md says how to install it.
package main

import (
	"cmp"
	"errors"
	"flag"
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/examples/operator/api"
	"github.com/podwright/podwright/model"
)

// operator is all that makes this program a database operator. Its tests can call operator.Cluster.
var operator = driver.Operator[*api.Database]{
	Model: func(db *api.Database, cluster *model.Cluster) (err error) {
		cluster.Spec = db.Spec.Spec
		cluster.Engine, err = postgres.Engine(cluster, db.Spec.Postgres)
		return err
	},
	Status:    func(db *api.Database) *driver.Status { return &db.Status },
	Finalizer: "example.podwright.dev/teardown",
	Passwords: true,
}

func main() {
	options := ctrl.Options{LeaderElection: true, LeaderElectionID: "podwright-example-operator", LeaderElectionReleaseOnCancel: true}
	options.Cache.DefaultTransform = driver.CacheTransform()
	flag.Func("namespace", "the only namespace to watch (default all)", func(name string) error {
		options.Cache.DefaultNamespaces = map[string]cache.Config{name: {}}
		return nil
	})
	flag.StringVar(&options.LeaderElectionNamespace, "lease-namespace", "default", "where the leader election's Lease lives")
	flag.StringVar(&options.Metrics.BindAddress, "metrics-address", "0", "where to serve metrics, or 0 for nowhere")
	flag.StringVar(&options.HealthProbeBindAddress, "health-address", "0", "where to serve /healthz and /readyz, or 0 for nowhere")
	environment := &operator.Environment
	flag.StringVar(&environment.DNSDomain, "dns-domain", "", "the Kubernetes cluster's DNS domain (default cluster.local)")
	flag.BoolVar(&environment.OpenShift, "openshift", false, "leave user and group IDs to the platform")
	flag.BoolVar(&environment.WatchNodes, "watch-nodes", false, "switch a primary over before its node is drained")
	flag.Func("tenant", "what specs may use, as in {claims: [backups]}, or null to trust them", func(text string) error {
		err := yaml.UnmarshalStrict([]byte(cmp.Or(text, "{}")), &environment.Tenant)
		operator.TrustSpecs = environment.Tenant == nil
		return err
	})
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	api.AddToScheme(scheme.Scheme)
	manager, err := ctrl.NewManager(ctrl.GetConfigOrDie(), options)
	if err == nil {
		err = errors.Join(operator.Register(manager), manager.AddHealthzCheck("ping", healthz.Ping), manager.AddReadyzCheck("ping", healthz.Ping))
	}
	if err == nil {
		err = manager.Start(ctrl.SetupSignalHandler())
	}
	if err != nil {
		log.Fatal(err)
	}
}
