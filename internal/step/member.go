package step

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/job"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// Data says what a member's data claims hold. Empty, Filling and Filled are written on the claims.
type Data string

const (
	// None means that the member has no data claim.
	None Data = ""
	// Empty means that the member has never been seen ready. Some of its claims may still be missing.
	Empty Data = "empty"
	// Filling means that a task or a snapshot has begun to write, and has not been seen to finish. The member must not start.
	Filling Data = "filling"
	// Filled means that the claims hold data. So does a claim without a mark, since nothing says otherwise.
	Filled Data = "filled"
	// Broken means that some claims hold data and another of the set is missing or being deleted. The member must not start.
	Broken Data = "broken"
)

// Member is one database server, as it was observed.
type Member struct {
	Number int32
	// Name is its Pod's name.
	Name string
	// Wanted says that its number is below spec.members.
	Wanted bool
	// Pod is nil if there is none. It may be terminating.
	Pod *corev1.Pod
	// Claims has an entry for each of the cluster's volumes, which is nil for a missing claim.
	Claims []*corev1.PersistentVolumeClaim
	// Leftovers are its claims for volumes that the spec no longer has.
	Leftovers []*corev1.PersistentVolumeClaim

	// Data, RestoreID and Term are read from its data claims.
	Data      Data
	RestoreID int64
	Term      int64

	// Foreign says that someone else's object has the name of its Pod or of a claim. It is then also held.
	Foreign bool
	// Held tells later steps not to create, start, stop or mark anything of this member.
	Held bool
}

func (m *Member) readMarks(c *resolve.Resolved) {
	var empty, filling, filled, gaps int
	for i, claim := range m.Claims {
		if !c.Volumes[i].Data {
			continue
		}
		if claim == nil || Deleting(claim) {
			gaps++
		}
		if claim == nil {
			continue
		}
		switch Data(claim.Annotations[c.Keys.Data]) { //nolint:exhaustive // Any other mark counts as data.
		case Empty:
			empty++
		case Filling:
			filling++
		default:
			filled++
		}
		m.RestoreID = max(m.RestoreID, number(claim.Annotations[c.Keys.RestoreID]))
		m.Term = max(m.Term, number(claim.Annotations[c.Keys.Term]))
	}
	// A data volume that has left the spec would leave the member with part of its data.
	dropped := slices.ContainsFunc(m.Leftovers, func(claim *corev1.PersistentVolumeClaim) bool {
		return Data(claim.Annotations[c.Keys.Data]) != Empty && slices.ContainsFunc(c.Engine.Mounts, func(mount model.Mount) bool {
			return !mount.Scratch && mount.Volume == claim.Labels[c.Keys.Volume]
		})
	})
	switch {
	case filling > 0:
		m.Data = Filling
	case dropped || filled > 0 && gaps > 0:
		m.Data = Broken
	case filled > 0:
		m.Data = Filled
	case empty > 0:
		m.Data = Empty
	}
}

func number(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return n
}

// Running reports whether the member has a Pod that has not ended and is not being deleted.
func (m *Member) Running() bool {
	return m.Pod != nil && !Deleting(m.Pod) && !ended(m.Pod)
}

func ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

// Ready reports whether the member is running and passes its readiness probes.
func (m *Member) Ready() bool {
	return m.Running() && slices.ContainsFunc(m.Pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// Leads reports whether a member is running with the primary's role label, ready or not.
func (w *World) Leads(m *Member) bool {
	return m.Running() && m.Pod.Labels[w.C.Keys.Role] == w.C.Engine.Primary.PrimaryRole
}

// Primary returns the ready primary. It is nil if there is none, and while two members claim the role.
func (w *World) Primary() *Member {
	var primary *Member
	for _, m := range w.Members {
		if w.Leads(m) {
			if primary != nil {
				return nil
			}
			primary = m
		}
	}
	if primary == nil || !primary.Ready() {
		return nil
	}
	return primary
}

// Current reports whether a member holds data that descends from the cluster's latest restore.
func (w *World) Current(m *Member) bool { return m.Data == Filled && m.RestoreID >= w.Lineage }

// LastPrimary returns the member with current data that was last seen as the primary, or else the
// lowest one with current data. It is nil if there is no such member.
func (w *World) LastPrimary() *Member {
	var last *Member
	for _, m := range w.Members {
		if w.Current(m) && (last == nil || m.Term > last.Term) {
			last = m
		}
	}
	return last
}

// HasData reports whether any claim holds data, or part of it.
func (w *World) HasData() bool {
	return slices.ContainsFunc(w.Members, func(m *Member) bool { return m.Data != None && m.Data != Empty })
}

// Busy reports whether a Job, or the Pod of one, may still write to a member's claims.
func (w *World) Busy(m *Member) bool {
	if len(w.Jobs) == 0 && len(w.JobPods) == 0 {
		return false
	}
	label := strconv.Itoa(int(m.Number))
	for _, j := range w.Jobs {
		if j.Labels[w.C.Keys.Member] == label && job.PhaseOf(j) == job.Running {
			return true
		}
	}
	return slices.ContainsFunc(w.JobPods, func(pod *corev1.Pod) bool { return pod.Labels[w.C.Keys.Member] == label && !ended(pod) })
}

// NextTerm returns the term that marks a member as the latest primary.
func (w *World) NextTerm() *string {
	var term int64
	for _, m := range w.Members {
		term = max(term, m.Term)
	}
	return ptr.To(strconv.FormatInt(term+1, 10))
}

// Unchanged reports whether a member's Pod is plainly the desired one. It is a shortcut: false says nothing.
func (w *World) Unchanged(m *Member) bool { return w.pods.Unchanged(m.Pod, m.Number) }

// Desired returns the Pod that a member should have. It is nil if that fails the plan.
func (w *World) Desired(m *Member) *corev1.Pod {
	pod, err := w.pods.Pod(m.Number)
	w.Fail(err)
	return pod
}
