package annotation_test

import (
	"testing"

	"github.com/podwright/podwright/internal/annotation"
)

// These keys are stored in users' clusters.
func TestKeysAreFrozen(t *testing.T) {
	k := annotation.Under("db.example")
	for want, got := range map[string]string{
		"request": k.Request, "data": k.Data, "data-volumes": k.DataVolumes, "origin": k.Origin, "last-pod": k.LastPod,
		"term": k.Term, "standing": k.Standing, "name-spent": k.StalePrimary, "restore-id": k.RestoreID, "closed-id": k.ClosedRestoreID,
		"upgrade-id": k.UpgradeID, "upgrade-spent": k.ClosedUpgradeID, "upgrade-from": k.UpgradeFrom, "image": k.Image,
		"standby": k.Following, "stopped-for": k.StoppedFor, "roster": k.Membership, "seat": k.JoinState,
		"size": k.Size, "made-for": k.MadeFor, "named": k.Named, "resize-tries": k.ResizeTries, "adopted": k.Adopted,
		"pod-version": k.PodVersion, "stale-label": k.StaleLabel, "untouched": k.Untouched, "used-waivers": k.UsedWaivers,
		"fence": k.Fence, "counted": k.Counted, "pinned": k.Pinned, "encrypted": k.Encrypted, "last-pod-superseded": k.LastPodSuperseded, "upgrade-undone": k.UndoneUpgradeID,
		"rebuild-id": k.RebuildID, "replica-node": k.ReplicaNode, "node-lost": k.NodeLost, "replica-starting": k.ReplicaStarting, "spare-since": k.SpareSince,
	} {
		if got != "db.example/"+want || !annotation.Exists(want) {
			t.Errorf("got %q, want db.example/%s among the annotations", got, want)
		}
	}
}
