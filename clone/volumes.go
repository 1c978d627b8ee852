package clone

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/plan"
)

// Scaling is what to do next, and how far the StatefulSet may grow.
type Scaling struct {
	plan.Plan
	// Replicas is the count to give the StatefulSet once all the actions have succeeded.
	Replicas int32 `json:"replicas"`
}

// Volumes gives the new members of any StatefulSet their data before they start. It creates their PVCs under the
// names that the set will look for, fills them from a snapshot or with the caller's Job, removes what it no longer
// needs, and says which count is safe now. Call it on every reconcile, run the actions, and then set that count.
//
// It keeps no state but annotations on the PVCs. The first member of a new set starts on empty PVCs, and a member
// that returns after a scale-in starts on those that it left. Nothing is cloned while no member is ready. The
// only PVCs that it deletes are those that it made and has not filled.
func Volumes(request Request) (Scaling, error) {
	digests, errs := request.validate()
	if len(errs) > 0 {
		return Scaling{}, invalid.Error(errs)
	}
	s := &scaler{Request: &request, options: digests, data: request.dataVolumes(), needed: map[string]bool{}}
	s.view = fill.NewView(request.StatefulSet.Namespace, request.Claims, request.Jobs, request.Pods)
	s.members = s.readMembers()
	s.source, s.lastRestore = s.chooseSource(), s.highestRestoreID()
	if err := s.readSnapshot(); err != nil {
		return Scaling{}, err
	}

	var toFill []*member
	for _, m := range s.members {
		if s.needsData(m) {
			toFill = append(toFill, m)
		}
	}
	if request.BySnapshot {
		s.fillFromSnapshot(toFill)
	} else {
		s.fillByJobs(toFill)
	}
	s.removeSnapshot(toFill)
	s.removeJobs()
	replicas := s.raise()
	return Scaling{Plan: plan.New(s.actions, s.notes), Replicas: replicas}, nil
}

type scaler struct {
	*Request
	options options
	view    *fill.View
	// data names the PVC templates that hold data.
	data    []string
	members []*member
	// source is a ready member, or nil.
	source      *member
	lastRestore int64
	snapshot    snapshot

	actions []plan.Action
	notes   []plan.Note
	// needed holds the names of the Jobs that must stay.
	needed map[string]bool
	// confirmed says that the actions hold a check of the StatefulSet already.
	confirmed bool
}

// chooseSource prefers the last ready member that stays, since the first is most often the primary.
func (s *scaler) chooseSource() *member {
	for _, m := range slices.Backward(s.members) {
		if m.counted && m.wanted && m.whole() && workload.Ready(fill.Named(s.view.Pods, m.name)) {
			return m
		}
	}
	return nil
}

func (s *scaler) highestRestoreID() int64 {
	var id int64
	for _, m := range s.members {
		for _, pvc := range m.data {
			if pvc != nil {
				id = max(id, fill.RecordOf(pvc).LastRestore)
			}
		}
	}
	return id
}

// needsData reports whether a member's PVCs are to be created or filled. It deals with every other member at once.
func (s *scaler) needsData(m *member) bool {
	switch {
	case m.counted:
		s.watchCounted(m)
	case s.jobHasFilled(m):
		s.release(m)
	case s.abandoned(m):
		s.discard(m)
	case !m.wanted || s.mayStart(m):
	case m.losesPVC():
		s.wait(plan.ReasonCloneWaiting, "waiting for the PVCs of "+m.name+" to be deleted")
	case s.founds(m):
		s.found(m)
	case !m.hasPVC() || m.halfCloned():
		return true
	case s.source == nil:
		s.block(plan.ReasonUnusableClaims, m.name+" needs "+strings.Join(m.dataNames, " and ")+
			" to exist and be filled; no member is ready, so what it has may be the only data: supply the rest, or restore a backup")
	default:
		s.block(plan.ReasonUnusableClaims, "the PVCs of "+m.name+" are not a whole set of filled ones: delete them")
	}
	return false
}

// watchCounted only reports. Lowering the count would also stop the members above, which may hold the newest data.
func (s *scaler) watchCounted(m *member) {
	switch {
	case !m.wanted:
	case m.unfilled():
		s.block(plan.ReasonRaisedTooEarly, "the StatefulSet was raised before the PVCs of "+m.name+" were filled: lower the wanted count to leave it out")
	case s.awaitsSnapshot(m) && !s.snapshot.exists():
		s.block(plan.ReasonUnusableClaims, "the snapshot that "+m.name+" is provisioned from is gone: lower the wanted count to leave it out")
	}
}

