package sim

import (
	"cmp"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// The agent comes in three forms. One with objects of its own remembers how far the cluster has come, and
// promotes no member that lacks a row, unless the planner names it in a file.
// One without promotes the best of the members that run, once no
// Pod is silent. Where the caller names the primary, there is no election.

func (s *Sim) agentElects() bool { return s.accepted.Engine.Primary.By != model.ByCaller }

func (s *Sim) remembers() bool {
	return slices.ContainsFunc(s.accepted.Engine.AgentObjects, func(o model.AgentObject) bool { return s.Get(o.Kind, o.Name) != nil })
}

func (s *Sim) role(primary bool) string {
	if primary {
		return cmp.Or(s.accepted.Engine.Primary.PrimaryRole, "primary")
	}
	return cmp.Or(s.accepted.Engine.Primary.ReplicaRole, "replica")
}

func (s *Sim) labelled(pod *corev1.Pod) bool { return pod.Labels[s.Keys.Role] == s.role(true) }

// alive reports whether a member's database runs, ready or not.
func (s *Sim) alive(pod *corev1.Pod) bool {
	return pod != nil && pod.DeletionTimestamp == nil && pod.Status.Phase == corev1.PodRunning &&
		len(pod.Status.ContainerStatuses) == 0 && !s.faults[dead.on(pod.Name)]
}

// runAgent elects a primary if there is none, and lets the other members follow it.
func (s *Sim) runAgent() {
	if s.peers() {
		s.runPeers()
		return
	}
	s.replaceStrandedPrimary()
	if leader := s.Pod(s.Leader); !s.alive(leader) && !s.runsUnseen(leader) || !s.labelled(leader) {
		s.Leader = ""
		s.elect()
	}
	for _, pod := range s.MemberPods() {
		disk := s.Disk(pod.Name)
		switch {
		case !s.alive(pod):
		case s.faults[unready.on(pod.Name)]:
			delete(s.faults, unready.on(pod.Name))
			s.moves++
		case pod.Name == s.Leader:
			s.serve(pod)
		case s.commits():
			s.follow(pod, disk)
		case s.Leader == "" && s.remembers() && disk.History != 0:
			// A replica with no primary to follow serves what it has.
			s.serve(pod)
		}
	}
}

func (s *Sim) follow(pod *corev1.Pod, disk Disk) {
	switch {
	case disk.History != 0 && disk.History != s.Acked.History && !s.Histories[s.Acked.History].Forked:
		s.Failf("%s runs on data of history %d, and the cluster is on %d", pod.Name, disk.History, s.Acked.History)
	case podMajor(pod) != s.dataMajor():
		s.setStatus(pod, crashesOnVersion())
	case isStandby(pod) != s.Standby:
		s.Failf("%s runs beside a primary of the other role", pod.Name)
	case !s.faults[lagging.on(pod.Name)]:
		s.write(pod.Name, Disk{Data: s.Acked, ran: true})
		s.serve(pod)
	case Ready(pod):
		s.serve(pod)
	}
}

// serve makes a Pod ready, with the label of its role.
func (s *Sim) serve(pod *corev1.Pod) {
	role := s.role(pod.Name == s.Leader)
	if Ready(pod) && (!s.agentElects() || s.leaderless() || pod.Labels[s.Keys.Role] == role) {
		return
	}
	delete(s.stopped, pod.Name)
	Edit(s.Server, pod, func(pod *corev1.Pod) {
		if !Ready(pod) {
			pod.Status.Conditions = []corev1.PodCondition{s.readiness(corev1.ConditionTrue)}
		}
		if s.agentElects() && !s.leaderless() {
			pod.Labels[s.Keys.Role] = role
		}
	})
}

func (s *Sim) elect() {
	var best *corev1.Pod
	var bestDisk Disk
	var silent, ready int
	for _, pod := range s.MemberPods() {
		if pod.Status.Phase == corev1.PodRunning && s.faults[dead.on(pod.Name)] {
			silent++
		}
		if !s.alive(pod) || !s.agentElects() && !s.labelled(pod) || s.agentElects() && s.excluded(pod.Name) {
			continue
		}
		if Ready(pod) {
			ready++
		}
		if s.remembers() && pod.Name == s.asked() && s.Disk(pod.Name).History != 0 {
			s.promote(pod)
			return
		}
		if disk := s.Disk(pod.Name); best == nil || disk.Rows > bestDisk.Rows {
			best, bestDisk = pod, disk
		}
	}
	if best == nil {
		return
	}
	switch p := s.processes[best.UID]; {
	case !s.agentElects():
	case s.remembers() && bestDisk.Data != s.Acked, !s.remembers() && silent > 0 && ready < 2:
		return
	case bestDisk.History == 0 && (p.joiner || isStandby(best)):
		// It has been told of a database, and waits to copy that.
		return
	case bestDisk.History == 0 && s.refusesToCreate(best):
		return
	case p.patience > 0:
		p.patience--
		s.processes[best.UID] = p
		s.moves++
		return
	}
	s.promote(best)
}

func (s *Sim) promote(pod *corev1.Pod) {
	if !s.leaderless() {
		s.transcript.event("%s is the primary", pod.Name)
	}
	disk := s.Disk(pod.Name)
	lost := s.checkPromotion(pod, disk)
	if disk.History == 0 {
		disk.Data = s.newHistory(History{Major: podMajor(pod)})
	}
	s.takeRole(pod, lost || !s.Histories[disk.History].served)
	if lost {
		s.giveUp(disk.Data)
	}
	s.Acked, s.Histories[disk.History].served = disk.Data, true
	s.write(pod.Name, Disk{Data: disk.Data, ran: true})
	if pod.Name != s.lastLeader {
		if !s.leaderless() {
			s.Promotions++
		}
		s.unseen = true
	}
	old := s.Pod(s.Leader)
	s.Leader, s.lastLeader, s.crashed = pod.Name, pod.Name, true
	s.moves++
	if s.alive(old) {
		s.serve(old)
	}
	s.serve(pod)
	for _, object := range s.accepted.Engine.AgentObjects {
		if s.Get(object.Kind, object.Name) == nil {
			s.Put(s.agentObject(object))
		}
	}
}

// giveUp cuts every disk back to what the new primary has, as its engine will.
func (s *Sim) giveUp(kept Data) {
	if kept.History != s.Acked.History && s.anyDisk(func(_ string, d Disk) bool { return d.History == s.Acked.History }) {
		s.Histories[kept.History].Forked = true
	}
	for uid, disk := range s.disks {
		if disk.History == kept.History && disk.Rows > kept.Rows {
			disk.Rows = kept.Rows
			s.disks[uid] = disk
		}
	}
}

func (s *Sim) agentObject(object model.AgentObject) plan.Object {
	kind := metav1.TypeMeta{APIVersion: "v1", Kind: object.Kind}
	meta := metav1.ObjectMeta{Name: object.Name, Namespace: s.Cluster.Namespace, Labels: s.Keys.MemberSelector(s.Cluster.Name)}
	if object.Kind == "Endpoints" {
		return &corev1.Endpoints{TypeMeta: kind, ObjectMeta: meta}
	}
	if object.Kind == "Lease" {
		kind.APIVersion = coordinationv1.SchemeGroupVersion.String()
		return &coordinationv1.Lease{TypeMeta: kind, ObjectMeta: meta}
	}
	return &corev1.ConfigMap{TypeMeta: kind, ObjectMeta: meta}
}

// asked returns the member that the planner tells the agent to promote, if any.
func (s *Sim) asked() string {
	files, _ := s.Get("ConfigMap", naming.ConfigMap(s.Cluster.Name)).(*corev1.ConfigMap)
	if files == nil {
		return ""
	}
	member, _, _ := strings.Cut(files.Data["named-primary"], " ")
	return member
}
