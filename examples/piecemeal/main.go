// Command piecemeal is a StatefulSet operator with its own resource, labels, Pods and scripts. From Podwright it takes
// its Services, restores and scale-outs, and no engine. docs/stand-alone.md goes through it.
package main

import (
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/podwright/podwright/examples/piecemeal/store"
)

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.19.0 object crd:maxDescLen=0 paths=./... output:crd:dir=config

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	store.AddToScheme(scheme.Scheme)
	config := ctrl.GetConfigOrDie()
	manager, err := ctrl.NewManager(config, ctrl.Options{Metrics: server.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	// The manager's cache serves only its watches.
	uncached, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	err = ctrl.NewControllerManagedBy(manager).For(&store.Store{}).Owns(&appsv1.StatefulSet{}).Owns(&batchv1.Job{}).Complete(store.Reconciler{Client: uncached})
	if err != nil {
		return err
	}
	return manager.Start(ctrl.SetupSignalHandler())
}
