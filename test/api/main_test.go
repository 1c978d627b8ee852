// Package api_test runs Podwright's output against a real etcd and kube-apiserver. No controller,
// scheduler or kubelet runs, so a test plays whichever of them it needs.
package api_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

var (
	// config reaches the API server as its administrator.
	config *rest.Config
	// kube is an uncached client for the built-in kinds and for unstructured objects.
	kube client.Client
)

func TestMain(m *testing.M) {
	code, err := runWithAPIServer(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runWithAPIServer(m *testing.M) (code int, err error) {
	log.SetLogger(logr.Discard())
	environment, err := controlPlane()
	if err != nil {
		return 0, err
	}
	if config, err = environment.Start(); err != nil {
		return 0, fmt.Errorf("starting etcd and kube-apiserver: %w", err)
	}
	defer func() {
		if stopErr := environment.Stop(); err == nil {
			err = stopErr
		}
	}()
	if kube, err = client.New(config, client.Options{}); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

func controlPlane() (*envtest.Environment, error) {
	etcd, err := program("etcd")
	if err != nil {
		return nil, err
	}
	apiServer, err := program("kube-apiserver")
	if err != nil {
		return nil, err
	}
	const patience = 3 * time.Minute
	environment := &envtest.Environment{
		// Never the developer's own cluster, whatever the environment says.
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
	}
	environment.ControlPlane.Etcd = &envtest.Etcd{Path: etcd}
	server := environment.ControlPlane.GetAPIServer()
	server.Path = apiServer
	// Two families for dual-stack Services, and room for every test's addresses.
	server.Configure().Set("service-cluster-ip-range", "10.96.0.0/16,fd00:10:96::/112")
	// Envtest turns this admission off, but real clusters add a token volume to Pods with it.
	server.Configure().Disable("disable-admission-plugins")
	return environment, nil
}

func program(name string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		if path, err := exec.LookPath(filepath.Join(assets, name)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on PATH: install the conda-forge packages etcd and kubernetes-server, "+
		"or point KUBEBUILDER_ASSETS at the directory that setup-envtest prints", name)
}

// namespace returns a fresh namespace that enforces, and warns about, the restricted Pod Security Standard.
// It is never deleted, since no controller would empty it.
func namespace(t *testing.T) string {
	t.Helper()
	fresh := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-", Labels: map[string]string{
		"pod-security.kubernetes.io/enforce": "restricted",
		"pod-security.kubernetes.io/warn":    "restricted",
	}}}
	if err := kube.Create(t.Context(), fresh); err != nil {
		t.Fatal(err)
	}
	if err := kube.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "default", Namespace: fresh.Name}}); err != nil {
		t.Fatal(err)
	}
	return fresh.Name
}
