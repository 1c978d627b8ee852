package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// report says what is still missing from a healthy cluster.
func (r rollout) report() {
	r.reportLostData()
	r.reportUnavailable()
	for _, m := range r.Members {
		if !r.manages(m) || m.Ready() {
			continue
		}
		if failure := workload.StartFailureOf(m.Pod); failure != nil {
			r.plan.ReportStartFailure(plan.ReasonMemberCannotStart, "Pod "+m.Name, failure)
		} else if m.Wanted || r.InMembership(m) {
			r.plan.Wait(plan.ReasonMemberNotReady, "Pod "+m.Name+" is not ready"+cmp.Or(unboundPVC(m), mountedSecrets(m.Pod)))
		}
	}
}

// unboundPVC names a PVC that a Pod waits for. Under WaitForFirstConsumer, the Pod's status says nothing of it.
func unboundPVC(m *observed.Member) string {
	for _, pvc := range m.PVCs {
		if pvc != nil && pvc.Status.Phase == corev1.ClaimPending {
			return ": its PVC " + pvc.Name + " has no volume yet, and that PVC's events say why"
		}
	}
	return ""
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

// reportUnavailable says what a cluster that runs and cannot serve is waiting for.
func (r rollout) reportUnavailable() {
	engine := &r.Cluster.Engine
	switch {
	case r.Available() || r.plan.AllHeld():
	case engine.Quorum && !r.HasQuorum() && r.Some(r.InMembership):
		size := r.Count(r.InMembership)
		r.plan.Wait(plan.ReasonNoQuorum, fmt.Sprintf("%d of %d members are ready, and %d must be", r.Count(r.ReadyPeer), size, r.QuorumOf(size)))
	case engine.Primary.By == model.ByNone || !r.Some((*observed.Member).Ready):
	default:
		message := "waiting for exactly one ready member to have the label " + r.Cluster.Keys.Role + "=" + engine.Primary.PrimaryRole
		if !r.Peers() {
			message += "; if the engine promotes none, spec.primary can name one, which gives up the writes that it lacks"
		}
		if silent := r.First(func(m *observed.Member) bool { return r.RunsAsPrimary(m) && !m.Ready() }); silent != nil {
			message += ". If the node of " + silent.Name + " is dead, delete the Node: an engine may wait for that member until then"
		}
		r.plan.Wait(plan.ReasonNoPrimary, message)
	}
}
