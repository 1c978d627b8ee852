//go:build scripts

package scripts_test

import (
	"io"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// serveRole stands in for a Service: each connection goes to a Pod that has the role's label just then.
// The returned function makes the connections so far drop every packet, as those to a dead node do.
func (n *node) serveRole(ip, role string) (silence func()) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.ParseIP(ip), Port: 5432})
	must(n.T, err)
	var open sync.Map
	n.Cleanup(func() { must(n.T, listener.Close()) })
	selector := client.MatchingLabels(naming.KeysFor("").RoleSelector(n.cluster.Name, role))
	namespace := client.InNamespace(n.cluster.Namespace)
	forward := func(from *net.TCPConn) {
		open.Store(from, true)
		defer func() { open.Delete(from); _ = from.Close() }()
		var pods corev1.PodList
		if n.kube.List(n.Context(), &pods, namespace, selector) != nil || len(pods.Items) == 0 {
			return
		}
		address, _ := os.ReadFile(n.dir + "/" + pods.Items[0].Name + "/address")
		if len(address) == 0 {
			return
		}
		if to, err := net.Dial("tcp", string(address)+":5432"); err == nil {
			go func() { _, _ = io.Copy(to, from); _ = to.Close() }()
			_, _ = io.Copy(from, to)
		}
	}
	go func() {
		for from, err := listener.AcceptTCP(); err == nil; from, err = listener.AcceptTCP() {
			go forward(from)
		}
	}()
	return func() {
		for key := range open.Range {
			socket, err := key.(*net.TCPConn).SyscallConn()
			must(n.T, err)
			dropAll := &unix.SockFprog{Len: 1, Filter: &unix.SockFilter{Code: unix.BPF_RET}}
			must(n.T, socket.Control(func(fd uintptr) {
				must(n.T, unix.SetsockoptSockFprog(int(fd), unix.SOL_SOCKET, unix.SO_ATTACH_FILTER, dropAll))
			}))
		}
	}
}

// startPool runs one Pod of a pool's Deployment at an address, in front of another.
func (n *node) startPool(name, ip, service string) {
	for _, obj := range n.render() {
		deployment, ok := obj.(*appsv1.Deployment)
		if !ok || deployment.Name != name {
			continue
		}
		pod := &corev1.Pod{ObjectMeta: n.meta(name), Spec: deployment.Spec.Template.Spec}
		for _, container := range []*corev1.Container{&pod.Spec.InitContainers[0], &pod.Spec.Containers[0]} {
			container.Env = append(container.Env, corev1.EnvVar{Name: "PGHOST", Value: service}, corev1.EnvVar{Name: "POOL_BIND", Value: ip})
		}
		p := n.place(pod, ip)
		n.swap(p.dir+"/login", n.secretFiles(p, "login"))
		n.launch(p)
	}
}

// startBench writes through a pool until the returned function is called, which requires every transaction's row.
func (n patroniNode) startBench(pool string, flags ...string) func() {
	table := "written" + strings.Repeat("_again", len(flags))
	asOwner := func(sql string) func() (string, error) {
		return askAs(pool, "app", n.password("owner-password"), "app", sql)
	}
	n.await("a table", asOwner("CREATE TABLE IF NOT EXISTS "+table+" (); SELECT 'ma'||'de'"), "made")
	n.write(n.dir+"/"+table, "BEGIN;\nINSERT INTO "+table+" DEFAULT VALUES;\nSELECT pg_sleep(0.05);\nCOMMIT;\n")
	bench := clientOf(pool, "app", n.password("owner-password"), "app",
		append([]string{"pgbench", "--no-vacuum", "--client=2", "--rate=8", "--time=100000", "--file", n.dir + "/" + table}, flags...)...)
	var report strings.Builder
	bench.Stdout, bench.Stderr = &report, &report
	must(n.T, bench.Start())
	n.Cleanup(func() { _ = bench.Process.Kill() })
	n.await("some transactions", asOwner("SELECT count(*) > 5, 'rows' FROM "+table), "t|rows")
	return func() {
		n.Helper()
		// It ends as if its time were up.
		_ = bench.Process.Signal(syscall.SIGALRM)
		if err := bench.Wait(); err != nil || !strings.Contains(report.String(), "number of failed transactions: 0 ") {
			n.Fatalf("pgbench %v: %v\n%s", flags, err, &report)
		}
		count := regexp.MustCompile(`actually processed: (\d+)`).FindStringSubmatch(report.String())[1]
		n.await("all "+count+" rows", asOwner("SELECT '<' || count(*) || '>' FROM "+table), "<"+count+">")
	}
}

