package clone

import (
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// purpose marks the Jobs and the snapshot that are made for this StatefulSet.
func (s *scaler) purpose() string { return "clone " + s.StatefulSet.Name }

func (s *scaler) fillJobName(m *member) string {
	return naming.Join(s.StatefulSet.Name, "clone", strconv.Itoa(m.ordinal))
}

// fillByJobs creates the members' PVCs, takes one backup for them if that is asked for, and runs the Job on each.
func (s *scaler) fillByJobs(members []*member) {
	first := fill.Cloning
	if s.Backup != nil {
		first = fill.AwaitingBackup
	}
	var awaitingBackup []*member
	for _, m := range members {
		switch {
		case s.lacksPVC(m):
			if s.hasSource() && s.idle(m) {
				s.createPVCs(m, resource.Quantity{}, func(*corev1.PersistentVolumeClaim) fill.State { return first })
			}
		case s.Backup != nil && m.inState(fill.AwaitingBackup):
			awaitingBackup = append(awaitingBackup, m)
		default:
			s.runFill(m)
		}
	}
	if len(awaitingBackup) > 0 {
		s.runBackup(awaitingBackup)
	}
}

func (s *scaler) lacksPVC(m *member) bool {
	return slices.ContainsFunc(s.templateNames(), func(volume string) bool { return fill.Named(s.view.PVCs, m.pvcName(volume)) == nil })
}

// runBackup ties the backup to the PVCs that wait for it, so that an earlier one never passes for fresh.
func (s *scaler) runBackup(members []*member) {
	var pvcs []*corev1.PersistentVolumeClaim
	for _, m := range members {
		pvcs = append(pvcs, m.data...)
	}
	name := naming.Join(s.StatefulSet.Name, "seed")
	request := fill.Request{Purpose: s.purpose(), Options: s.options.backup, PVCs: fill.Identify(pvcs...)}
	switch s.follow(name, request) {
	case workload.NoJob:
		if s.hasSource() {
			s.change(converge.Create(fill.NewJob(s.Backup, s.StatefulSet.Namespace, name, request), "new members are cloned from a fresh backup"))
		}
	case workload.JobComplete:
		s.annotate(pvcs, fill.Cloning, "a fresh backup has been taken for it")
	default:
	}
}

func (s *scaler) runFill(m *member) {
	name := s.fillJobName(m)
	request := fill.Request{Purpose: s.purpose(), Options: s.options.fill, PVCs: fill.Identify(m.data...)}
	if s.follow(name, request) != workload.NoJob {
		return
	}
	if !s.hasSource() || !s.hasTurn(m) || !s.idle(m) {
		return
	}
	job := fill.NewJob(s.Fill, s.StatefulSet.Namespace, name, request)
	templates := s.templateNames()
	for i := range job.Spec.Template.Spec.Volumes {
		if volume := &job.Spec.Template.Spec.Volumes[i]; slices.Contains(templates, volume.Name) {
			volume.VolumeSource = corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: m.pvcName(volume.Name)}}
		}
	}
	// The patches fail if the view is stale, and the PVCs have been filled since.
	s.annotate(m.data, fill.Cloning, "Job "+name+" is about to fill it")
	s.change(converge.Create(job, "the new member "+m.name+" needs the data"))
}

// hasTurn makes the Jobs run one at a time where the members are kept apart. A Job decides where a new PVC
// binds, and avoids only the members that have a node: two Jobs at once might tie their members to the same one.
func (s *scaler) hasTurn(m *member) bool {
	spec := &s.Fill.Spec.Template.Spec
	antiAffine := spec.Affinity != nil && spec.Affinity.PodAntiAffinity != nil
	if !antiAffine && len(spec.TopologySpreadConstraints) == 0 {
		return true
	}
	for _, earlier := range s.members[:slices.Index(s.members, m)] {
		pod := fill.Named(s.view.Pods, earlier.name)
		if placed := pod != nil && pod.Spec.NodeName != ""; earlier.wanted && !placed {
			s.wait(plan.ReasonCloneWaiting, "the next member is cloned once "+earlier.name+" has a node")
			return false
		}
	}
	return true
}

// follow keeps the Job for a request, reports on it, and returns its phase. A Job that has the name and
// serves another request counts as running until it has gone.
func (s *scaler) follow(name string, request fill.Request) workload.JobPhase {
	job := fill.Named(s.view.Jobs, name)
	switch {
	case job == nil:
		return workload.NoJob
	case !s.owns(job):
		s.block(plan.ReasonForeignObject, "Job "+name+" belongs to someone else: delete it")
		return workload.JobRunning
	case fill.RequestOf(job) != request || job.DeletionTimestamp != nil:
		s.wait(plan.ReasonCloneWaiting, "waiting for the earlier Job "+name+" to go")
		return workload.JobRunning
	}
	s.needed[name] = true
	phase := workload.PhaseOf(job)
	switch failure := s.view.StartFailureOf(job); {
	case phase == workload.JobComplete:
	case phase == workload.JobFailed:
		s.block(plan.ReasonCloneFailed, "Job "+name+" failed; correct it, or delete it to try again: "+workload.FailureOf(job, s.view.Pods))
	case failure == nil:
		s.wait(plan.ReasonJobRunning, "Job "+name+" is running")
	case failure.Lasting:
		s.block(plan.ReasonJobCannotStart, "Job "+name+" cannot start: "+failure.Message)
	default:
		s.wait(plan.ReasonJobCannotStart, "Job "+name+" cannot start: "+failure.Message)
	}
	return phase
}

func (s *scaler) owns(job *batchv1.Job) bool { return fill.RequestOf(job).Purpose == s.purpose() }

// jobHasFilled reports whether a Job has finished on a member's present PVCs, whatever is asked for by now.
func (s *scaler) jobHasFilled(m *member) bool {
	if !m.halfCloned() || m.losesPVC() {
		return false
	}
	job := fill.Named(s.view.Jobs, s.fillJobName(m))
	return workload.PhaseOf(job) == workload.JobComplete && s.owns(job) && fill.RequestOf(job).PVCs == fill.Identify(m.data...)
}

// release keeps the Job until the PVCs have been seen released, since it is the only other record of the work.
func (s *scaler) release(m *member) {
	s.needed[s.fillJobName(m)] = true
	s.annotate(m.data, fill.Filled, "it has been filled")
}

func (s *scaler) annotate(pvcs []*corev1.PersistentVolumeClaim, state fill.State, reason string) {
	for _, pvc := range pvcs {
		s.change(fill.Annotate(pvc, fill.Record{State: state, LastRestore: s.lastRestore}, reason))
	}
}

func (s *scaler) removeJobs() {
	for _, job := range s.view.Jobs {
		if s.owns(job) && !s.needed[job.Name] {
			s.actions = append(s.actions, fill.Delete(kind.Job, job, "no new member needs it")...)
		}
	}
}
