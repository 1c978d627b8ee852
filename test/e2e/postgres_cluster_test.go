//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/services"
	"github.com/podwright/podwright/test/internal/harness"
)

// renderedPostgres is a PostgreSQL cluster that is run by applying what Render gives, with no operator.
type renderedPostgres struct {
	*harness.Env
	cluster  *model.Cluster
	options  postgres.Options
	workload podwright.Workload
	psql     *harness.Psql
}

func newRenderedPostgres(t *testing.T, image string, members int32) *renderedPostgres {
	e := harness.New(t)
	return &renderedPostgres{Env: e, cluster: &model.Cluster{Name: "shop", Namespace: e.Namespace, Spec: model.Spec{
		Members: &members,
		Image:   image,
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
	}}}
}

func (p *renderedPostgres) setEngine() {
	p.T.Helper()
	var err error
	p.cluster.Engine, err = postgres.Engine(p.cluster, p.options)
	p.Must(err)
}

func (p *renderedPostgres) render() []plan.Object {
	p.T.Helper()
	p.setEngine()
	options := podwright.Options{Workload: p.workload}
	if p.options.UseEndpoints {
		leader, err := services.Leader(p.cluster)
		p.Must(err)
		p.Apply(leader)
		options.LeaderService = &corev1.Service{}
		p.Must(p.Get(leader.Name, options.LeaderService))
	}
	objects, err := podwright.Render(p.cluster, options)
	p.Must(err)
	return objects
}

// start brings the cluster up, writes rows through the primary Service and reads them through the other.
func (p *renderedPostgres) start(clientEnv ...corev1.EnvVar) {
	p.T.Helper()
	objects := p.render()
	p.CreateSecrets(p.cluster)
	p.Apply(objects...)
	p.psql = p.StartPsql(p.cluster, clientEnv...)
	p.awaitAll()
	p.psql.Query(p.psql.Primary, "CREATE TABLE orders AS SELECT generate_series(1, 1000) AS id")
	p.awaitOrders(p.psql.Replicas)
}

func (p *renderedPostgres) awaitAll() (string, []string) {
	p.T.Helper()
	return p.AwaitMembers(p.cluster, int(*p.cluster.Spec.Members)-1)
}

func (p *renderedPostgres) awaitOrders(host string) {
	p.T.Helper()
	p.psql.Await(host, "SELECT count(*), sum(id), pg_is_in_recovery() FROM orders",
		map[bool]string{true: "1000|500500|t", false: "1000|500500|f"}[host == p.psql.Replicas])
}

func (p *renderedPostgres) deletePod(name string) {
	p.T.Helper()
	p.Delete(&corev1.Pod{ObjectMeta: p.Meta(name)})
}

// failOver deletes the primary's Pod, finds every row through the same Service, and brings the member back.
func (p *renderedPostgres) failOver() {
	p.T.Helper()
	old, _ := p.awaitAll()
	p.deletePod(old)
	p.awaitOrders(p.psql.Primary)
	p.psql.Query(p.psql.Primary, "CREATE TABLE later AS SELECT 'after the failover' AS note")

	p.Apply(p.render()...)
	if primary, _ := p.awaitAll(); primary == old {
		p.T.Fatalf("%s is the primary again", old)
	}
	p.psql.Await(p.psql.Replicas, "SELECT note FROM later", "after the failover")
}

// local runs SQL as the superuser in a member's own container.
func (p *renderedPostgres) local(pod, sql string) string {
	p.T.Helper()
	return p.Run(pod, "psql", "-XqAtw", "--command", sql)
}

func (p *renderedPostgres) requireEverywhere(sql, want string) {
	p.T.Helper()
	primary, replicas := p.awaitAll()
	for _, pod := range append(replicas, primary) {
		if got := p.local(pod, sql); got != want {
			p.T.Fatalf("%s answers %q with %q, want %q", pod, sql, got, want)
		}
	}
}

// runTask runs a task's script in a member's container, on a copy of the files as the model has them now.
func (p *renderedPostgres) runTask(pod string, task model.TaskName, env ...string) error {
	p.T.Helper()
	p.setEngine()
	engine := p.cluster.Engine
	files := maps.Clone(engine.Scripts)
	maps.Copy(files, engine.Declarations)
	maps.Copy(files, engine.LiveFiles)
	var stream strings.Builder
	for name, text := range files {
		stream.WriteString(name + "\x00" + text + "\x00")
	}
	const unpack = `mkdir -p /tmp/task && cd /tmp/task && while IFS= read -rd '' name && IFS= read -rd '' text; do printf %s "$text" >"$name"; done && exec env "$@"`
	script := strings.Replace(engine.Tasks[task].Container.Command[0], "/podwright/files", "/tmp/task", 1)
	_, err := p.Exec(pod, stream.String(), slices.Concat([]string{"bash", "-c", unpack, "task", "PGPASSFILE=/tmp/task/run/pgpass"}, env, []string{"bash", script})...)
	return err
}

// reconfigure runs that task on all members.
func (p *renderedPostgres) reconfigure(env ...string) error {
	p.T.Helper()
	primary, replicas := p.awaitAll()
	return p.runTask(primary, model.TaskReconfigure, append(env, "PODWRIGHT_MEMBERS="+strings.Join(append(replicas, primary), " "))...)
}

// requireRefusal fails the test unless a task ended for good, and gave the reason.
func (p *renderedPostgres) requireRefusal(err error, reason string) {
	p.T.Helper()
	if err == nil || !strings.Contains(err.Error(), "exit code 64") || !strings.Contains(err.Error(), reason) {
		p.T.Fatalf("got %v, want exit code 64 and %q", err, reason)
	}
}
