//go:build scripts

package scripts_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/go-logr/logr"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// startAPIServer gives the members a real place for their lock and their facts.
func startAPIServer(t *testing.T) *rest.Config {
	need(t, "etcd and kubernetes-server from conda-forge", "etcd", "kube-apiserver")
	log.SetLogger(logr.Discard())
	server := &envtest.Environment{UseExistingCluster: new(false), ControlPlaneStartTimeout: 3 * time.Minute, ControlPlaneStopTimeout: time.Minute}
	server.ControlPlane.Etcd = &envtest.Etcd{}
	server.ControlPlane.Etcd.Path, _ = exec.LookPath("etcd")
	server.ControlPlane.GetAPIServer().Path, _ = exec.LookPath("kube-apiserver")
	config, err := server.Start()
	must(t, err)
	t.Cleanup(func() { must(t, server.Stop()) })
	return config
}

// node plays the kubelet for one cluster. It runs the containers of the rendered Pods as processes, under the
// rendered Role. Each Pod has a loopback address, and a directory into which its paths are moved.
type node struct {
	*testing.T
	kube    client.Client
	cluster *model.Cluster
	engine  func(*model.Cluster) (model.Engine, error)
	// secrets holds each key by "Secret/key". A running Pod sees a change once it is synced.
	secrets map[string]string

	// upgraded is the upgrade that new Pods are told of.
	upgraded int64

	dir, network string
	api          *url.URL
	pods         map[string]*hostPod
}

type hostPod struct {
	*corev1.Pod
	dir, ip    string
	paths      *strings.Replacer
	containers map[string]*exec.Cmd
	// projected holds the files that the last sync wrote.
	projected map[string]string
}

func newNode(t *testing.T, config *rest.Config, cluster *model.Cluster, engine func(*model.Cluster) (model.Engine, error)) *node {
	n := &node{T: t, cluster: cluster, engine: engine, secrets: map[string]string{}, dir: openDir(t), pods: map[string]*hostPod{}}
	n.network = fmt.Sprintf("127.%d.%d.", 1+rand.IntN(254), rand.IntN(256))
	var err error
	n.kube, err = client.New(config, client.Options{})
	must(t, err)
	n.api, err = url.Parse(config.Host)
	must(t, err)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "store-"}}
	must(t, n.kube.Create(t.Context(), namespace))
	cluster.Namespace = namespace.Name
	for _, obj := range n.render() {
		if kind := plan.RefOf(obj).Kind; kind == "ServiceAccount" || kind == "Role" || kind == "RoleBinding" {
			must(t, n.kube.Create(t.Context(), obj))
		}
	}
	for _, credential := range cluster.Engine.Credentials {
		n.setPassword(credential.Key, "first "+credential.Key)
	}
	token := &authenticationv1.TokenRequest{}
	must(t, n.kube.SubResource("token").Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: n.meta(naming.ServiceAccount(cluster.Name))}, token))
	n.write(n.dir+"/account/token", token.Status.Token)
	n.write(n.dir+"/account/ca.crt", string(config.CAData))
	n.write(n.dir+"/kubeconfig", fmt.Sprintf(`{current-context: kind-kind, contexts: [{name: kind-kind, context: {cluster: c, user: u}}],
  clusters: [{name: c, cluster: {server: "https://%s", certificate-authority: %s/account/ca.crt}}], users: [{name: u, user: {token: %s}}]}`, n.api.Host, n.dir, token.Status.Token))
	// This stands in for the peer Service's DNS name.
	n.write(n.dir+"/bin/getent", "#!/bin/sh\nfor file in "+n.dir+`/*/address; do echo "$(cat "$file") STREAM"; done`)
	resolver, err := os.ReadFile("testdata/sitecustomize.py")
	must(t, err)
	n.write(n.dir+"/python/sitecustomize.py", string(resolver))
	t.Cleanup(n.cleanUp)
	return n
}

func (n *node) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: n.cluster.Namespace}
}

func (n *node) setPassword(key, value string) {
	n.secrets[naming.Credentials(n.cluster.Name)+"/"+key] = value
}

func (n *node) password(key string) string {
	return n.secrets[naming.Credentials(n.cluster.Name)+"/"+key]
}

func (n *node) render() []plan.Object {
	objects, err := build.SteadyState(n.resolved(), false)
	must(n.T, err)
	return objects
}

func (n *node) resolved() *resolve.Resolved {
	var err error
	n.cluster.Engine, err = n.engine(n.cluster)
	must(n.T, err)
	c, err := resolve.Cluster(n.cluster)
	must(n.T, err)
	return c
}

