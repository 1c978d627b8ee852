package rollout

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/drift"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// change is a running member whose Pod must go, or be resized.
type change struct {
	*observed.Member
	// desired is nil if no Pod is to take its place.
	desired *corev1.Pod
	drift   drift.Result
}

func (c change) scaledAway() bool { return c.desired == nil }

// restarts is false for a resize in place, unless a container asks to be restarted for one.
func (c change) restarts() bool {
	return c.drift.Kind != drift.Resize || slices.ContainsFunc(c.Pod.Spec.Containers, func(container corev1.Container) bool {
		return slices.ContainsFunc(container.ResizePolicy, func(policy corev1.ContainerResizePolicy) bool { return policy.RestartPolicy == corev1.RestartContainer })
	})
}

func (c change) reason() string {
	if c.scaledAway() {
		return "the member is scaled away"
	}
	return "changed: " + strings.Join(c.drift.Fields, ", ")
}

// compare patches the Pods whose metadata changed, and returns those that need more.
func (r rollout) compare() []change {
	var changes []change
	for _, m := range r.Members {
		switch {
		case !r.manages(m):
		case !m.Wanted && !r.InMembership(m):
			changes = append(changes, change{Member: m})
		case !m.Wanted && m.Ready():
			// A peer stays until it has left. Meanwhile it gets a new Pod only if its own does not work.
			if m == r.Primary && r.canHandOver() {
				changes = append(changes, change{Member: m})
			}
		default:
			if c, changed := r.comparePod(m); changed {
				changes = append(changes, c)
			}
		}
	}
	return changes
}

func (r rollout) comparePod(m *observed.Member) (change, bool) {
	stalled, forPVCs := resizeStalled(m.Pod), r.stopsForNewPVCs(m)
	if !stalled && !forPVCs && r.Unchanged(m) {
		return change{}, false
	}
	desired := r.DesiredPod(m)
	if desired == nil {
		return change{}, false
	}
	// assignRoles moves this label, in its own order.
	delete(desired.Labels, r.Cluster.Keys.Role)
	// A Pod that is not ready may be waiting for a node, where only a new Pod helps.
	canResize := !r.Cluster.Environment.NoInPlaceResize && m.Ready() && !forPVCs && r.resizeTries(m) < maxResizeTries
	result, err := drift.Compare(m.Pod, desired, r.Cluster.Keys, canResize)
	if r.plan.Fail(err) {
		return change{}, false
	}
	if result.MetadataPatch != nil && result.Kind != drift.Resize {
		r.plan.Do(podPatch(m, result.MetadataPatch, "its labels or annotations changed"))
	}
	if result.Kind == drift.Unknown {
		r.plan.Remark(plan.ReasonUnknownDigest, "", "Pod "+m.Name+" has no digest that this version knows, and is left as it is: delete it to bring it up to date")
	}
	switch {
	case forPVCs && r.NeedsRebuild(m):
		result.Kind, result.Fields = drift.Recreate, append(result.Fields, "its data, which is to be copied again")
	case forPVCs:
		result.Kind, result.Fields = drift.Recreate, append(result.Fields, "the class or size of its PVCs")
	case stalled && result.Kind != drift.Recreate && result.Kind != drift.Resize:
		result.Kind, result.Fields = drift.Recreate, []string{"resources that its node cannot give"}
	}
	return change{m, desired, result}, result.Kind == drift.Recreate || result.Kind == drift.Resize
}

func podPatch(m *observed.Member, patch []byte, reason string) plan.Action {
	return plan.Action{Verb: plan.Patch, Ref: plan.RefOf(m.Pod), Reason: reason, Patch: patch}
}
