package sim

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/plan"
)

// Excused counts the losses of acknowledged rows that no plan could prevent, by their cause.
type Excused struct {
	// Named is a member that the user named in spec.primary.
	Named int
	// Crash is a replica that took over from a primary which no plan had stopped, and that nobody knew to lack rows.
	Crash int
	// Unseen is a primary that took over and went down again before the operator could see it.
	Unseen int
	// Deleted is a new database, after the user had deleted every PVC with data.
	Deleted int
}

// Add adds the counts of another.
func (e *Excused) Add(other Excused) {
	e.Named, e.Crash, e.Unseen, e.Deleted = e.Named+other.Named, e.Crash+other.Crash, e.Unseen+other.Unseen, e.Deleted+other.Deleted
}

// checkPromotion holds a new primary to the rule that no acknowledged row is lost, and reports whether any is.
func (s *Sim) checkPromotion(pod *corev1.Pod, disk Disk) bool {
	restored := disk.History > s.Acked.History && !s.Histories[disk.History].served
	if disk.Data == s.Acked || restored {
		return false
	}
	unknown := s.crashed && !disk.seenBehind
	switch {
	case !s.anyDisk(func(_ string, d Disk) bool { return d.History != 0 || d.Partial }) && disk.History == 0:
		s.excused.Deleted++
	case s.peers() && (s.accepted.Engine.Quorum || disk.History != s.Acked.History || !slices.Contains(s.listed("members"), pod.Name)):
		s.Failf("rows lost: the peers serve %+v from %s, and clients were told %+v", disk.Data, pod.Name, s.Acked)
	case s.peers():
		// With no quorum, a member that is back first serves what it has.
		s.excused.Crash++
	case s.named[pod.Name], !s.agentElects() && !disk.seenBehind:
		// Where the caller names the primary, a ready replica takes the role as it is.
		s.excused.Named++
	case s.crashed && s.processes[pod.UID].joiner, unknown && !s.unseen:
		s.excused.Crash++
	case unknown:
		s.excused.Unseen++
	default:
		s.Failf("rows lost: %s becomes the primary with %+v, and clients were told %+v", pod.Name, disk.Data, s.Acked)
	}
	s.transcript.event("%s has %+v, and clients were told %+v", pod.Name, disk.Data, s.Acked)
	return true
}

// noteWhatWasSeen runs after a turn in which the operator saw the truth, and could write on the PVCs.
// Stopped says that no member had a Pod.
func (s *Sim) noteWhatWasSeen(stopped bool) {
	if (stopped || s.Cluster.Spec.Hibernate) && !s.unseen && s.hasEveryRow(s.lastLeader, s.Disk(s.lastLeader)) && s.recordedAsLast(s.lastLeader) && !s.faults[refused.on("patches")] {
		clear(s.named)
	}
	leader := s.Pod(s.Leader)
	if !Ready(leader) || !s.Result.Available || s.Result.Primary != s.Leader && !s.leaderless() || s.faults[refused.on("patches")] {
		return
	}
	s.unseen = false
	for _, pod := range s.MemberPods() {
		if Ready(pod) && s.Result.Status == plan.Settled {
			s.seenReady[pod.UID] = true
		}
	}
	clear(s.named)
	for member, disk := range s.disksOfMembers() {
		if !disk.Partial {
			disk.seenBehind = !slices.ContainsFunc(s.Result.Members, func(m podwright.MemberStatus) bool { return m.Name == member && m.Ready })
			s.write(member, disk)
		}
	}
}

// noteAction keeps track of which Pods the plans have started and stopped.
func (s *Sim) noteAction(action plan.Action, live plan.Object) {
	switch pod, isPod := live.(*corev1.Pod); {
	case action.Verb == plan.Create && action.Ref.Kind == "Pod":
		created := action.Object.(*corev1.Pod)
		s.old.succeeded = true
		p := process{joiner: s.Result.Ready > 0}
		if Env(created, "PODWRIGHT_CONTESTED") != "" {
			p.patience = 3
		}
		s.processes[s.nextUID(created)] = p
		delete(s.evicted, created.Name)
	case action.Verb == plan.Patch && strings.Contains(action.Reason, "is replaced"):
		delete(s.evicted, s.memberOf(live))
		clear(s.seenReady)
	case action.Verb == plan.Delete && action.Ref.Kind == pvcKind && live != nil:
		// It returns only once it has been cloned.
		delete(s.evicted, s.memberOf(live))
	case isPod && pod.Name == s.Leader && s.alive(pod) && (action.Verb == plan.Delete || strings.Contains(action.Reason, "makes it a replica")):
		s.crashed = false
	}
}

// checkOverwrite holds whatever destroys a member's data, short of a restore, to the rule that another has every row.
func (s *Sim) checkOverwrite(member, what string) {
	if s.Disk(member).Data == s.Acked && s.Acked.History != 0 && !s.anyDisk(func(other string, d Disk) bool { return other != member && d.Data == s.Acked }) {
		s.Failf("rows lost: %s, and no other member has every row", what)
	}
}

func (s *Sim) hasEveryRow(member string, disk Disk) bool {
	return disk.Data == s.Acked && s.annotatedFilled(member)
}

// recordedAsLast reports whether the PVCs name a member as the last primary. A restore can name one that has yet to lead.
func (s *Sim) recordedAsLast(member string) bool {
	term := func(pvc metav1.Object) int32 { return ptr.Deref(number(pvc.GetAnnotations()[s.Private.Term]), 0) }
	own := s.dataPVCs(member)[0]
	return own.Annotations[s.Private.Standing] == "" && !slices.ContainsFunc(s.List(pvcKind), func(other plan.Object) bool { return term(other) > term(own) })
}
