//go:build scripts

package scripts_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// operated is a node on which the driver decides what runs. It plays the scheduler, the kubelet, and the controllers of
// Jobs and PVCs, for whatever a plan has put in the API server.
type operated struct {
	*node
	driver driver.Driver
	state  model.State
	result podwright.Result
	// running holds the main process of each Pod and Job.
	running map[types.UID]*process
}

type process struct {
	host *hostPod
	cmd  *exec.Cmd
	// ended is closed once err is set.
	ended    chan struct{}
	err      error
	stopping bool
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func operate(n *node) *operated {
	o := &operated{node: n, driver: driver.Driver{Client: n.kube}, running: map[types.UID]*process{}}
	must(n.T, os.Mkdir(n.dir+"/repository", 0o777))
	must(n.T, os.Chmod(n.dir+"/repository", 0o777))
	// The name "primary" stands for the primary Service.
	n.cluster.Spec.Pod.Env = []corev1.EnvVar{{Name: "LD_PRELOAD", Value: "libnss_wrapper.so"}, {Name: "NSS_WRAPPER_HOSTS", Value: n.dir + "/hosts"}}
	n.Cleanup(func() {
		for _, p := range o.running {
			p.kill()
		}
	})
	return o
}

func (p *process) kill() {
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	<-p.ended
}

func (o *operated) addressOf(pod string) string {
	member, _ := naming.MemberOf(o.cluster.Name, pod)
	return o.network + strconv.Itoa(int(member)+1)
}

// settle turns until nothing is left to do, and done agrees.
func (o *operated) settle(what string, done func() bool) {
	o.Helper()
	began := time.Now()
	for o.turn(); o.result.Status != plan.Settled || done != nil && !done(); o.turn() {
		if o.result.Status == plan.Blocked || time.Since(began) > 10*time.Minute {
			o.Fatalf("waiting for %s:\n%s", what, o.result.Text())
		}
		time.Sleep(time.Second)
	}
	o.Logf("after %v: %s", time.Since(began).Round(time.Second), what)
}

func (o *operated) turn() {
	save := driver.Owner[model.State]{Save: func(_ context.Context, state model.State) error {
		o.state = state
		return nil
	}}
	result, err := o.driver.Cluster(o.Context(), podwright.Input{Cluster: o.cluster, State: o.state}, save)
	if o.result = result.Result; err != nil {
		// A labeller's patch can come between a plan's reading and its writing.
		o.Log(err)
		o.result.Status = plan.Progressing
	}
	for _, action := range o.result.Actions {
		if action.Ref.Kind == "Pod" || action.Ref.Kind == "Job" {
			o.Logf("%s %s: %s", action.Verb, action.Ref.Name, action.Reason)
		}
	}
	o.writeHosts()
	var (
		pvcs corev1.PersistentVolumeClaimList
		pods corev1.PodList
		jobs batchv1.JobList
	)
	for _, list := range []client.ObjectList{&pvcs, &pods, &jobs} {
		must(o.T, o.kube.List(o.Context(), list, client.InNamespace(o.cluster.Namespace)))
	}
	for i := range pvcs.Items {
		if pvc := &pvcs.Items[i]; pvc.Status.Phase != corev1.ClaimBound {
			o.patchStatus(pvc, `{"phase": "Bound"}`)
		}
	}
	for i := range pods.Items {
		o.runPod(&pods.Items[i])
	}
	for i := range jobs.Items {
		o.runJob(&jobs.Items[i])
	}
}

// primaryAddress refuses connections while the Service has no Pod. A missing name would be asked of the machine's DNS.
func (o *operated) primaryAddress() string {
	if names := o.behindPrimaryService(); len(names) > 0 {
		return o.addressOf(names[0])
	}
	return o.network + "250"
}

func (o *operated) writeHosts() {
	hosts := ""
	for member := range int32(9) {
		name := naming.Member(o.cluster.Name, member)
		hosts += o.addressOf(name) + " " + name + ".peers\n"
	}
	hosts += o.primaryAddress() + " primary\n"
	// nss_wrapper keeps the file open, so it is changed in place.
	if old, _ := os.ReadFile(o.dir + "/hosts"); string(old) != hosts {
		must(o.T, os.WriteFile(o.dir+"/hosts", []byte(hosts), 0o644))
	}
}

func (o *operated) patchStatus(obj client.Object, status string) {
	must(o.T, client.IgnoreNotFound(o.kube.Status().Patch(o.Context(), obj, client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`)))))
}

// mount gives a Pod the files that the plan has written, which may differ from those of a settled cluster.
func (o *operated) mount(p *hostPod) {
	files := &corev1.ConfigMap{ObjectMeta: o.meta(naming.ConfigMap(o.cluster.Name))}
	must(o.T, o.kube.Get(o.Context(), client.ObjectKeyFromObject(files), files))
	o.project(p, files.Data)
}

func (o *operated) spawn(p *hostPod, container *corev1.Container) *exec.Cmd {
	output, err := os.OpenFile(p.dir+"/log", os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
	must(o.T, err)
	cmd := o.command(p, container, append(container.Command, container.Args...)...)
	primary := "primary"
	if slices.Contains(cmd.Env, "PODWRIGHT_TASK=backup") {
		// A program in Go passes nss_wrapper by.
		primary = o.primaryAddress()
	}
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, "PODWRIGHT_PRIMARY_HOST="+primary), output, output
	must(o.T, cmd.Start())
	must(o.T, output.Close())
	return cmd
}

func (o *operated) startMain(p *hostPod) *process {
	main := &process{host: p, cmd: o.spawn(p, &p.Spec.Containers[0]), ended: make(chan struct{})}
	go func() {
		main.err = main.cmd.Wait()
		close(main.ended)
	}()
	return main
}

func (o *operated) runPod(pod *corev1.Pod) {
	main := o.running[pod.UID]
	switch {
	case main == nil:
		// A Pod with no node would be deleted without a grace period.
		must(o.T, o.kube.SubResource("binding").Create(o.Context(), pod, &corev1.Binding{Target: corev1.ObjectReference{Kind: "Node", Name: "node"}}))
		p := o.place(pod.DeepCopy(), o.addressOf(pod.Name))
		must(o.T, os.RemoveAll(p.dir+"/run"))
		o.mount(p)
		for i := range p.Spec.InitContainers {
			p.containers[p.Spec.InitContainers[i].Name] = o.spawn(p, &p.Spec.InitContainers[i])
		}
		o.running[pod.UID] = o.startMain(p)
	case pod.DeletionTimestamp == nil && main.hasEnded():
		o.Fatalf("the main container of %s has ended: %v", pod.Name, main.err)
	case pod.DeletionTimestamp == nil:
		o.mount(main.host)
		o.probe(pod, main)
	case main.hasEnded():
		o.crash(pod.Name)
		delete(o.running, pod.UID)
		must(o.T, o.kube.Delete(o.Context(), pod, client.GracePeriodSeconds(0)))
	case !main.stopping:
		main.stopping = true
		must(o.T, main.cmd.Process.Signal(syscall.SIGTERM))
	}
}

func (o *operated) probe(pod *corev1.Pod, main *process) {
	container, ready := &pod.Spec.Containers[0], corev1.ConditionFalse
	if o.command(main.host, container, container.ReadinessProbe.Exec.Command...).Run() == nil {
		ready = corev1.ConditionTrue
	}
	o.patchStatus(pod, fmt.Sprintf(`{"phase": "Running", "conditions": [{"type": "ContainersReady", "status": %q}, {"type": "Ready", "status": %[1]q}]}`, ready))
}

// killNode ends a member's processes at once. Its Pod stays Ready, with its label. Delete it before the next turn.
func (o *operated) killNode(name string) {
	o.running[o.pods[name].UID].kill()
	o.crash(name)
}

func (o *operated) runJob(job *batchv1.Job) {
	main, now := o.running[job.UID], time.Now().UTC().Format(time.RFC3339)
	switch {
	case job.DeletionTimestamp != nil:
		if main != nil {
			main.kill()
		}
		must(o.T, client.IgnoreNotFound(o.kube.Patch(o.Context(), job, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`)))))
	case main == nil:
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "job-" + strconv.Itoa(len(o.pods))}, Spec: job.Spec.Template.Spec}
		p := o.place(pod, "127.0.0.1")
		o.mount(p)
		for _, mount := range []string{"/repository", "/source"} {
			must(o.T, os.Symlink(o.dir+"/repository", p.dir+mount))
		}
		if member, onMember := job.Labels[naming.KeysFor("").Member]; onMember {
			must(o.T, os.Remove(p.dir+"/pgdata"))
			must(o.T, os.Symlink(o.dir+"/"+naming.Base(o.cluster.Name)+"-"+member+"/pgdata", p.dir+"/pgdata"))
		}
		o.running[job.UID] = o.startMain(p)
		o.patchStatus(job, fmt.Sprintf(`{"active": 1, "startTime": %q}`, now))
	case main.hasEnded() && main.err != nil:
		o.Fatalf("Job %s, in %s, has failed: %v", job.Name, main.host.Name, main.err)
	case main.hasEnded() && job.Status.CompletionTime == nil:
		o.patchStatus(job, fmt.Sprintf(`{"active": 0, "succeeded": 1, "completionTime": %q,
			"conditions": [{"type": "SuccessCriteriaMet", "status": "True"}, {"type": "Complete", "status": "True"}]}`, now))
	}
}
