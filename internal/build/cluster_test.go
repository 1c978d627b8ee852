package build_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

// shop resolves a cluster that has every task, after a change.
func shop(t *testing.T, by model.PrimaryForm, change func(*model.Cluster)) *resolve.Resolved {
	t.Helper()
	cluster := testcluster.WithTasks(testcluster.Custom(by))
	if change != nil {
		change(cluster)
	}
	c, err := resolve.Cluster(cluster)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func wantEqual[T any](t *testing.T, reason string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", reason, diff)
	}
}
