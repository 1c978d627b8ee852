//go:build e2e

package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/test/internal/harness"
)

// TestPostgresReconfigure uses the new image. TestOperatorLife runs the same task on the old one.
func TestPostgresReconfigure(t *testing.T) {
	p := newRenderedPostgres(t, harness.NewImage(t), 2)
	p.cluster.Spec.Config = map[string]string{"work_mem": "9MB", "max_connections": "120"}
	p.start()
	const settings = "SELECT current_setting('work_mem'), current_setting('lock_timeout'), current_setting('max_connections')"
	p.requireEverywhere(settings, "9MB|0|120")

	p.cluster.Spec.Config = map[string]string{"wrok_mem": "9MB", "max_connections": "120"}
	p.requireRefusal(p.reconfigure(), `unrecognized configuration parameter "wrok_mem"`)

	p.cluster.Spec.Config = map[string]string{"lock_timeout": "7min", "max_connections": "120"}
	p.options.HBA = []string{"host all all all scram-sha-256 colour=blue"}
	p.requireRefusal(p.reconfigure(), "engine.postgres.hba")
	p.options.HBA = nil
	p.Must(p.reconfigure())
	p.requireEverywhere(settings, "4MB|7min|120")

	p.cluster.Spec.Config["max_connections"] = "60"
	p.requireRefusal(p.reconfigure("PODWRIGHT_HOLD_PRIMARY=true"), "lowering max_connections")
	p.Must(p.reconfigure())
	// This is the first step of the rollout that follows.
	_, replicas := p.awaitAll()
	p.deletePod(replicas[0])
	p.Apply(p.renderFor(replicas[0])...)
	p.requireEverywhere(settings, "4MB|7min|60")
}

// renderFor leaves out the Pods of all members but one.
func (p *renderedPostgres) renderFor(member string) (objects []plan.Object) {
	for _, object := range p.render() {
		if _, isPod := object.(*corev1.Pod); !isPod || object.GetName() == member {
			objects = append(objects, object)
		}
	}
	return objects
}
