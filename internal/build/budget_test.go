package build_test

import (
	"fmt"
	"testing"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestABudgetLetsExactlyOneMemberGo(t *testing.T) {
	for members, want := range map[int32]string{1: "none", 2: "1", 5: "4"} {
		got := "none"
		if budgets := testcluster.Must(build.PDBs(shop(t, model.ByLabel, func(*model.Cluster) {}), members, true)); budgets != nil {
			got = budgets[0].Spec.MinAvailable.String()
		}
		wantEqual(t, fmt.Sprint(members, " members"), got, want)
	}
}
