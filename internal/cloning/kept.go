package cloning

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
)

// follow looks after a member whose claims are not being filled: it notes those that a scale-in leaves,
// applies the policy to those that return, and reports on a released member until it has been ready.
func (c *cloner) follow(m *step.Member, mark mark) {
	switch {
	case !m.Wanted:
		if m.Pod == nil && m.Data == step.Filled && c.C.Spec.Claims.WhenScaled != model.Delete {
			c.setMark(m, kept, "a scale-in has left it")
		}
	case mark == kept || c.replicas > 0 && m.Number >= c.replicas && mark == unmarked && m.Data != step.Empty:
		// A StatefulSet's owner need not have called while the member was away.
		c.welcomeBack(m)
	case mark == unmarked || m.Data == step.Broken:
	case m.Ready() && m.Data == step.Filled:
		c.Mark(m, "the member has joined", step.Edits{c.C.Keys.Request: nil})
	case mark == reused:
		c.set(m, model.CloneReused, "", reusing)
	case mark == byEngine:
		c.set(m, model.CloneInProgress, model.CloneEmpty, "the engine copies the data when the member starts")
	case mark == bySnapshot:
		c.set(m, model.CloneReady, model.CloneSnapshot, "")
	default:
		c.set(m, model.CloneReady, model.CloneBackup, "")
	}
}

const reusing = "it starts on the claims that a scale-in left, and the engine catches up"

func (c *cloner) setMark(m *step.Member, mark mark, reason string) {
	c.Mark(m, reason, step.Edits{c.C.Keys.Request: ptr.To(string(mark))})
}

func (c *cloner) welcomeBack(m *step.Member) {
	// The last primary may have writes that no other member has.
	precious := m.Pod != nil || m == c.LastPrimary() || c.namedPrimary(m) || c.C.Spec.Primary != nil && *c.C.Spec.Primary == m.Number && c.source == nil
	switch replace := c.C.Spec.ScaleOut.KeptClaims == model.ReplaceClaims && !precious; {
	case !replace && m.Data == step.Broken:
		// The rollout reports it.
	case !replace:
		c.setMark(m, reused, "the member is back, and keeps its data")
		c.set(m, model.CloneReused, "", reusing)
	case c.source == nil:
		m.Held = true
		c.awaitSource("", m)
	default:
		m.Held = true
		// The data claims bear the mark, so they go last.
		data := c.dataClaims(m)
		others := slices.DeleteFunc(slices.Clone(m.Claims), func(claim *corev1.PersistentVolumeClaim) bool { return slices.Contains(data, claim) })
		c.deleteClaims(slices.Concat(others, m.Leftovers, data), "a scale-in left it, and spec.scaleOut.keptClaims is Replace")
		c.set(m, model.CloneNotStarted, "", "the claims that a scale-in left are being deleted")
	}
}