// abandoned reports whether a member's PVCs were begun here and will never be finished. No member has run on them.
func (s *scaler) abandoned(m *member) bool {
	if s.awaitsSnapshot(m) {
		return !m.wanted || !s.snapshot.current
	}
	noLongerFilled := !m.wanted || s.Fill == nil || m.losesPVC()
	return m.halfCloned() && noLongerFilled
}

func (s *scaler) discard(m *member) {
	if !s.idle(m) {
		return
	}
	for _, pvc := range m.data {
		if isHalfCloned(pvc) || workload.AwaitsSnapshot(pvc, s.snapshot.name) {
			s.change(fill.Delete(kind.PVC, pvc, "its clone was abandoned")...)
		}
	}
	s.wait(plan.ReasonCloneWaiting, "waiting for the unfinished PVCs of "+m.name+" to be deleted")
}

// idle reports whether a member's PVCs may be changed: it has no Pod, and the set is not about to make one.
func (s *scaler) idle(m *member) bool {
	if pod := s.view.UserOf(m.dataNames, nil); pod != nil {
		s.wait(plan.ReasonCloneWaiting, "waiting for Pod "+pod.Name+" to stop")
		return false
	}
	if !fill.UpToDate(s.StatefulSet) {
		s.wait(plan.ReasonCloneWaiting, "waiting for the StatefulSet controller before "+m.name+" is cloned")
		return false
	}
	return true
}

// mayStart reports whether the count may cover a member.
func (s *scaler) mayStart(m *member) bool { return m.whole() && !s.abandoned(m) }

// founds reports whether a member is the first of a new set, which has no data to copy.
// A set that only lacks its first member's data would come up empty beside the rest.
func (s *scaler) founds(m *member) bool {
	first := m == s.members[0] && s.current() == 0
	empty := !m.hasPVC() || m.inState(fill.Founding)
	return first && empty && !slices.ContainsFunc(s.members[1:], (*member).hasPVC)
}

// found creates the first member's PVCs, which the set would do too. But a creation fails if the PVC exists and is
// only missing from a stale cache, where the set would start the member on whatever a bootstrap has left there.
func (s *scaler) found(m *member) {
	if s.lacksPVC(m) {
		s.createPVCs(m, resource.Quantity{}, func(*corev1.PersistentVolumeClaim) fill.State { return fill.Founding })
	} else {
		s.annotate(m.data, fill.Filled, "the first member starts on empty PVCs")
	}
	s.wait(plan.ReasonCloneWaiting, "creating the PVCs of the first member, "+m.name)
}

// raise returns the safe count.
func (s *scaler) raise() int32 {
	wanted := slices.DeleteFunc(slices.Clone(s.members), func(m *member) bool { return !m.wanted })
	count := safeCount(s.current(), s.Replicas, func(i int32) bool { return s.mayStart(wanted[i]) })
	if stuck := count == 0 && len(wanted) > 0 && !s.founds(wanted[0]); stuck && !wanted[0].hasPVC() {
		s.block(plan.ReasonUnusableClaims, wanted[0].name+" has no data, and the StatefulSet cannot start another member first: "+
			"restore a backup, or start that member with spec.ordinals")
	}
	if count <= s.current() {
		return count
	}
	// Had a PVC gone since it was observed, the set would make an empty one.
	for _, m := range wanted[s.current():count] {
		for _, pvc := range m.data {
			s.confirm(pvc)
		}
	}
	s.wait(plan.ReasonRaiseReplicas, "the StatefulSet can be raised to "+strconv.Itoa(int(count)))
	return count
}

func (s *scaler) confirm(pvc *corev1.PersistentVolumeClaim) {
	s.actions = append(s.actions, fill.Confirm(kind.PVC, pvc))
}

// change adds actions that rely on a member being beyond the set's count, and so on the set being as it was observed.
func (s *scaler) change(actions ...plan.Action) {
	if len(actions) > 0 && !s.confirmed {
		s.actions, s.confirmed = append(s.actions, fill.Confirm(kind.StatefulSet, s.StatefulSet)), true
	}
	s.actions = append(s.actions, actions...)
}

// hasSource reports whether a member is ready to be copied.
func (s *scaler) hasSource() bool {
	if s.source == nil {
		s.wait(plan.ReasonCloneWaiting, "new members get their data once a member is ready")
	}
	return s.source != nil
}

func (s *scaler) wait(reason, message string)  { s.note(plan.Progressing, reason, message) }
func (s *scaler) block(reason, message string) { s.note(plan.Blocked, reason, message) }

func (s *scaler) note(status plan.Status, reason, message string) {
	note := plan.Note{Status: status, Reason: reason, Message: message}
	if repeated := len(s.notes) > 0 && s.notes[len(s.notes)-1] == note; !repeated {
		s.notes = append(s.notes, note)
	}
}
