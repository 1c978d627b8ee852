package driver

import (
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestAWindowIsReadInItsOwnZone(t *testing.T) {
	withBench(t, func(b *bench) {
		b.settle()
		b.edit(func(s *model.Spec) {
			s.Rollout = model.Rollout{RestartID: "1", Window: &model.Window{Start: "0 2 * * 6", Duration: "3h", TimeZone: "America/New_York"}}
		})
		b.step()
		got := meta.FindStatusCondition(stored[database](b, "shop").Status.Conditions, "Progressing")
		if got == nil || got.Reason != plan.ReasonWindowClosed {
			t.Errorf("got %+v, want to wait for the window", got)
		}
	})
}
