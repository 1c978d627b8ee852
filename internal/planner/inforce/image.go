package inforce

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
)

// Upgrade is how spec.upgrade stands.
type Upgrade struct {
	// From and To are the images of an upgrade that has not been committed, and are otherwise empty.
	From, To string
	// Failed says that this upgrade has had its one try.
	Failed bool
	// ClosedID is the highest ID that must not run, or run again.
	ClosedID int64
	// HibernatingImage is the image that the newest data last worked with, while the cluster hibernates.
	HibernatingImage string
}

func readUpgrade(v *observed.View) Upgrade {
	var u Upgrade
	var from string
	for _, m := range v.Members {
		u.ClosedID = max(u.ClosedID, m.ClosedUpgradeID, m.UpgradeID)
		if m.UpgradeFrom != "" && v.InLineage(m) {
			from = string(m.UpgradeFrom)
		}
	}
	asked, image := ptr.Deref(v.Cluster.Spec.Upgrade, model.Upgrade{}).ID, v.Cluster.Spec.Image
	if from == "" && asked > u.ClosedID {
		from = runningImage(v)
	}
	uncommitted := asked > v.UpgradeID && asked >= u.ClosedID
	switch {
	case bringsNoNewImage(from, image):
		u.ClosedID = max(u.ClosedID, asked)
	case uncommitted && from != "" && from != image:
		u.From, u.To, u.Failed = from, image, asked == u.ClosedID
	}
	if v.Hibernates() {
		u.HibernatingImage = runningImage(v)
	}
	return u
}

// bringsNoNewImage reports whether an upgrade's ID is used up for nothing. If it stayed open, the next minor version
// would pass for a major one, and stop the cluster.
//
//guard:return false breaks TestCases/an ID without a new image
func bringsNoNewImage(from, image string) bool { return from == image }

// holdImage keeps the old image while an upgrade is due or has failed. The new one cannot start on the old data.
//
//guard:return breaks TestCases/a member that is evicted before an upgrade
func (r *resolver) holdImage() {
	if r.Upgrade.From != "" {
		r.spec.Spec.Image, r.podsDiffer = r.Upgrade.From, true
	}
}

// runningImage returns the image that the newest data last worked with. It is empty if nothing shows that.
func runningImage(v *observed.View) string {
	m := v.LastPrimary
	if m == nil || !v.HasCurrentData(m) {
		return ""
	}
	// Admission may have rewritten the live Pod's image, so that comes last.
	pod := m.LastPod.Pod()
	switch {
	case m.Ready() && v.UpToDate(m):
		return v.Cluster.Spec.Image
	case pod == nil && m.Ready():
		pod = m.Pod
	case pod == nil:
		return string(m.Image)
	}
	if i := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return c.Name == v.Cluster.Engine.Container }); i >= 0 {
		return pod.Spec.Containers[i].Image
	}
	return ""
}
