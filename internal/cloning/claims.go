package cloning

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
)

// mark is what this step writes on data claims, under Keys.Request. It goes once the member has been ready.
type mark string

const (
	prefix = "clone/"

	unmarked       mark = ""
	awaitingBackup mark = prefix + "awaiting-backup"
	byTask         mark = prefix + "task"
	bySnapshot     mark = prefix + "snapshot"
	byEngine       mark = prefix + "empty"
	kept           mark = prefix + "kept"
	reused         mark = prefix + "reused"
)

func dataVolumes(c *resolve.Resolved) []int {
	var indexes []int
	for i, volume := range c.Volumes {
		if volume.Data {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// dataClaims returns those of a member's data claims that exist.
func (c *cloner) dataClaims(m *step.Member) []*corev1.PersistentVolumeClaim {
	var claims []*corev1.PersistentVolumeClaim
	for i, claim := range m.Claims {
		if claim != nil && c.C.Volumes[i].Data {
			claims = append(claims, claim)
		}
	}
	return claims
}

// markOf returns the mark on a member's claims, unless another step has begun to fill one of them.
func (c *cloner) markOf(m *step.Member) mark {
	found := unmarked
	for i, claim := range m.Claims {
		if claim == nil || !c.C.Volumes[i].Data {
			continue
		}
		if request := claim.Annotations[c.C.Keys.Request]; strings.HasPrefix(request, prefix) {
			found = mark(request)
		} else if claim.Annotations[c.C.Keys.Data] == string(step.Filling) {
			return unmarked
		}
	}
	return found
}

func (c *cloner) edits(data step.Data, mark mark) step.Edits {
	return step.Edits{c.C.Keys.Data: ptr.To(string(data)), c.C.Keys.Request: ptr.To(string(mark))}
}

// createClaims creates a member's missing claims, after any changes to the data claims, and reports whether none was missing.
func (c *cloner) createClaims(m *step.Member, data step.Data, mark mark, changes ...func(*corev1.PersistentVolumeClaim)) bool {
	for i, live := range m.Claims {
		if live != nil {
			continue
		}
		claim := c.NewClaim(m, i, data)
		if claim == nil {
			return false
		}
		if c.C.Volumes[i].Data {
			claim.Annotations[c.C.Keys.Request] = string(mark)
			for _, change := range changes {
				change(claim)
			}
		}
		c.Do(converge.Create(claim, "the new member "+m.Name+" needs it"))
	}
	return !slices.Contains(m.Claims, nil)
}

func (c *cloner) deleteClaims(claims []*corev1.PersistentVolumeClaim, reason string) {
	c.DeleteClaims(&step.Member{Claims: claims}, reason)
}

func deleting(claim *corev1.PersistentVolumeClaim) bool { return claim != nil && step.Deleting(claim) }

// release lets a member start on its claims.
func (c *cloner) release(m *step.Member, mark mark, method model.CloneMethod) {
	last, primary := c.LastPrimary(), c.Primary()
	switch {
	case last == nil:
		// Starting on the copy would drop every later write, and nobody has asked for that.
		c.awaitSource(method, m)
		return
	case last.Term > 0 || last.Number < m.Number:
		c.Mark(m, "its data has been cloned", c.edits(step.Filled, mark))
	case primary == nil || primary == last:
		// Without a term the lowest member counts as the last primary, and that would be the copy.
		c.Mark(last, "the member has the latest data, and starts first if all are stopped", step.Edits{c.C.Keys.Term: ptr.To("1")})
	}
	c.progress(m, method, "its claims are filled, and are being released")
}

// hopeless says why the claims that this step began can never be finished, if that is so.
// Such claims hold nothing but a copy, on which no member has run.
func (c *cloner) hopeless(m *step.Member, mark mark) string {
	switch {
	case mark == bySnapshot:
		return c.stranded(m)
	case m.Data != step.Filling || mark == unmarked || m.RestoreID != c.Lineage:
	case slices.ContainsFunc(m.Claims, deleting):
		return "one claim of the set is being deleted"
	case m.Wanted && !c.copied(m) && (!c.allows(model.CloneBackup) || c.taskMissing() != ""):
		return "it is half filled, by a method that is no longer wanted"
	}
	return ""
}

// startOver deletes a member's unfinished data claims, after which it is a new member again.
func (c *cloner) startOver(m *step.Member, why string) {
	m.Held = true
	// The claims go first: if they are no longer as they were seen, the Pod stays too.
	c.deleteClaims(c.dataClaims(m), why)
	c.stop(m, "its claims are being replaced")
	if m.Wanted {
		c.set(m, model.CloneNotStarted, "", "its claims are being replaced: "+why)
	}
}

// stop deletes a Pod that has no data to run on. A ready one shows that the view of its claims is out of date.
func (c *cloner) stop(m *step.Member, reason string) {
	switch {
	case m.Ready() && m.Data != step.Filling:
		c.Wait("StaleView", "Pod "+m.Name+" is ready, so this observation of its claims is out of date")
	case m.Pod == nil || step.Deleting(m.Pod):
		c.Stop(m, reason)
	default:
		action := converge.Delete(m.Pod, "v1", "Pod", reason)
		action.Ref.ResourceVersion = m.Pod.ResourceVersion
		c.Do(action)
	}
}