// write replaces a file in one step, as the kubelet does.
func (n *node) write(path, text string) {
	must(n.T, os.MkdirAll(filepath.Dir(path), 0o755))
	draft := filepath.Join(filepath.Dir(path), ".draft")
	// A process that is forked while the file is open would make it too busy to run.
	syscall.ForkLock.RLock()
	err := os.WriteFile(draft, []byte(text), 0o755)
	syscall.ForkLock.RUnlock()
	must(n.T, err)
	must(n.T, os.Rename(draft, path))
}

func (n *node) place(pod *corev1.Pod, ip string) *hostPod {
	p := &hostPod{Pod: pod, dir: n.dir + "/" + pod.Name, ip: ip, containers: map[string]*exec.Cmd{}}
	p.paths = strings.NewReplacer("/podwright/", p.dir+"/", "/pgdata", p.dir+"/pgdata", "/tmp/postgresql", p.dir+"/run", "/tmp/valkey", p.dir+"/run",
		"/tmp/mongodb", p.dir+"/run", "/data/mongodb", p.dir+"/pgdata/mongodb", "--bind_ip=localhost,", "--bind_ip=", `"listen": "*:`, `"listen": "`+ip+":",
		"/var/run/secrets/kubernetes.io/serviceaccount", n.dir+"/account", "/var/run/secrets/labeller", n.dir+"/account", "/dev/termination-log", p.dir+"/ended")
	for _, dir := range []string{p.dir, p.dir + "/pgdata", p.dir + "/monitor", p.dir + "/roles"} {
		must(n.T, os.MkdirAll(dir, 0o777))
		must(n.T, os.Chmod(dir, 0o777))
	}
	hosts := "connect-to = localhost:8008:" + ip + ":8008\n"
	for member := range *n.cluster.Spec.Members {
		hosts += fmt.Sprintf("connect-to = %s.peers:8008:%s%d:8008\n", naming.Member(n.cluster.Name, member), n.network, member+1)
	}
	n.write(p.dir+"/.curlrc", hosts)
	if former := n.pods[pod.Name]; former != nil {
		p.projected = former.projected
	}
	n.pods[pod.Name] = p
	n.sync(pod.Name)
	return p
}

// sync brings the Pods' mounted files and Secrets up to date.
func (n *node) sync(names ...string) {
	var shared map[string]string
	for _, obj := range n.render() {
		if configMap, ok := obj.(*corev1.ConfigMap); ok && configMap.Name == naming.ConfigMap(n.cluster.Name) {
			shared = configMap.Data
		}
	}
	for _, name := range names {
		p, files := n.pods[name], maps.Clone(shared)
		maps.Copy(files, n.cluster.Engine.GroupFiles[p.Labels[naming.KeysFor("").Group]])
		n.project(p, files)
		for _, mount := range p.Spec.Containers[0].VolumeMounts {
			if mounted := n.secretFiles(p, mount.Name); mounted != nil {
				n.swap(p.paths.Replace(mount.MountPath), mounted)
			}
		}
	}
}

// project lays a ConfigMap out as the kubelet does: each name is a link through ..data, which changes in one step.
func (n *node) project(p *hostPod, files map[string]string) {
	dir, texts := p.dir+"/files/", map[string]string{}
	for file, text := range files {
		texts[file] = p.paths.Replace(text)
	}
	if maps.Equal(texts, p.projected) {
		return
	}
	must(n.T, os.MkdirAll(dir, 0o755))
	former, _ := os.Readlink(dir + "..data")
	n.swap(dir+"..data", texts)
	for file := range files {
		if _, err := os.Lstat(dir + file); err != nil {
			must(n.T, os.Symlink("..data/"+file, dir+file))
		}
	}
	for file := range p.projected {
		if _, kept := files[file]; !kept {
			must(n.T, os.Remove(dir+file))
		}
	}
	must(n.T, os.RemoveAll(former))
	p.projected = texts
}

// secretFiles returns nil for a volume that does not come from Secrets.
func (n *node) secretFiles(p *hostPod, name string) map[string]string {
	var files map[string]string
	add := func(secret string, items []corev1.KeyToPath) {
		if files == nil {
			files = map[string]string{}
		}
		for full, value := range n.secrets {
			key, ours := strings.CutPrefix(full, secret+"/")
			if ours && items == nil {
				files[key] = value
			}
			for _, item := range items {
				if ours && item.Key == key {
					files[item.Path] = value
				}
			}
		}
	}
	for _, volume := range p.Spec.Volumes {
		switch {
		case volume.Name != name:
		case volume.Secret != nil:
			add(volume.Secret.SecretName, volume.Secret.Items)
		case volume.Projected != nil:
			for _, source := range volume.Projected.Sources {
				if source.Secret != nil {
					add(source.Secret.Name, source.Secret.Items)
				}
			}
		}
	}
	return files
}

