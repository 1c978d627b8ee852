package changeover

import (
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/inforce"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Record writes on the PVCs what package inforce needs in later plans: the old image, and the requests that are used up.
func Record(spec inforce.Result, p *draft.Plan) {
	u := spec.Upgrade
	for _, m := range spec.Members {
		if m.Foreign {
			continue
		}
		switch {
		case spec.Hibernates() && m.Image == "" && m == spec.LastPrimary:
			p.Record(m, "an upgrade after the hibernation needs the old image", observed.Image(u.HibernatingImage))
		case !spec.Hibernates() && m.Image != "" && m.Ready():
			p.Record(m, "the hibernation is over", observed.Image(""))
		}
		if u.ClosedID > max(m.ClosedUpgradeID, m.UpgradeID) {
			p.Record(m, "upgrade "+text(u.ClosedID)+" must not run again", observed.ClosedUpgradeID(u.ClosedID))
		}
		p.Record(m, "the PVCs keep the old image for as long as an upgrade is due", observed.UpgradeFrom(u.From))
		if spec.UndoneUpgradeID > 0 {
			p.Record(m, "a restore has replaced the upgraded data", observed.UndoneUpgradeID(spec.UndoneUpgradeID))
		}
		p.Record(m, "a field of spec.standby gives writes up only once", spec.UsedWaivers)
	}
}

// dueUpgrade returns the upgrade that can go ahead, or else says why one that is asked for cannot.
func (c changer) dueUpgrade() *change {
	from, to, spec := c.upgrade.From, c.upgrade.To, c.Cluster.Spec.Upgrade
	if from == "" {
		return nil
	}
	what, back := "upgrade "+text(spec.ID), "put spec.image back to "+from
	switch {
	case c.upgrade.Failed:
		c.plan.Block(plan.ReasonUpgradeFailed, "spec.upgrade", what+" failed, and the cluster goes on with its old image and every row; "+
			"ask again with a higher ID, or "+back+": "+c.failure())
		return nil
	case c.Cluster.Standby != nil:
		c.plan.Block(plan.ReasonUpgradeRefused, "spec.upgrade", "a standby has the version of the cluster that it follows: "+back+", and make the standby anew once that one is upgraded")
		return nil
	case c.hasOnlyOneCopy() && !spec.WithoutBackup:
		c.plan.Block(plan.ReasonUpgradeRefused, "spec.upgrade.withoutBackup", "one member has the only copy of the data: add a member or a backup, set withoutBackup, or "+back)
		return nil
	}
	return &change{
		id:   observed.StoppedFor("upgrade/" + text(spec.ID) + "/" + hash.Strings(from, to).Hex()),
		what: what, field: "spec.upgrade",
		check:   build.UpgradeRequest(c.Cluster, model.TaskRehearsal, from, to),
		refusal: plan.ReasonUpgradeRefused, remedy: back,
		work:   ptr.To(build.UpgradeRequest(c.Cluster, model.TaskUpgrade, from, to)),
		commit: []observed.Annotation{observed.UpgradeID(spec.ID), observed.UpgradeFrom("")},
	}
}

// hasOnlyOneCopy reports whether a fault in the upgrade would leave nothing to go back to.
//
//guard:return false breaks TestCases/the only copy is not upgraded
func (c changer) hasOnlyOneCopy() bool {
	return !c.backedUp && c.Count(func(m *observed.Member) bool { return m.Wanted && c.HasCurrentData(m) }) < 2
}

func (c changer) failure() string {
	if live := c.Jobs[c.JobName(model.TaskUpgrade)]; live != nil {
		return c.FailureOf(live)
	}
	return "its Job is gone, and the reason with it"
}

func (c changer) reportUpgrade() {
	spec := c.Cluster.Spec.Upgrade
	if spec == nil {
		return
	}
	condition := metav1.Condition{Type: plan.ConditionUpgraded, Status: metav1.ConditionFalse}
	awaitsPrimary := c.Primary == nil && !c.Hibernates() && c.plan.State.Changeover
	lacksData := func(m *observed.Member) bool { return m.Wanted && !c.HasCurrentData(m) }
	switch {
	case c.upgrade.Failed:
		condition.Reason, condition.Message = "Failed", "it failed, and the data is as it was"
	case c.upgrade.From != "":
		condition.Reason, condition.Message = "Due", "the data still needs "+c.upgrade.From
	case spec.ID != c.UpgradeID:
		condition.Reason, condition.Message = "NotUpgraded", "it has not run: an upgrade takes a new spec.image together with a higher ID"
	case spec.ID == c.UndoneUpgradeID:
		condition.Reason, condition.Message = "Restored", "it ran, and a restore has replaced the upgraded data since"
	case c.Some(lacksData) || awaitsPrimary:
		condition.Reason, condition.Message = "Rejoining", "some members have yet to run on the upgraded data"
	default:
		condition.Status, condition.Reason, condition.Message = metav1.ConditionTrue, "Complete", "every member has the upgraded data"
	}
	condition.Message = "upgrade " + text(spec.ID) + ": " + condition.Message
	c.plan.SetCondition(condition)
}

func text(id int64) string { return strconv.FormatInt(id, 10) }
