package driver

import (
	"testing"

	"github.com/podwright/podwright/plan"
)

func TestASettledClusterThatLacksAKindIsLookedAtAgain(t *testing.T) {
	if got := requeueAfter(plan.Plan{Status: plan.Settled, Notes: []plan.Note{{Reason: "KindNotServed"}}}); got != askAgain {
		t.Errorf("got %s, want %s", got, askAgain)
	}
	if got := requeueAfter(plan.Plan{Status: plan.Settled, Notes: []plan.Note{{Reason: "OverlayUnmatched"}}}); got != 0 {
		t.Errorf("got %s for another remark, want no requeue", got)
	}
}
