//go:build api

package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/examples/operator/api"
)

// TestMain lets the test binary be the operator too, so that it runs as a process of its own.
func TestMain(m *testing.M) {
	if os.Getenv("BE_THE_OPERATOR") != "" {
		operator.Passwords = os.Getenv("WITHOUT_PASSWORDS") == ""
		main()
		return
	}
	log.SetLogger(logr.Discard())
	api.AddToScheme(scheme.Scheme)
	utilruntime.Must(apiextensions.AddToScheme(scheme.Scheme))
	os.Exit(m.Run())
}

// server is an API server that the operator reaches through a proxy, with only its generated role.
type server struct {
	t          *testing.T
	kube       client.Client
	asOperator client.Client
	metrics    rest.Interface
	kubeconfig string
	// admin is the kubeconfig of an administrator.
	admin []byte

	mutex  sync.Mutex
	writes []string
	// requests counts all but watches and leader election, by method and resource.
	requests map[string]int
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startServer(t *testing.T) *server {
	apiServer, err := exec.LookPath("kube-apiserver")
	if err != nil {
		t.Fatal("etcd and kube-apiserver must be on PATH: install the conda-forge packages etcd and kubernetes-server")
	}
	environment := &envtest.Environment{
		UseExistingCluster: new(false), BinaryAssetsDirectory: filepath.Dir(apiServer),
		ControlPlaneStartTimeout: 3 * time.Minute, ControlPlaneStopTimeout: 3 * time.Minute,
		CRDInstallOptions: envtest.CRDInstallOptions{Paths: []string{crdFile}, MaxTime: time.Minute},
	}
	environment.ControlPlane.GetAPIServer().Configure().
		Set("service-cluster-ip-range", "10.96.0.0/16").
		Set("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	config, err := environment.Start()
	// The servers run even if they have refused the CRD.
	t.Cleanup(func() { must(t, environment.Stop()) })
	must(t, err)
	s := &server{t: t, admin: environment.KubeConfig, requests: map[string]int{}}
	s.kube, err = client.New(config, client.Options{})
	must(t, err)

	s.metrics = discovery.NewDiscoveryClientForConfigOrDie(config).RESTClient()

	role := &rbacv1.ClusterRole{}
	readYAML(t, "config/role.yaml", role)
	must(t, s.kube.Create(t.Context(), role))
	must(t, s.kube.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role.Name},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: "operator"}},
	}))
	user, err := environment.AddUser(envtest.User{Name: "operator"}, config)
	must(t, err)
	limited := rest.CopyConfig(user.Config())
	limited.QPS, limited.WarningHandler = -1, rest.NoWarnings{}
	s.asOperator, err = client.New(limited, client.Options{})
	must(t, err)
	s.proxy(user.Config())
	return s
}

// takeRight leaves the operator with no right on a resource.
func (s *server) takeRight(resource string) {
	role := &rbacv1.ClusterRole{}
	must(s.t, s.kube.Get(s.t.Context(), client.ObjectKey{Name: "podwright-operator"}, role))
	for i := range role.Rules {
		role.Rules[i].Resources = slices.DeleteFunc(role.Rules[i].Resources, func(name string) bool { return name == resource })
	}
	role.Rules = slices.DeleteFunc(role.Rules, func(rule rbacv1.PolicyRule) bool { return len(rule.Resources) == 0 })
	must(s.t, s.kube.Update(s.t.Context(), role))
}

func readYAML(t *testing.T, path string, into client.Object) {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	must(t, yaml.UnmarshalStrict(text, into))
}

func (s *server) proxy(config *rest.Config) {
	target, err := url.Parse(config.Host)
	must(s.t, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	forward.FlushInterval = -1
	forward.Transport, err = rest.TransportFor(config)
	must(s.t, err)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// Leader election writes all the time, and announces itself with a core event.
		if !r.URL.Query().Has("watch") && !strings.Contains(r.URL.Path, "/leases") && r.URL.Path != "/api/v1/namespaces/default/events" {
			s.mutex.Lock()
			if s.requests[r.Method+" "+particulars.ReplaceAllString(r.URL.Path, "$1")]++; r.Method != http.MethodGet {
				s.writes = append(s.writes, r.Method+" "+r.URL.Path)
			}
			s.mutex.Unlock()
		}
		forward.ServeHTTP(w, r)
	}))
	s.t.Cleanup(proxy.Close)
	s.kubeconfig = filepath.Join(s.t.TempDir(), "kubeconfig")
	must(s.t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{"test": {Server: proxy.URL}},
		Contexts: map[string]*clientcmdapi.Context{"test": {Cluster: "test"}}, CurrentContext: "test",
	}, s.kubeconfig))
}

var particulars = regexp.MustCompile(`.*/namespaces/[^/]+/([a-z]+/?).*`)

// cost returns the operator's requests so far, and the CPU seconds of the API server.
func (s *server) cost() (requests map[string]int, seconds float64) {
	text, err := s.metrics.Get().AbsPath("/metrics").DoRaw(s.t.Context())
	must(s.t, err)
	seconds, err = strconv.ParseFloat(string(regexp.MustCompile(`(?m)^process_cpu_seconds_total (.*)$`).FindSubmatch(text)[1]), 64)
	must(s.t, err)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return maps.Clone(s.requests), seconds
}

// takeWrites returns the operator's writes since the last call.
func (s *server) takeWrites() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	writes := s.writes
	s.writes = nil
	return writes
}

func (s *server) await(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(20 * time.Minute); !done(); time.Sleep(500 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatal("gave up waiting for", what)
		}
	}
}

type process struct {
	*exec.Cmd
	metrics string
	log     bytes.Buffer
}

func (s *server) startOperator(flags ...string) *process {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(s.t, err)
	must(s.t, free.Close())
	p := &process{metrics: free.Addr().String()}
	p.Cmd = exec.Command(os.Args[0], append(flags, "-kubeconfig", s.kubeconfig, "-metrics-address", p.metrics, "-watch-nodes")...)
	p.Env, p.Stderr = append(os.Environ(), "BE_THE_OPERATOR=1"), &p.log
	must(s.t, p.Start())
	s.t.Cleanup(func() {
		if p.stop(); s.t.Failed() {
			s.t.Logf("the end of the operator's log:\n%s", p.log.Bytes()[max(0, p.log.Len()-8000):])
		}
	})
	return p
}

// stop ends the operator, and returns its peak memory in KiB.
func (p *process) stop() int64 {
	if p.ProcessState == nil {
		_ = p.Process.Signal(syscall.SIGTERM)
		_ = p.Wait()
	}
	if usage, ok := p.ProcessState.SysUsage().(*syscall.Rusage); ok {
		return usage.Maxrss
	}
	return 0
}

// metric sums the series of a metric, or reads the one whose labels are given too. It is -1 while there is none.
func (p *process) metric(name string) int {
	response, err := http.Get(fmt.Sprintf("http://%s/metrics", p.metrics))
	if err != nil {
		return -1
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	sum := -1
	for _, match := range regexp.MustCompile(`(?m)^`+regexp.QuoteMeta(name)+`(?:\{.*\})? ([\d.e+]+)$`).FindAllSubmatch(text, -1) {
		value, _ := strconv.ParseFloat(string(match[1]), 64)
		sum = max(sum, 0) + int(value)
	}
	return sum
}

// idleAfter reports whether the operator has reconciled so many times, and has nothing left to do.
func (p *process) idleAfter(reconciles int) bool {
	return p.metric("controller_runtime_reconcile_total") >= reconciles &&
		p.metric("workqueue_depth") == 0 && p.metric("controller_runtime_active_workers") == 0
}
