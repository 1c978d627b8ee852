package rollout

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/planner/world"
	"github.com/podwright/podwright/model"
)

// report says what is still missing from a healthy cluster.
func (r rollout) report() {
	r.reportCustody()
	r.reportUnavailable()
	for _, m := range r.Members {
		if m.Held || !m.Running() || m.Ready() {
			continue
		}
		if obstacle := world.ObstacleOf(m.Pod); obstacle != nil {
			r.ReportObstacle("MemberCannotStart", "Pod "+m.Name, obstacle)
		} else if m.Wanted || r.Counted(m) {
			r.Wait("MemberNotReady", "Pod "+m.Name+" is not ready"+mountedSecrets(m.Pod))
		}
	}
}

// mountedSecrets names what a Pod may be waiting for. The kubelet reports a Secret that it cannot mount only in an event.
func mountedSecrets(pod *corev1.Pod) string {
	var names []string
	for _, volume := range pod.Spec.Volumes {
		if secret := volume.Secret; secret != nil && !ptr.Deref(secret.Optional, false) && !slices.Contains(names, secret.SecretName) {
			names = append(names, secret.SecretName)
		}
	}
	if pod.Status.Phase != corev1.PodPending || len(names) == 0 {
		return ""
	}
	return ": its containers start once its volumes are mounted, which takes the Secrets " + strings.Join(names, ", ")
}

// reportCustody says so if no member may lead.
func (r rollout) reportCustody() {
	switch first := r.Leader(); {
	case r.C.Engine.Peers():
		r.reportPeers()
	case r.primary != nil || r.Halted || !r.Founded() || r.Some(func(m *world.Member) bool { return m.Foreign }):
	case !r.Some(r.Current):
		r.Block("NoUsableData", "no member has a whole set of current data, and an empty database is never started beside kept data: "+
			r.offerRestore()+"delete the members' claims and Pods to start afresh")
	case first == nil && r.C.NamedPrimary() != r.NamedPrimary && !r.Refused:
		r.BlockOn("NewestDataLost", "spec.primary", r.whoHadTheNewest()+", and the member that spec.primary names had not caught up. "+r.offerBest())
	case first == nil && r.C.Engine.Primary.By == model.ByCaller:
		r.BlockOn("PrimaryHasNoData", "spec.primary", "the member that is named as the primary has no current data, and "+r.whoHadTheNewest()+". "+r.offerBest())
	case first == nil:
		r.BlockOn("NewestDataLost", "spec.primary", r.whoHadTheNewest()+", and "+r.otherMember()+" is recorded as having been in step. "+r.offerBest())
	case r.declined() && r.Named() == nil:
		r.BlockOn("NewestDataLost", "spec.primary", "every member with data runs, and the engine promotes none, so a primary that is gone may have had later writes. "+r.offerBest())
	}
}

func (r rollout) otherMember() string {
	if r.C.SomeNeverPrimary() {
		return "no other member that may lead"
	}
	return "no other member"
}

func (r rollout) whoHadTheNewest() string {
	switch last := r.LastPrimary(); {
	case last == nil:
		return "the claims with the newest data are gone"
	case last.Data == world.Filling:
		return "the newest data was on " + last.Name + ", which a restore has begun to overwrite"
	default:
		return "the newest data is on " + last.Name + ", whose claims are not a whole set"
	}
}

// offerBest gives the ways on without the newest data, and what they give up.
func (r rollout) offerBest() string {
	var best *world.Member
	for _, m := range r.Members {
		if r.Current(m) && (best == nil || best.Standing != world.InStep && (m.Standing == world.InStep || m.Term > best.Term)) {
			best = m
		}
	}
	how := "name"
	if best.NameSpent {
		if how = "unset spec.primary, and then name"; r.C.Engine.Primary.By == model.ByCaller {
			how = "put spec.primary back as it was, and then name"
		}
	}
	if !r.Electable(best) {
		how = "turn neverPrimary off for its group, and " + how
	}
	if !best.Wanted {
		how = "raise spec.members, and " + how
	}
	return "To go on, " + r.offerRestore() + how + " a member in spec.primary, which gives up every write " +
		"since it last followed the primary. The likeliest to have the most is " + best.Name
}

func (r rollout) offerRestore() string {
	if !r.C.Has(model.TaskRestore) {
		return ""
	}
	return "restore from a backup with spec.restore.skipCheck, or "
}

// declined reports whether an agent that remembers how far the cluster had come has chosen none of the
// members that are left, although all of them run. With none missing, that is only the moment of a switchover.
func (r rollout) declined() bool {
	missing := r.LastPrimary() == nil || r.Some(func(m *world.Member) bool { return !r.Current(m) && (m.Wanted || m.Data == world.Broken) })
	return remembers(r.World) && missing && r.Some((*world.Member).Ready) && !r.Some(func(m *world.Member) bool {
		return r.Leads(m) || r.Current(m) && !m.Ready() && (m.Wanted || !m.IsBehind())
	})
}
