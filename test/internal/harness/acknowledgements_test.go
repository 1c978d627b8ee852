package harness_test

import (
	"slices"
	"testing"
	"time"

	"github.com/podwright/podwright/test/internal/harness"
)

func TestAcknowledgementsShowLossPausesAndTwoPrimaries(t *testing.T) {
	all, err := harness.ParseAcknowledgements([]string{"d/old/9500000", "a/old/1000000", "b/old/2000000", "c/new/8000000"})
	if err != nil {
		t.Fatal(err)
	}
	if got := all.Servers(); !slices.Equal(got, []string{"old", "new", "old"}) {
		t.Errorf("the servers are %v", got)
	}
	if got, before := all.Overlaps(), all[:3].Overlaps(); !slices.Equal(got, []string{"old"}) || before != nil {
		t.Errorf("the overlaps are %v, and were %v before the old server acknowledged again", got, before)
	}
	if got := all.LongestPause(); got != 6*time.Second {
		t.Errorf("the longest pause is %v", got)
	}
	if lost := all.Without([]string{"c", "a"}); len(lost) != 2 || lost.Span() != 7500*time.Millisecond {
		t.Errorf("lost are %v", lost)
	}
	if _, err := harness.ParseAcknowledgements([]string{"a/1"}); err == nil {
		t.Error("a record without a server was accepted")
	}
}
