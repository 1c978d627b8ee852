package rollout

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// maxLastPod keeps a PVC's annotations within the API server's limit.
const maxLastPod = apivalidation.TotalAnnotationSizeLimitB / 2

// recordLastPods keeps, on each member's PVCs, the Pod that it was last ready as.
func (r rollout) recordLastPods() {
	for _, m := range r.Members {
		switch {
		case r.plan.Held(m):
		case !m.Active() && r.Available() && !r.InMembership(m):
			r.plan.ForgetLastPod(m)
		case m.Ready():
			r.recordLastPod(m)
		}
	}
}

// recordLastPod records the desired Pod, and not the live one, to which admission has added.
func (r rollout) recordLastPod(m *observed.Member) {
	digest := r.DigestOf(m.Pod)
	if !r.Tracked || m.LastPod.Digest() == digest || !r.plan.MayRecord(m) || !r.UpToDate(m) {
		return
	}
	pod, err := json.Marshal(r.DesiredPod(m))
	room := maxLastPod
	for _, pvc := range m.DataPVCs {
		for key, value := range pvc.Annotations {
			if key != r.Cluster.Private.LastPod {
				room -= len(key) + len(value)
			}
		}
	}
	if !r.plan.Fail(err) && len(pod) < room {
		r.plan.Record(m, "the member returns as this Pod if it is evicted", observed.LastPod(digest+" "+string(pod)), observed.Superseded(false))
	}
}

// lastPodToReturnAs returns the Pod that a member had, until the desired one is known to work, and otherwise nil.
// An eviction must not move a member onto a version that may never start.
//
//guard:return nil breaks TestCases/a member that is lost during
func (r rollout) lastPodToReturnAs(m *observed.Member) *corev1.Pod {
	if m.LastPod.Digest() == "" || r.mayStartAsDesired(m) {
		return nil
	}
	return r.refreshed(m, m.LastPod)
}

// fallbackPod returns the Pod that a member had before a plan meant to replace it, or nil. That plan may have been
// refused, as by a quota, and the member must not stay down for it.
//
//guard:return nil breaks TestCases/a refused Pod leaves the record
func (r rollout) fallbackPod(m *observed.Member) *corev1.Pod { return r.refreshed(m, m.SupersededPod) }

// refreshed returns a recorded Pod, fit to be created now. It is nil if there is none, or it is the desired one anyway.
func (r rollout) refreshed(m *observed.Member, recorded observed.LastPod) *corev1.Pod {
	pod := recorded.Pod()
	if pod == nil {
		return nil
	}
	// The record may be older than the rules for tenants, and whoever may annotate a PVC can write one.
	if err := cmp.Or(r.Cluster.Admit(pod), r.checkIdentity(pod, m)); err != nil {
		r.plan.Remark(plan.ReasonRecordRefused, "", m.Name+" does not return as the Pod that its PVCs record: "+err.Error())
		return nil
	}
	settings := unknownSettings
	if r.plan.FilesCurrent {
		if desired := r.DesiredPod(m); desired == nil || r.DigestOf(desired) == recorded.Digest() {
			return nil
		}
		settings = build.SettingsDigest(r.Cluster)
	}
	return build.Refresh(r.Cluster, pod, m.Number, settings)
}

// checkIdentity refuses a record that no plan can have written for this member. With another member's PVC, two servers
// would share a data directory.
func (r rollout) checkIdentity(pod *corev1.Pod, m *observed.Member) error {
	keys := &r.Cluster.Keys
	if !r.HasClusterLabel(pod) || pod.Labels[keys.Component] != naming.ComponentMember || pod.Labels[keys.Member] != strconv.Itoa(int(m.Number)) {
		return errors.New("its labels are not the member's")
	}
	if r.Cluster.HasTenant() && len(pod.Finalizers) > 0 {
		return errors.New("a tenant may not set finalizers")
	}
	for _, volume := range pod.Spec.Volumes {
		mounted := func(pvc *corev1.PersistentVolumeClaim) bool {
			return volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ClaimName == pvc.Name
		}
		if r.Some(func(other *observed.Member) bool { return other != m && slices.ContainsFunc(other.DataPVCs, mounted) }) {
			return errors.New("its volume " + volume.Name + " is another member's PVC")
		}
	}
	return nil
}

func (r rollout) mayStartAsDesired(m *observed.Member) bool {
	return r.plan.FilesCurrent && !r.Paused() && r.desiredPodWorks(m)
}

// desiredPodWorks reports whether some member of the same group is ready as the desired Pod.
func (r rollout) desiredPodWorks(like *observed.Member) bool {
	group := r.Cluster.GroupOf(like.Number)
	return r.Some(func(m *observed.Member) bool {
		return m.Ready() && r.Cluster.GroupOf(m.Number) == group && r.UpToDate(m)
	})
}