// swap replaces all of a directory's files at once.
func (n *node) swap(dir string, files map[string]string) {
	version := dir + "." + strconv.Itoa(rand.Int())
	must(n.T, os.Mkdir(version, 0o755))
	for name, text := range files {
		n.write(version+"/"+name, text)
	}
	if _, has := files["tls.key"]; has {
		// PostgreSQL refuses a key that others can read.
		must(n.T, os.Chmod(version+"/tls.key", 0o600))
		if os.Geteuid() == 0 {
			must(n.T, os.Chown(version+"/tls.key", nobody, nobody))
		}
	}
	must(n.T, os.Symlink(version, dir+".link"))
	must(n.T, os.Rename(dir+".link", dir))
}

// command runs in a container, and inherits only PATH.
func (n *node) command(p *hostPod, container *corev1.Container, words ...string) *exec.Cmd {
	values := map[string]string{"metadata.name": p.Name, "metadata.namespace": n.cluster.Namespace, "status.podIP": p.ip, "metadata.uid": "uid-" + p.Name}
	var env, known []string
	for _, variable := range container.Env {
		value := p.paths.Replace(strings.NewReplacer(known...).Replace(variable.Value))
		if from := variable.ValueFrom; from != nil && from.FieldRef != nil {
			value = values[from.FieldRef.FieldPath]
		} else if from != nil {
			value = n.secrets[from.SecretKeyRef.Name+"/"+from.SecretKeyRef.Key]
		}
		env, known = append(env, variable.Name+"="+value), append(known, "$("+variable.Name+")", value)
	}
	cmd := exec.Command(p.paths.Replace(words[0]), words[1:]...)
	cmd.Dir, cmd.WaitDelay = p.dir, time.Second
	cmd.Env = append(env, "PATH="+n.dir+"/bin:"+programsOf(container.Image)+os.Getenv("PATH"), "CURL_HOME="+p.dir, "PODWRIGHT_PEER_DOMAIN=peers",
		"PYTHONPATH="+n.dir+"/python", "MEMBER_NETWORK="+n.network,
		"KUBERNETES_SERVICE_HOST="+n.api.Hostname(), "KUBERNETES_SERVICE_PORT="+n.api.Port(),
		// Without an authority, Patroni passes over any token that this machine has, and reads the kubeconfig.
		"PATRONI_KUBERNETES_CACERT="+n.dir+"/none", "KUBECONFIG="+n.dir+"/kubeconfig",
		"VALKEY_BIND="+p.ip, "VALKEY_VOLUME="+p.dir, "VALKEY_RUN_DIR="+p.dir+"/run")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

// start gives members new Pods, on whatever data they had.
func (n *node) start(members ...int32) {
	var started []*hostPod
	for _, member := range members {
		for _, obj := range n.render() {
			if pod, ok := obj.(*corev1.Pod); ok && pod.Name == naming.Member(n.cluster.Name, member) {
				if n.upgraded > 0 {
					build.Upgraded(pod, n.upgraded)
				}
				p := n.place(pod, n.network+strconv.Itoa(int(member)+1))
				must(n.T, os.RemoveAll(p.dir+"/run"))
				must(n.T, n.kube.Create(n.Context(), pod.DeepCopy()))
				n.write(p.dir+"/address", p.ip)
				started = append(started, p)
			}
		}
	}
	for _, p := range started {
		n.launch(p)
	}
}

// launch starts a Pod's containers.
func (n *node) launch(p *hostPod) {
	output, err := os.OpenFile(p.dir+"/log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	must(n.T, err)
	for _, container := range append(p.Spec.InitContainers, p.Spec.Containers...) {
		cmd := n.command(p, &container, container.Command...)
		cmd.Stdout, cmd.Stderr = output, output
		must(n.T, cmd.Start())
		p.containers[container.Name] = cmd
	}
	must(n.T, output.Close())
}

// stop deletes a member's Pod as the kubelet does, with the image's stop signal.
func (n *node) stop(name string, signal syscall.Signal) {
	p := n.pods[name]
	main := p.containers[p.Spec.Containers[0].Name]
	must(n.T, main.Process.Signal(signal))
	overdue := time.AfterFunc(2*time.Minute, func() { _ = main.Process.Kill() })
	must(n.T, main.Wait())
	overdue.Stop()
	n.crash(name)
	must(n.T, n.kube.Delete(n.Context(), p.Pod))
	must(n.T, os.Remove(p.dir+"/address"))
}

// crash kills a Pod's processes, and leaves its object, as the death of a node does.
func (n *node) crash(name string) {
	p := n.pods[name]
	for _, cmd := range p.containers {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	}
	wasRunning := len(p.containers) > 0
	clear(p.containers)
	// PostgreSQL has left the process group. It removes this file as it ends.
	lock := p.dir + "/pgdata/" + cmp.Or(n.cluster.Engine.DataDirectory, "data") + "/postmaster.pid"
	var pid int
	if text, err := os.ReadFile(lock); err == nil && wasRunning {
		_, _ = fmt.Sscan(string(text), &pid)
	}
	if pid < 2 || syscall.Kill(pid, syscall.SIGQUIT) != nil {
		return
	}
	for range 300 {
		if _, err := os.Stat(lock); err != nil {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (n *node) cleanUp() {
	for name, p := range n.pods {
		if text, err := os.ReadFile(p.dir + "/log"); err == nil && n.Failed() {
			n.Logf("the end of the log of %s:\n%s", name, text[max(0, len(text)-6000):])
		}
		n.crash(name)
	}
}

func combined(cmd *exec.Cmd) (string, error) {
	output, err := cmd.CombinedOutput()
	return strings.TrimSpace(string(output)), err
}

// task returns the command of a task's Job, whose primary Service leads to a member.
func (n *node) task(name model.TaskName, primary string, env ...string) *exec.Cmd {
	n.render()
	// A member's Pod has what a Job's has, and more.
	pod := n.pods[primary].DeepCopy()
	pod.Name = "job-" + strconv.Itoa(len(n.pods))
	p, task := n.place(pod, "127.0.0.1"), n.cluster.Engine.Tasks[name].Container
	cmd := n.command(p, &pod.Spec.Containers[0], task.Command...)
	// A task names the primary's files by its own paths, which are the same in every real Pod.
	cmd.Env = append(cmd.Env, "PGPASSFILE="+n.pods[primary].dir+"/run/"+pod.Name+".pgpass")
	cmd.Env = append(append(cmd.Env, "PODWRIGHT_TASK="+string(name), "PODWRIGHT_PRIMARY_HOST="+n.pods[primary].ip), env...)
	return cmd
}

// succeed fails the test unless a command does.
func (n *node) succeed(cmd *exec.Cmd) {
	n.Helper()
	if output, err := combined(cmd); err != nil {
		n.Fatalf("%s: %v\n%s", cmd.Path, err, output)
	}
}

// await repeats a question until the answer, or the error, holds the words.
func (n *node) await(what string, ask func() (string, error), words string) {
	n.Helper()
	began := time.Now()
	for {
		answer, err := ask()
		if strings.Contains(answer, words) {
			n.Logf("after %v: %s", time.Since(began).Round(time.Second), what)
			return
		}
		if n.requireRunning(); time.Since(began) > 2*time.Minute {
			n.Fatalf("waiting for %s: got %q and %v, want %q", what, answer, err, words)
		}
		time.Sleep(500 * time.Millisecond)
	}
}

func (n *node) requireRunning() {
	for name, p := range n.pods {
		for container, cmd := range p.containers {
			if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", cmd.Process.Pid)); err == nil && strings.Contains(string(stat), ") Z ") {
				n.Fatalf("the container %s of %s has ended", container, name)
			}
		}
	}
}

// status is what the planner makes of the Pods' labels and facts. It takes each Pod that has a role for ready.
func (n *node) status() podwright.Result {
	var pods corev1.PodList
	must(n.T, n.kube.List(n.Context(), &pods, client.InNamespace(n.cluster.Namespace)))
	var objects []plan.Object
	for i := range pods.Items {
		pod := &pods.Items[i]
		pod.APIVersion, pod.Kind = "v1", "Pod"
		if pod.Labels[naming.KeysFor("").Role] != "" {
			pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		}
		objects = append(objects, pod)
	}
	input := podwright.Input{Cluster: n.cluster}
	queries, err := podwright.Queries(input)
	must(n.T, err)
	input.Observed = plan.Observe(queries, objects)
	result, err := podwright.Next(input)
	must(n.T, err)
	return result
}

// awaitCondition waits for words in "Status Reason: message".
func (n *node) awaitCondition(kind, words string) {
	n.Helper()
	n.await(kind+" to say "+words, func() (string, error) {
		for _, c := range n.status().Conditions {
			if c.Type == kind {
				return fmt.Sprintf("%s %s: %s", c.Status, c.Reason, c.Message), nil
			}
		}
		return "", nil
	}, words)
}

// awaitPrimary returns the primary, once it is another than the former one.
func (n *node) awaitPrimary(former string) (primary string) {
	n.Helper()
	n.await("a primary", func() (string, error) {
		primary = cmp.Or(n.status().Primary, former)
		return strconv.FormatBool(primary != former), nil
	}, "true")
	return primary
}
