//go:build e2e

package e2e

import (
	"errors"
	"maps"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
)

func TestPostgresFailover(t *testing.T) {
	harness.EachImage(t, func(t *testing.T, image string) {
		p := newRenderedPostgres(t, image, 2)
		p.start()
		p.requireEverywhere("SELECT current_setting('data_checksums'), current_setting('password_encryption')", "on|scram-sha-256")
		p.requireRestartListMatchesServer()
		p.failOver()
	})
}

// requireRestartListMatchesServer holds the preset's list of settings that need a restart to the server's.
func (p *renderedPostgres) requireRestartListMatchesServer() {
	primary, _ := p.awaitAll()
	compared := 0
	for line := range strings.Lines(p.local(primary, "SELECT name, context = 'postmaster' FROM pg_settings WHERE context <> 'internal'")) {
		name, restarts, _ := strings.Cut(strings.TrimSpace(line), "|")
		changed := p.cluster.DeepCopy()
		changed.Spec.Config = map[string]string{name: "777"}
		engine, err := postgres.Engine(changed, p.options)
		if err != nil {
			continue // The preset owns this setting, or knows that it is no number.
		}
		compared++
		// PostgreSQL 18 reloads this one.
		if rolls := !maps.Equal(engine.Files, p.cluster.Engine.Files); rolls != (restarts == "t") && name != "autovacuum_max_workers" {
			p.T.Errorf("%s: restarts the members: %t; the server needs that: %s", name, rolls, restarts)
		}
	}
	if compared < 250 {
		p.T.Errorf("compared only %d settings", compared)
	}
}

func TestPostgresSynchronous(t *testing.T) {
	harness.EachImage(t, func(t *testing.T, image string) {
		p := newRenderedPostgres(t, image, 3)
		p.options.Synchronous = &postgres.Synchronous{}
		p.start()
		writer := p.psql.StartWriter()
		writer.AwaitMore(20)

		// The children of process 1 are Patroni and the postmaster. The Pod goes too, or it would just restart.
		killed, _ := p.awaitAll()
		p.awaitStandby(killed, "sync")
		_, err := p.Exec(killed, "", "bash", "-c", `kill -KILL $(</proc/1/task/1/children)`)
		if err != nil && !strings.Contains(err.Error(), "exit code 137") {
			t.Fatal(err)
		}
		p.deletePod(killed)
		writer.AwaitMore(20)
		p.Apply(p.render()...)
		primary, _ := p.awaitAll()
		if primary == killed {
			t.Fatalf("%s is still the primary", killed)
		}

		// Patroni alone would refuse this candidate.
		candidate := p.awaitStandby(primary, "async")
		for range 2 {
			p.Must(p.runTask(primary, model.TaskSwitchover, "PODWRIGHT_FROM="+primary, "PODWRIGHT_CANDIDATES="+candidate))
		}
		if got, _ := p.awaitAll(); got != candidate {
			t.Fatalf("the primary is %s, want %s", got, candidate)
		}
		p.awaitStandby(candidate, "async")
		writer.AwaitMore(20)
		p.RequireAll(writer.Stop(), p.psql.Written(p.psql.Primary))
	})
}

// awaitStandby waits until the primary has one synchronous and one other standby, and names the one in a state.
func (p *renderedPostgres) awaitStandby(primary, state string) (name string) {
	p.T.Helper()
	p.Await("one synchronous standby of two", func() (err error) {
		name, err = p.Exec(primary, "", "psql", "-XqAtw", "--command", `
			SELECT application_name FROM pg_stat_replication WHERE sync_state = '`+state+`'
			AND (SELECT array_agg(sync_state ORDER BY sync_state) FROM pg_stat_replication) = '{async,sync}'`)
		if err == nil && name == "" {
			return errors.New("the standbys are in other states")
		}
		return err
	})
	return name
}

func TestPostgresEndpoints(t *testing.T) {
	p := newRenderedPostgres(t, harness.NewImage(t), 2)
	p.options.UseEndpoints = true
	p.start()
	p.failOver()

	// Member 0, which may create a database, comes back empty, and Patroni has forgotten the cluster.
	name := p.cluster.Name
	p.deletePod(naming.Member(name, 0))
	p.deletePod(naming.Member(name, 1))
	lost := []client.Object{&corev1.PersistentVolumeClaim{ObjectMeta: p.Meta(naming.Claim(name, "data", 0))}}
	for _, object := range p.cluster.Engine.AgentObjects {
		lost = append(lost, &corev1.Endpoints{ObjectMeta: p.Meta(object.Name)})
	}
	p.Delete(lost...)
	p.Apply(p.render()...)
	p.awaitAll()
	p.awaitOrders(p.psql.Primary)
	p.awaitOrders(p.psql.Replicas)
}

func TestPostgresStatefulSet(t *testing.T) {
	p := newRenderedPostgres(t, harness.OldImage(t), 2)
	p.workload = podwright.StatefulSet
	p.start()
	p.failOver()

	// No Job runs here, so the members must apply what changed while they were stopped.
	p.cluster.Spec.Hibernate = true
	p.Apply(p.render()...)
	p.Await("the members to stop", func() error {
		pods, err := p.Pods(naming.KeysFor("").MemberSelector(p.cluster.Name))
		if err == nil && len(pods) > 0 {
			return errors.New("some still run")
		}
		return err
	})
	p.cluster.Spec.Hibernate = false
	p.cluster.Spec.Config = map[string]string{"work_mem": "9MB", "max_connections": "50"}
	p.Apply(p.render()...)
	for _, host := range []string{p.psql.Primary, p.psql.Replicas} {
		p.psql.Await(host, "SELECT current_setting('work_mem'), current_setting('max_connections')", "9MB|50")
		p.awaitOrders(host)
	}
}