func pool(t *testing.T, config *rest.Config) {
	need(t, "pgbouncer", "/usr/sbin/pgbouncer", "pgbench")
	n := newPatroniNode(t, config, 2)
	primary, replicas, pool, readPool := n.network+"100", n.network+"101", n.network+"110", n.network+"111"
	n.cluster.Spec.TLS = &model.TLS{SecretName: "tls", Issuer: &model.Issuer{Name: "own"}}
	n.options.Pooler = &postgres.Pooler{Replicas: true, Metrics: &postgres.PoolMetrics{}, Config: map[string]string{"ignore_startup_parameters": "options"}}
	n.issue("tls", "-addext", "subjectAltName=IP:"+primary+",IP:"+replicas)
	n.serveRole(primary, "master")
	n.serveRole(replicas, "replica")
	n.startPair()
	n.startPool("shop-pool", pool, primary)
	n.startPool("shop-readpool", readPool, replicas)
	kept, reconnecting := n.startBench(pool), n.startBench(pool, "--connect")

	t.Log("it knows a role that was made by hand, and neither the superuser nor a client without TLS")
	n.query("shop-0", `CREATE ROLE "h ""é"" $$" LOGIN PASSWORD 'p"é'`)
	n.await("the new role", askAs(pool, `h "é" $$`, `p"é`, "app", "SELECT pg_is_in_recovery(), current_user"), `f|h "é" $$`)
	n.await("a setting of its own", askAs(pool, `h "é" $$`, `p"é`, "app", "SET app.tenant = 'first'; SHOW app.tenant"), "first")
	if left, err := askAs(pool, `h "é" $$`, `p"é`, "app", "SELECT concat('<', current_setting('app.tenant', true), '>')")(); !strings.HasSuffix(left, "<>") || err != nil {
		t.Errorf("the next client got %q and %v", left, err)
	}
	n.await("its series", func() (string, error) {
		return combined(exec.CommandContext(t.Context(), "curl", "--silent", "--fail", "http://"+pool+":9127/metrics"))
	}, `pgbouncer_pools_client_waiting_connections{database="app",user="h \"é\" $$"} 0`)
	n.await("it on a replica", askAs(readPool, `h "é" $$`, `p"é`, "app", "SELECT pg_is_in_recovery(), current_user"), `t|h "é" $$`)
	n.await("the superuser to be refused", askAs(pool, "postgres", n.password("superuser-password"), "app", "SELECT"), "authentication failed")
	n.await("plain text to be refused", func() (string, error) {
		return combined(clientOf(pool, "app", n.password("owner-password"), "app", "psql", "-Xw", "sslmode=disable", "--command=SELECT"))
	}, "SSL required")
	n.query("shop-0", `ALTER ROLE "h ""é"" $$" NOLOGIN`)
	n.await("the pool to forget the role", askAs(pool, `h "é" $$`, `p"é`, "app", "SELECT"), "authentication failed")

	t.Log("it has the user's settings, and its probe tells whether it answers")
	n.succeed(clientOf(pool, "app", n.password("owner-password"), "app", "psql", "-Xw", "options=-cgeqo=off", "--command=SELECT"))
	p := n.pods["shop-readpool"]
	server := &p.Spec.Containers[0]
	probe := func() *exec.Cmd {
		cmd := n.command(p, server, server.LivenessProbe.Exec.Command...)
		cmd.Env = append(cmd.Env, "PGCONNECT_TIMEOUT=3")
		return cmd
	}
	n.succeed(probe())
	group := -p.containers[server.Name].Process.Pid
	must(t, syscall.Kill(group, syscall.SIGSTOP))
	if probe().Run() == nil {
		t.Error("the probe passes a pool that hangs")
	}
	must(t, syscall.Kill(group, syscall.SIGCONT))
	n.write(n.dir+"/bin/pgbouncer", "#!/bin/sh\necho PgBouncer 1.25.1")
	faulty := n.command(p, server, server.Command...)
	output, _ := combined(faulty)
	n.refuses("can refuse the right password")(output, faulty.ProcessState.ExitCode())

	t.Log("a Job is killed while the pool is paused")
	const names = "SELECT string_agg(application_name, ' ') || ' ' FROM pg_stat_activity"
	stuck := n.task(model.TaskSwitchover, "shop-0", "PODWRIGHT_FROM=shop-0", "PODWRIGHT_CANDIDATES=shop-1", "STALL=POST /switchover")
	must(t, stuck.Start())
	n.await("the pool to be paused", n.asSuperuser("shop-0", names), "podwright-pool-held")
	must(t, syscall.Kill(-stuck.Process.Pid, syscall.SIGKILL))
	_ = stuck.Wait()
	killed := time.Now()
	n.await("it to go on", askAs(pool, "app", n.password("owner-password"), "app", "SELECT 'in'||'side'"), "inside")
	if time.Since(killed) > 30*time.Second {
		t.Error("only a time limit has ended the pause")
	}

	t.Log("a switchover, and then the deletion of the new primary's Pod")
	n.succeed(n.task(model.TaskSwitchover, "shop-0", "PODWRIGHT_FROM=shop-0", "PODWRIGHT_CANDIDATES=shop-1"))
	n.await("the old primary to stream", n.asSuperuser("shop-1", "SELECT state FROM pg_stat_replication"), "streaming")
	n.awaitCondition("Replicating", "True")
	n.stop("shop-1", syscall.SIGTERM)
	n.awaitPrimary("shop-1")
	kept()
	reconnecting()
	t.Log(regexp.MustCompile(`letting the clients.*`).FindAllString(n.logOf("shop-pool"), -1))

	t.Log("a replica that trusts another authority does not stream")
	n.issue("tls")
	n.start(1)
	n.awaitLog("shop-1", "certificate verify failed")
}

// silentServer leaves the pool's only connection to a database hanging, with a query that the kernel cannot deliver.
func silentServer(t *testing.T, config *rest.Config) {
	need(t, "pgbouncer", "/usr/sbin/pgbouncer")
	const database = `o "d"; é`
	n := newPatroniNode(t, config, 1)
	primary, pool := n.network+"100", n.network+"110"
	n.options.Pooler = &postgres.Pooler{Size: 1}
	silence := n.serveRole(primary, "master")
	n.start(0)
	n.startPool("shop-pool", pool, primary)
	n.awaitPrimary("")
	n.query("shop-0", `CREATE DATABASE "o ""d""; é"`)
	ask := askAs(pool, "app", n.password("owner-password"), database, "SELECT 'in'||'side'")
	n.await("a connection", ask, "inside")

	silence()
	hanging := clientOf(pool, "app", n.password("owner-password"), database, "timeout", "60", "psql", "-Xw", "--command=SELECT")
	if output, _ := combined(hanging); hanging.ProcessState.ExitCode() != 2 {
		t.Fatalf("the client has the status %d, and must lose its connection: %s", hanging.ProcessState.ExitCode(), output)
	}
	n.await("the next client to be served", ask, "inside")
}
