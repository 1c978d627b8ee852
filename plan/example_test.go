package plan_test

import (
	"fmt"

	"github.com/podwright/podwright/plan"
)

func Example() {
	member := pod("store", "shop-1", nil)
	fmt.Print(plan.New([]plan.Action{
		{Verb: plan.Apply, Ref: plan.Ref{Kind: "Service", Namespace: "store", Name: "shop-replicas"}, Reason: "it does not exist"},
		{Verb: plan.Patch, Ref: plan.RefOf(pod("store", "shop-0", nil)), Subresource: "resize", Reason: "its memory changed"},
		{Verb: plan.Delete, Ref: plan.RefOf(member), Replacement: member, Reason: "its image changed"},
	}, []plan.Note{
		{Status: plan.Settled, Reason: "NoShrink", Message: "PVCs stay at 40Gi", Field: "spec.volumes[0].size"},
	}).Text())
	// Output:
	// Status: Progressing
	//
	// Actions, in order:
	//     + apply Service store/shop-replicas
	//         it does not exist
	//     ~ patch Pod store/shop-0 (resize)
	//         its memory changed
	//   -/+ delete Pod store/shop-1
	//         its image changed
	//
	// Notes:
	//   remark   NoShrink: PVCs stay at 40Gi (spec.volumes[0].size)
	//
	// Plan: 1 to add, 1 to change, 1 to replace, 0 to delete.
}
