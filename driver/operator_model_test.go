package driver

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

func TestAnInvalidEditStillCallsARestoreOff(t *testing.T) {
	for _, test := range []struct {
		reason string
		edited model.Spec
		goesOn bool
	}{
		{"it is still asked for", model.Spec{Image: "Typo", Restore: &model.Restore{Enabled: true, ID: 1}}, true},
		{"it is disabled", model.Spec{Image: "Typo", Restore: &model.Restore{ID: 1}}, false},
		{"it is removed", model.Spec{Image: "Typo"}, false},
		{"Model failed before it set the spec", model.Spec{}, true},
	} {
		last := &model.Cluster{Spec: model.Spec{Restore: &model.Restore{Enabled: true, ID: 1}}}
		if holdBack(last, &test.edited); last.Spec.Restore.Enabled != test.goesOn {
			t.Errorf("%s: the restore goes on: %t", test.reason, last.Spec.Restore.Enabled)
		}
	}
}

func TestTheLastValidSpecStaysValidWithWhatIsHeldBack(t *testing.T) {
	last := &model.Cluster{Name: "shop", Spec: model.Spec{
		Image: "db", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}}, Config: map[string]string{"work_mem": "8MB"},
	}}
	var err error
	if last.Engine, err = postgres.Engine(last, postgres.Options{}); err != nil {
		t.Fatal(err)
	}
	holdBack(last, &model.Spec{Rollout: model.Rollout{Paused: true}})
	if err := podwright.Validate(last); err != nil || !last.Spec.Rollout.Paused {
		t.Errorf("got %v, and paused is %t", err, last.Spec.Rollout.Paused)
	}
}

// Model may read anything, so a change that reaches the preset by any way must end the reuse.
func TestACompiledModelIsKeptUntilAnythingThatItWasMadeFromChanges(t *testing.T) {
	withBench(t, func(b *bench) {
		var options postgres.Options
		b.Model = func(db *database, cluster *model.Cluster) (err error) {
			cluster.Spec = db.Spec
			cluster.Engine, err = postgres.Engine(cluster, options)
			return err
		}
		compiled := func() *podwright.Compiled {
			b.step()
			past, _ := b.histories.Load(shop)
			return past.(*history).compiled
		}
		b.settle()
		for _, test := range []struct {
			reason string
			change func()
		}{
			{"the spec", func() { b.edit(func(spec *model.Spec) { spec.Labels = map[string]string{"team": "payments"} }) }},
			{"an option from outside the resource", func() { options.HBA = []string{"host all all 192.0.2.0/24 reject"} }},
			{"the environment", func() { b.Environment.DNSDomain = "example.test" }},
			{"whom the operator trusts", func() { b.TrustSpecs = true }},
		} {
			before := compiled()
			if before == nil || compiled() != before {
				t.Fatalf("before a change to %s: an unchanged model was not kept", test.reason)
			}
			if test.change(); compiled() == before {
				t.Errorf("the model was kept after a change to %s", test.reason)
			}
		}
	})
}
