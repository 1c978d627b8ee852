package sim

import (
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// checkAction holds every action to the rules that no plan may break. An informed one comes from a view that is still true.
func (s *Sim) checkAction(action plan.Action, live plan.Object, informed bool) {
	if live != nil && live.GetLabels()[s.Keys.Cluster] != naming.Base(s.Cluster.Name) && live.GetAnnotations()[s.Keys.Digest] == "" {
		s.checkForeign(action)
	}
	if s.Cluster != s.accepted && action.Verb == plan.Apply && !s.Deleting && s.Acked.History != 0 && s.runsOnData() && informed {
		s.Failf("%s carries out a change that must be refused", action)
	}
	switch created := action.Object.(type) {
	case *batchv1.Job:
		s.checkNotBarred(created)
	case *corev1.Pod:
		if informed {
			s.checkNoSecondServer(created)
			files, _ := s.Get("ConfigMap", naming.ConfigMap(s.Cluster.Name)).(*corev1.ConfigMap)
			s.checkScripts(files, created)
		}
	}
	switch live := live.(type) {
	case *corev1.PersistentVolumeClaim:
		if action.Verb == plan.Delete {
			s.checkPVCDeletion(action, s.memberOf(live), informed)
		}
	case *corev1.Pod:
		if action.Verb == plan.Delete && Ready(live) && !s.mayStopAll() {
			s.checkStop(live, informed)
		}
	case *corev1.ConfigMap:
		if desired, ok := action.Object.(*corev1.ConfigMap); ok && informed {
			s.checkScripts(desired, s.MemberPods()...)
			if s.Cluster.Spec.Rollout.Paused && !s.unadopted() {
				s.checkPause(live, desired)
			}
		}
	case *batchv1.Job:
		if action.Verb != plan.Delete {
			s.Failf("%s changes a Job", action)
		}
	}
}

// runsOnData reports whether a member is ready that the plans have recorded.
func (s *Sim) runsOnData() bool {
	return slices.ContainsFunc(s.MemberPods(), func(pod *corev1.Pod) bool { return Ready(pod) && s.annotatedFilled(pod.Name) })
}

func (s *Sim) annotatedFilled(member string) bool {
	return !slices.ContainsFunc(s.dataPVCs(member), func(pvc *corev1.PersistentVolumeClaim) bool {
		return pvc == nil || pvc.DeletionTimestamp != nil || pvc.Annotations[s.Private.Data] != "filled"
	})
}

func (s *Sim) checkPVCDeletion(action plan.Action, member string, informed bool) {
	spec := &s.Cluster.Spec
	switch {
	case !s.Disk(member).ran, s.Deleting && spec.Claims.WhenDeleted == model.Delete:
	case slices.Contains(s.toRebuild, member) && spec.Rebuild != nil && s.wanted(member):
		if informed {
			s.checkOverwrite(member, action.String())
		}
	case s.wanted(member) && spec.ScaleOut.KeptClaims != model.ReplaceClaims && !s.mustMove(member), !s.wanted(member) && spec.Claims.WhenScaled != model.Delete:
		s.Failf("%s deletes a PVC unasked", action)
	case s.has(model.TaskLeave) && !s.wanted(member) && s.Histories[s.Acked.History].roll[member] == pvcSet(s.dataPVCs(member)):
		s.Failf("%s deletes the PVC of a member that has not left", action)
	case informed:
		s.checkOverwrite(member, action.String())
	}
}

func (s *Sim) restoreAsked() bool {
	return s.Cluster.Spec.Restore != nil && s.Cluster.Spec.Restore.Enabled
}

func (s *Sim) mayStopAll() bool {
	restoring := s.restoreAsked() && s.Cluster.Spec.Restore.ID > s.Histories[s.Acked.History].Restore
	return restoring || s.changeoverAsked() || s.Deleting || s.Cluster.Spec.Hibernate
}

func (s *Sim) checkStop(pod *corev1.Pod, informed bool) {
	if s.setBack["Pod"] > 0 {
		// A cache that goes back in time may cost a second member's availability. It must still cost no row.
		return
	}
	if s.peers() && informed {
		s.checkPeerStop(pod)
	}
	if s.peers() && !slices.Contains(s.listed("members"), pod.Name) || s.peers() && !s.wanted(pod.Name) {
		return
	}
	for name := range s.stopped {
		other := s.Pod(name)
		missed := s.wanted(name) && (other != nil || s.Disk(name).ran) || other != nil && other.DeletionTimestamp != nil
		if name != pod.Name && missed {
			s.Failf("two members down: %s is stopped while %s, stopped earlier, is not back", pod.Name, name)
		}
	}
	s.stopped[pod.Name] = true
	_, canSwitch := s.accepted.Engine.Tasks[model.TaskSwitchover]
	candidate := slices.ContainsFunc(s.Result.Members, func(m podwright.MemberStatus) bool {
		return m.Name != pod.Name && m.Ready && s.wanted(m.Name) && !s.barred(m.Name)
	})
	if s.Leader == pod.Name && canSwitch && s.agentElects() && (candidate || !s.wanted(pod.Name)) {
		s.Failf("the primary %s is stopped without a switchover", pod.Name)
	}
}

func (s *Sim) checkPause(live, desired *corev1.ConfigMap) {
	for _, files := range []map[string]string{s.Cluster.Engine.Files, s.Cluster.Engine.LiveFiles} {
		for name := range files {
			if was, had := live.Data[name]; had && was != desired.Data[name] && !s.Deleting {
				s.Failf("the file %s changes while the rollout is paused", name)
			}
		}
	}
}

// checkKeptAlive requires a Pod for each member that was evicted from a cluster which still has its primary.
func (s *Sim) checkKeptAlive() {
	if !s.Result.Available || s.mayStopAll() || s.faults[refused.on("patches")] || s.oldMayRun() {
		return
	}
	for member, disk := range s.disksOfMembers() {
		if s.evicted[member] && s.Pod(member) == nil && s.wanted(member) && s.visible(member) && !s.faults[refused.on(member)] && !s.mustMove(member) && !slices.Contains(s.toRebuild, member) &&
			disk.History == s.Acked.History && s.annotatedFilled(member) && s.Get("ConfigMap", naming.ConfigMap(s.Cluster.Name)) != nil {
			s.Failf("%s was evicted, and gets no new Pod", member)
		}
	}
}

// checkResult holds a plan that was made from the truth to saying the truth.
func (s *Sim) checkResult() {
	if s.misleads() {
		return
	}
	if primary := s.Result.Primary; primary != "" && primary != s.Leader && s.agentElects() {
		s.Failf("%s is called the primary, and that is %q", primary, s.Leader)
	}
	if leader := s.Pod(s.Leader); s.Result.Primary == "" && Ready(leader) && s.labelled(leader) && s.agentElects() && s.visible(s.Leader) && !s.willKnowSoon() {
		s.Failf("the primary %s is not recognised", s.Leader)
	}
	if s.Result.Available && s.Result.Ready == 0 || !s.Result.Available && s.Result.Status == plan.Settled && s.Result.Ready > 0 {
		s.Failf("Available is %t, with %d members ready", s.Result.Available, s.Result.Ready)
	}
	for _, condition := range s.Result.Conditions {
		if condition.Status == metav1.ConditionTrue && !s.holds(condition.Type) {
			s.Failf("the condition %s is true, and says what is untrue: %s", condition.Type, condition.Message)
		}
	}
	if fault := s.whatIsBroken(); s.Result.Status == plan.Settled && fault != "" {
		s.Failf("the plan is Settled, and %s", fault)
	}
}

// visible reports whether the queries find a member whole. Under another label domain they find only what the spec names.
func (s *Sim) visible(member string) bool {
	return s.wanted(member) && len(s.Cluster.Spec.Volumes) >= len(s.accepted.Spec.Volumes) || s.Cluster.Environment == s.accepted.Environment
}

func (s *Sim) holds(condition string) bool {
	forked := s.Histories[s.Acked.History].Forked
	switch condition {
	case "Restored":
		return forked || s.anyDisk(func(_ string, d Disk) bool { return s.Histories[d.History].Restore == s.Result.State.Restore.ID }) || s.Leader == ""
	case "BackedUp":
		return forked || !s.Result.Available || s.isBackedUp()
	case "DataInitialized":
		return s.anyDisk(func(member string, d Disk) bool {
			return d.History != 0 || d.Partial || s.dataPVCs(member)[0].Spec.DataSource != nil
		})
	case "Upgraded":
		return forked || s.Leader == "" || s.dataMajor() > 0 || !strings.HasPrefix(s.Cluster.Spec.Image, imageName)
	case "Cloned":
		return !slices.ContainsFunc(s.Result.Members, func(m podwright.MemberStatus) bool {
			job, _ := s.Get("Job", m.Name+"-clone").(*batchv1.Job)
			return job != nil && !finished(job) && job.DeletionTimestamp == nil && m.Clone.Phase != ""
		})
	}
	return true
}

// whatIsBroken names something that a person would want to know of, or is empty.
func (s *Sim) whatIsBroken() string {
	pods := s.MemberPods()
	if s.Deleting || s.Cluster.Spec.Hibernate {
		if len(pods) > 0 {
			return pods[0].Name + " still has a Pod"
		}
		return ""
	}
	if len(pods) != int(s.members()) || !Ready(s.Pod(s.Leader)) && s.agentElects() {
		return fmt.Sprintf("there are %d Pods, and the primary is %q", len(pods), s.Leader)
	}
	for _, pod := range pods {
		if !Ready(pod) || !s.onSpecImage(pod) || s.Disk(pod.Name).History != s.Acked.History {
			return pod.Name + " is not ready, or not on the wanted image and the current data"
		}
		if s.mustMove(pod.Name) {
			return pod.Name + " has PVCs that are to be replaced"
		}
	}
	for _, job := range s.jobs() {
		if pod := s.Pod(podOf(job)); !finished(job) && job.DeletionTimestamp == nil && (ptr.Deref(job.Spec.Suspend, false) || pod != nil && stuck(pod)) {
			return "Job " + job.Name + " cannot run"
		}
	}
	if s.Cluster != s.accepted {
		return "the spec has a change that must be refused"
	}
	if asked := s.Cluster.Spec.Standby; s.Standby != (asked != nil && !asked.TakeOver) && !s.staysPrimary() {
		return "the cluster has the other role"
	}
	if s.barred(s.Leader) {
		return "the primary " + s.Leader + " must never be that"
	}
	return s.whatPeersLack()
}
