package refusal

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// pinned refuses to change, while any member runs or would return as it was, how members find each other and their data.
func (c *checker) pinned() {
	if c.files == nil || !c.HasClusterLabel(c.files) {
		return
	}
	pinned, ok := build.PinnedOn(c.files, c.Cluster.Private.Pinned)
	// With today's hash, someone has only taken the annotation off.
	if !ok || c.unchanged(pinned) || c.filesHaveWantedHash() {
		return
	}
	was, now := *c.was.Cluster, c.Cluster
	was.Names, was.Names.ManagedBy, was.Engine.DataDirectory = pinned.Names, now.Names.ManagedBy, pinned.DataDirectory
	count := len(c.notes)
	if c.Membership != nil && was.PeerService() != now.PeerService() {
		// Peers keep each other's DNS names in their data.
		c.refuse("names.peerService", was.PeerService())
	} else if c.Some(runsOrWouldReturn) {
		for _, name := range []struct{ path, was, now string }{
			{"names.primaryService", was.PrimaryService(), now.PrimaryService()},
			{"names.replicaService", was.ReplicaService(), now.ReplicaService()},
			{"names.peerService", was.PeerService(), now.PeerService()},
			{"names.selector", fmt.Sprint(was.Names.Selector), fmt.Sprint(now.Names.Selector)},
			{"names.roleLabel", was.Names.RoleLabel, now.Names.RoleLabel},
			{"engine.dataDirectory", was.Engine.DataDirectory, now.Engine.DataDirectory},
		} {
			if name.was != name.now {
				c.block(plan.ReasonChangeRefused, name.path,
					name.path+" cannot change while members run: hibernate the cluster first, or put it back as "+cmp.Or(name.was, "it was, unset"))
			}
		}
	}
	if len(c.notes) > count {
		*c.was.Cluster = was
		c.was.Keys.Role = was.LabelKeys().Role
	}
}

func runsOrWouldReturn(m *observed.Member) bool { return m.HasPod() || m.LastPod.Digest() != "" }

func (c *checker) unchanged(pinned build.Pinned) bool {
	names := &c.Cluster.Names
	return pinned.PrimaryService == names.PrimaryService && pinned.ReplicaService == names.ReplicaService && pinned.PeerService == names.PeerService &&
		pinned.RoleLabel == names.RoleLabel && maps.Equal(pinned.Selector, names.Selector) && pinned.DataDirectory == c.Cluster.Engine.DataDirectory
}

// claimNames refuses to move a member to another PVC, which would leave its data behind. An invalid spec has lost its names.
//
//guard:return breaks TestNextMovesNoMemberToAnotherClaim
func (c *checker) claimNames(invalid string) {
	if invalid != "" {
		return
	}
	for _, pvc := range c.Misnamed {
		path := fmt.Sprintf("spec.volumes[%d].claimNames", pvc.Volume)
		c.block(plan.ReasonChangeRefused, path,
			fmt.Sprintf("%s cannot move member %d to another PVC: put %q back, or delete that PVC if it holds nothing of value", path, pvc.Member, pvc.Name))
	}
}
