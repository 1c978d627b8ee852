package sim

import (
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// An engine whose members are peers keeps a roll of them, as Raft does. It is as unforgiving as such an
// engine can be: a member counts towards the majority from the moment that it is added, and an empty one
// that takes the place of one that had data votes as if it had forgotten nothing.

// roll holds, for each member that the engine counts, the PVCs that it has run on. They are empty until it has.
type roll map[string]string

// learner stands in a roll for a member that has been added without a vote, which it gets once it has caught up.
const learner = "learner"

// hasLearners reports whether the engine adds members as etcd does: without a vote, and only while every voter is up.
func (s *Sim) hasLearners() bool { return s.accepted.Engine.Quorum && s.leaderless() }

func (s *Sim) peers() bool { return s.accepted.Engine.Peers() }

func (s *Sim) leaderless() bool { return s.accepted.Engine.Primary.By == model.ByNone }

func (s *Sim) has(task model.TaskName) bool {
	_, has := s.accepted.Engine.Tasks[task]
	return has
}

func (s *Sim) needed(size int) int {
	if s.accepted.Engine.Quorum {
		return size/2 + 1
	}
	return 1
}

// listed returns the members in one of the files that Podwright writes.
func (s *Sim) listed(file string) []string {
	files, _ := s.Get("ConfigMap", naming.ConfigMap(s.Cluster.Name)).(*corev1.ConfigMap)
	if files == nil {
		return nil
	}
	return strings.Fields(files.Data[file])
}

func rollOf(members []string) roll {
	r := roll{}
	for _, member := range members {
		r[member] = ""
	}
	return r
}

func (r roll) voters() []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(r)), func(member string) bool { return r[member] == learner })
}

// checkLeave holds a scale-in to the rule that it does not hand the majority to a member which was dead when it was asked for.
// A node that dies later could as well have died once the scale-in was over.
func (s *Sim) checkLeave(leaver string) {
	staying := slices.DeleteFunc(s.Histories[s.Acked.History].roll.voters(), func(member string) bool { return member == leaver })
	up := slices.DeleteFunc(slices.Clone(staying), func(member string) bool { return s.deadAtScaleIn[member] && s.unnoticed(s.Pod(member)) })
	if s.accepted.Engine.Quorum && s.serves(s.Pod(leaver)) && len(up) < s.needed(len(staying)) {
		s.Failf("%s leaves, and the majority is lost", leaver)
	}
}

// enrol changes the roll of a history. Rolls are shared between forks, so it works on a copy.
func (s *Sim) enrol(history int, change func(roll)) {
	r := maps.Clone(s.Histories[history].roll)
	change(r)
	s.Histories[history].roll = r
}

// runPeers lets the members that run find each other, and serve if there are enough of them.
func (s *Sim) runPeers() {
	var running []*corev1.Pod
	history := 0
	for _, pod := range s.MemberPods() {
		switch disk := s.Disk(pod.Name); {
		case !s.alive(pod):
		case s.faults[unready.on(pod.Name)]:
			delete(s.faults, unready.on(pod.Name))
			s.moves++
		case disk.History != 0 && history != 0 && disk.History != history:
			s.Failf("%s runs on data of history %d beside history %d", pod.Name, disk.History, history)
		default:
			running, history = append(running, pod), max(history, disk.History)
		}
	}
	var up []*corev1.Pod
	if history == 0 {
		up = s.found(running)
	} else {
		up = s.gather(running, history)
	}
	for _, pod := range running {
		if Ready(pod) && !slices.Contains(up, pod) {
			s.failProbes(pod)
		}
	}
	if len(up) == 0 {
		s.Leader = ""
		return
	}
	s.lead(up)
	for _, pod := range up {
		s.write(pod.Name, Disk{Data: s.Acked, ran: true})
		if pvcs := pvcSet(s.dataPVCs(pod.Name)); s.Histories[s.Acked.History].roll[pod.Name] != pvcs {
			s.enrol(s.Acked.History, func(r roll) { r[pod.Name] = pvcs })
		}
		s.serve(s.Pod(pod.Name))
	}
}

// found returns the empty founders, if there are enough to make a database. With no quorum it takes them all.
func (s *Sim) found(running []*corev1.Pod) []*corev1.Pod {
	founders := s.listed("founders")
	up := slices.DeleteFunc(slices.Clone(running), func(pod *corev1.Pod) bool {
		return Env(pod, "PODWRIGHT_JOINED") != "" || !slices.Contains(founders, pod.Name)
	})
	if len(up) < s.needed(len(founders)) || !s.accepted.Engine.Quorum && len(up) < len(founders) {
		return nil
	}
	return up
}

