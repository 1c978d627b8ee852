package build_test

import (
	"testing"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestAnOverlayMayWaitOnlyForWhatTheClusterCanHave(t *testing.T) {
	for _, tc := range []struct {
		reason string
		target model.OverlayTarget
		faults int
	}{
		{"an object that is there", model.OverlayTarget{Kind: "Service", Name: "shop-peers"}, 0},
		{"the budget of more members", model.OverlayTarget{Kind: "PodDisruptionBudget"}, 0},
		{"the other workload", model.OverlayTarget{Kind: "StatefulSet"}, 0},
		{"a task's Job", model.OverlayTarget{Kind: "Job", Name: "shop-restore"}, 0},
		{"a clone's snapshot", model.OverlayTarget{Kind: "VolumeSnapshot"}, 0},
		{"a misspelt name", model.OverlayTarget{Kind: "Service", Name: "shop-peer"}, 1},
		{"a kind that this engine never has", model.OverlayTarget{Kind: "EndpointSlice"}, 1},
	} {
		c := shop(t, model.ByLabel, func(c *model.Cluster) {
			c.Spec.Members = ptr.To[int32](1)
			c.Spec.Overlays = []model.Overlay{{
				Target: tc.target, Operations: []model.OverlayOperation{{Op: model.OverlayAdd, Path: "/metadata/labels/a", Value: []byte(`"b"`)}},
			}}
		})
		wantEqual(t, tc.reason, len(build.UnmatchedOverlays(c, testcluster.Must(build.SteadyState(c, false)))), tc.faults)
	}
}
