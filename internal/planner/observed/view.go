// Package observed is the planner's read-only view of a cluster: its members with their Pods and PVCs, its Jobs, and
// the annotations on the PVCs as typed values. It says how things are. What may be done about them is for package safety.
package observed

import (
	"cmp"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// View is a cluster as it was observed. Only this package assigns to it, or to anything that it points at.
type View struct {
	// Cluster is the spec in force.
	Cluster *resolve.Resolved
	// Now is the caller's time, or zero.
	Now time.Time
	// Window is how spec.rollout.window stands at that time.
	Window Window
	// RequestedPrimary is spec.primary as the user wrote it. Cluster may still name the last primary.
	RequestedPrimary int32
	// Refused says that the spec has a change that must not be made. Cluster is then what it was before, as far as
	// the objects tell, and no Pod is built from it.
	Refused bool

	// Members holds, by rising number, the wanted members and all others that have a Pod, a PVC or a place in the membership.
	Members []*Member
	// PVCs holds every observed PVC, whoever's it is.
	PVCs []*corev1.PersistentVolumeClaim
	// Repository is whatever PVC has the name of the backup repository's.
	Repository *corev1.PersistentVolumeClaim
	// Misnamed holds the members' PVCs for which the spec has other names.
	Misnamed []Misnamed
	// Foreign holds someone else's PVCs and Pods that have the names of the members'.
	Foreign []ForeignObject
	// Jobs holds the cluster's own Jobs by name, scheduled backups included.
	Jobs map[string]*batchv1.Job
	// JobPods holds the Pods of those Jobs.
	JobPods []*corev1.Pod

	Primaries
	Lineage
	// Membership is nil unless the members are peers, and their PVCs record who they are.
	Membership *Membership
	// Server is a member that speaks for the cluster while that is available, and otherwise nil.
	// It is the primary, if the engine has one.
	Server *Member

	answers     plan.Observation
	inSet       bool
	allJobs     []*batchv1.Job
	allPods     []*corev1.Pod
	desiredPods *build.Pods
	// membershipVersion is the highest on any PVC.
	membershipVersion int64
	// err is shared with the views that are derived from this one.
	err *error
}

// Read makes a view from the answers to [Queries].
func Read(c *resolve.Resolved, answers plan.Observation, now time.Time) (*View, error) {
	return read(c, answers, now, false)
}

// ReadStatefulSet is [Read] for a cluster whose members' Pods belong to its StatefulSet.
func ReadStatefulSet(c *resolve.Resolved, answers plan.Observation) (*View, error) {
	return read(c, answers, time.Time{}, true)
}

func read(c *resolve.Resolved, answers plan.Observation, now time.Time, inSet bool) (*View, error) {
	v := &View{Cluster: c, Now: now, Window: readWindow(c.Spec.Rollout.Window, now), RequestedPrimary: c.NamedPrimary(), answers: answers, inSet: inSet, err: new(error)}
	own := ownQueries(c)
	v.PVCs = Find[corev1.PersistentVolumeClaim](v, own.pvcs)
	v.allJobs, v.allPods = Find[batchv1.Job](v, own.jobs), Find[corev1.Pod](v, own.pods)
	v.readObjects()
	v.buildPods()
	if err := v.Err(); err != nil {
		return nil, err
	}
	return v, nil
}

// AsBefore reads the same objects as those of the cluster as it was before a change that is refused.
func (v *View) AsBefore(was *resolve.Resolved) *View {
	before := &View{
		Cluster: was, Now: v.Now, RequestedPrimary: v.RequestedPrimary, Refused: true, PVCs: v.PVCs,
		answers: v.answers, allJobs: v.allJobs, allPods: v.allPods, desiredPods: v.desiredPods, err: v.err,
	}
	before.readObjects()
	return before
}

// Under returns the same members under another spec, which has the same names, volumes and count.
// Their desired Pods stay as they were, until [View.WithNewPods].
func (v *View) Under(c *resolve.Resolved) *View {
	under := *v
	under.Cluster = c
	return &under
}

// WithNewPods returns a view whose desired Pods are built from its present spec.
func (v *View) WithNewPods() *View {
	rebuilt := *v
	rebuilt.buildPods()
	return &rebuilt
}

// Err returns the first error that a lookup has met. The lookup itself returns nothing, and the whole plan fails.
func (v *View) Err() error { return *v.err }

func (v *View) failed(err error) bool {
	*v.err = cmp.Or(*v.err, err)
	return err != nil
}

// Hibernates reports whether the spec asks for every member to be stopped.
func (v *View) Hibernates() bool { return v.Cluster.Spec.Hibernate }

// Paused reports whether the spec holds rollouts back.
func (v *View) Paused() bool { return v.Cluster.Spec.Rollout.Paused }

// Peers reports whether the members settle among themselves whose data is the newest.
func (v *View) Peers() bool { return v.Cluster.Engine.Peers() }

// CallerNamesPrimary reports whether the engine elects nobody, so that spec.primary alone decides.
func (v *View) CallerNamesPrimary() bool { return v.Cluster.Engine.Primary.By == model.ByCaller }

// Member returns the member with a number, or nil.
func (v *View) Member(number int32) *Member {
	return v.First(func(m *Member) bool { return m.Number == number })
}

// First returns the lowest member that passes a test, or nil.
func (v *View) First(test func(*Member) bool) *Member {
	if i := slices.IndexFunc(v.Members, test); i >= 0 {
		return v.Members[i]
	}
	return nil
}

// Some reports whether any member passes a test.
func (v *View) Some(test func(*Member) bool) bool { return v.First(test) != nil }

// SomeOther reports whether any member but one passes a test.
func (v *View) SomeOther(except *Member, test func(*Member) bool) bool {
	return v.Some(func(m *Member) bool { return m != except && test(m) })
}

// Count returns how many members pass a test.
func (v *View) Count(test func(*Member) bool) int {
	count := 0
	for _, m := range v.Members {
		if test(m) {
			count++
		}
	}
	return count
}

// Names returns the Pod names of the members that pass a test.
func (v *View) Names(test func(*Member) bool) []string {
	var names []string
	for _, m := range v.Members {
		if test(m) {
			names = append(names, m.Name)
		}
	}
	return names
}
