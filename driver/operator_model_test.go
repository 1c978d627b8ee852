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
