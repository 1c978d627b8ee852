package driver

import (
	"testing"

	"github.com/podwright/podwright/plan"
)

func TestAPatternIsCompiledOnce(t *testing.T) {
	var d Driver
	first, err := d.compiled("^md5")
	if again, _ := d.compiled("^md5"); err != nil || again != first || !first.MatchString("md5a") {
		t.Errorf("got %p, then %p, and %v", first, again, err)
	}
	if _, err := d.compiled("("); err == nil {
		t.Error("a malformed pattern is accepted")
	}
}

func TestASettledClusterThatLacksAKindIsLookedAtAgain(t *testing.T) {
	if got := requeueAfter(plan.Plan{Status: plan.Settled, Notes: []plan.Note{{Reason: "KindNotServed"}}}); got != askAgain {
		t.Errorf("got %s, want %s", got, askAgain)
	}
	if got := requeueAfter(plan.Plan{Status: plan.Settled, Notes: []plan.Note{{Reason: "OverlayUnmatched"}}}); got != 0 {
		t.Errorf("got %s for another remark, want no requeue", got)
	}
}