// gather returns the members that work together on a history, if they are enough.
func (s *Sim) gather(running []*corev1.Pod, history int) []*corev1.Pod {
	r := s.Histories[history].roll
	var up, unknown []*corev1.Pod
	for _, pod := range running {
		pvcs, counted := r[pod.Name]
		disk, learns := s.Disk(pod.Name), pvcs == learner
		if learns {
			pvcs = ""
		}
		switch replaced := pvcs != "" && pvcs != pvcSet(s.dataPVCs(pod.Name)); {
		case replaced && s.has(model.TaskLeave):
			s.Failf("%s takes the place that it had with other PVCs, without leaving first", pod.Name)
		case counted && pvcs == "" && disk.ran && s.has(model.TaskLeave) && s.has(model.TaskDiscard):
			s.Failf("%s joins with the data from before it left", pod.Name)
		case learns:
			unknown = append(unknown, pod)
		case counted:
			up = append(up, pod)
		case !s.has(model.TaskJoin) && !s.has(model.TaskStarted) && slices.Contains(s.listed("members"), pod.Name):
			unknown = append(unknown, pod)
		}
	}
	if len(up) < s.needed(len(r.voters())) || !slices.ContainsFunc(up, func(pod *corev1.Pod) bool { return s.Disk(pod.Name).History != 0 }) {
		return nil
	}
	return append(up, unknown...)
}

// lead keeps the leader, or elects the member with the most rows.
func (s *Sim) lead(up []*corev1.Pod) {
	if slices.ContainsFunc(up, func(pod *corev1.Pod) bool { return pod.Name == s.Leader }) {
		return
	}
	s.Leader = ""
	best := slices.MaxFunc(up, func(a, b *corev1.Pod) int { return s.Disk(a.Name).Rows - s.Disk(b.Name).Rows })
	founding := s.Disk(best.Name).History == 0
	if s.promote(best); founding {
		s.Histories[s.Acked.History].roll = rollOf(s.listed("founders"))
	}
}

// changeMembership is the join or the leave task.
func (s *Sim) changeMembership(task model.TaskName, member string) error {
	_, counted := s.Histories[s.Acked.History].roll[member]
	joins := task == model.TaskJoin
	if joins == counted && slices.ContainsFunc(s.MemberPods(), s.alive) {
		return nil
	}
	if !Ready(s.Pod(s.Leader)) {
		if s.scripted {
			return errNotYet
		}
		return errors.New("no majority answers")
	}
	voterIsDown := slices.ContainsFunc(s.Histories[s.Acked.History].roll.voters(), func(voter string) bool { return !s.serves(s.Pod(voter)) })
	switch {
	case joins && s.hasLearners() && voterIsDown && s.scripted:
		return errNotYet
	case joins && s.hasLearners() && voterIsDown:
		return errors.New("the cluster is unhealthy")
	case joins && s.hasLearners():
		s.enrol(s.Acked.History, func(r roll) { r[member] = learner })
	case joins:
		s.enrol(s.Acked.History, func(r roll) { r[member] = "" })
	default:
		s.checkLeave(member)
		s.enrol(s.Acked.History, func(r roll) { delete(r, member) })
	}
	if pod := s.Pod(member); !joins && Ready(pod) {
		s.failProbes(pod)
	}
	return nil
}

// admitStarted is the task started. It adds a member that it can reach, unless the task join has.
func (s *Sim) admitStarted(member string) error {
	switch {
	case s.alive(s.Pod(member)):
		return s.changeMembership(model.TaskJoin, member)
	case s.scripted:
		return errNotYet
	}
	return errors.New(member + " does not answer")
}

// restored returns the data that a restore gives. The members that one request fills get the same.
func (s *Sim) restored(history History, pod *corev1.Pod) Data {
	founders := strings.Fields(Env(pod, "PODWRIGHT_FOUNDERS"))
	history.roll = rollOf(founders)
	same := func(h History) bool {
		return !h.served && h.Restore == history.Restore && h.Target == history.Target && maps.Equal(h.roll, history.roll)
	}
	if i := slices.IndexFunc(s.Histories, same); i > s.Acked.History && len(founders) > 1 {
		return Data{History: i, Rows: 1}
	}
	return s.newHistory(history)
}

// checkPeerStop holds the stop of a ready peer to the rules that it has left if it is scaled away, and that the majority can spare it.
func (s *Sim) checkPeerStop(pod *corev1.Pod) {
	r := s.Histories[s.Acked.History].roll
	if _, counted := r[pod.Name]; !counted {
		return
	}
	if !s.wanted(pod.Name) && s.has(model.TaskLeave) {
		s.Failf("%s is scaled away before it has left", pod.Name)
	}
	others := 0
	for member := range r {
		if member != pod.Name && Ready(s.Pod(member)) {
			others++
		}
	}
	if size := len(r.voters()); s.accepted.Engine.Quorum && size > 1 && others < s.needed(size) {
		s.Failf("%s is stopped, and the majority needs it", pod.Name)
	}
}

// whatPeersLack is [Sim.whatIsBroken] for the engine's own roll.
func (s *Sim) whatPeersLack() string {
	for member := range s.Histories[s.Acked.History].roll {
		if !s.wanted(member) && (s.has(model.TaskLeave) || s.accepted.Engine.Quorum) {
			return "the engine still counts " + member
		}
	}
	return ""
}
