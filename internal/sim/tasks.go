package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/model"
)

// The targets at which the simulated engine fails.
const (
	FailsTheCheck = "before-every-backup"
	Unreachable   = "unreachable"
)

// Backup is one backup that was taken.
type Backup struct {
	Data
	// Repository is the path in the repository.
	Repository string
}

func repositoryOf(cluster *model.Cluster) string {
	location := &cluster.Spec.Backup.Repository
	if cluster.Engine.RepositoryServer != nil && location.Volume != nil {
		location = &model.Location{S3: &model.S3{Path: location.Volume.Path}}
	}
	return repositoryIn(podWith(podedit.Repository, location))
}

func podWith(role podedit.Role, location *model.Location) *corev1.Pod {
	pod := &corev1.Pod{Spec: corev1.PodSpec{Containers: make([]corev1.Container, 1)}}
	podedit.Attach(&pod.Spec, &pod.Spec.Containers[0], role, location, "", "")
	return pod
}

// repositoryIn returns the path in the repository that a Pod is given.
func repositoryIn(pod *corev1.Pod) string {
	for _, volume := range pod.Spec.Volumes {
		if volume.NFS != nil && volume.Name == "podwright-repository" {
			return volume.NFS.Path
		}
	}
	return Env(pod, "PODWRIGHT_REPOSITORY_PATH")
}

func (s *Sim) taskOf(job *batchv1.Job) model.TaskName { return model.TaskName(job.Labels[s.Keys.Task]) }

// restoreID returns the ID of the restore in place that a Job is for, or 0.
func (s *Sim) restoreID(job *batchv1.Job) int64 {
	var id int64
	if _, err := fmt.Sscanf(job.Annotations[s.Private.Request], "restore/%d/", &id); err != nil {
		return 0
	}
	return id
}

// beginTask does what a task does before it can be seen to end.
func (s *Sim) beginTask(job *batchv1.Job, pod *corev1.Pod) {
	member := s.memberOf(job)
	switch task := s.taskOf(job); {
	case task == model.TaskReconfigure:
		s.Settings = s.liveFiles()
	case !task.OnMember(), task == model.TaskUpgrade, task == model.TaskInspect:
	case task == model.TaskRestore && Env(pod, "PODWRIGHT_REPLACE") == "true":
		served := s.anyDisk(func(_ string, d Disk) bool { return d.History == s.Acked.History && d.ran && !d.seenBehind })
		if id := s.restoreID(job); served && id <= s.Histories[s.Acked.History].Restore {
			s.Failf("rows lost: restore %d runs on %s once more", id, member)
		}
		s.write(member, Disk{Partial: true})
	case (task == model.TaskRestore || task == model.TaskImport) && s.Disk(member).ran:
		// The engine's own guard refuses it.
	default:
		s.checkOverwrite(member, "Job "+job.Name+" overwrites "+member)
		s.write(member, Disk{Partial: true})
	}
}

func (s *Sim) finishTask(job *batchv1.Job, pod *corev1.Pod) error {
	task, member, target := s.taskOf(job), s.memberOf(job), Env(pod, "PODWRIGHT_TARGET_NAME")
	forClone := Env(pod, "PODWRIGHT_BACKUP_CAUSE") == "clone"
	if s.faults[failing.on(string(task))] || s.faults[failing.on("jobs")] || forClone && s.faults[failing.on("seed")] {
		return errors.New("the disk is full")
	}
	switch task {
	case model.TaskSwitchover:
		return s.switchOver(pod)
	case model.TaskBackup:
		return s.backUp(pod, forClone)
	case model.TaskCheck:
		if target == FailsTheCheck {
			return errors.New("cannot reach " + target)
		}
	case model.TaskRestore:
		if Env(pod, "PODWRIGHT_RESUME") != "" {
			return s.resumeArchive(pod, member)
		}
		if target == Unreachable || s.Disk(member).ran {
			return errors.New("cannot reach " + target)
		}
		s.write(member, Disk{Data: s.restored(History{Restore: s.restoreID(job), Target: target, Major: podMajor(pod)}, pod)})
	case model.TaskDiscard:
		s.write(member, Disk{seenBehind: true})
	case model.TaskClone:
		return s.clone(pod, member)
	case model.TaskJoin, model.TaskLeave:
		return s.changeMembership(task, Env(pod, "PODWRIGHT_MEMBER"))
	case model.TaskStarted:
		return s.admitStarted(Env(pod, "PODWRIGHT_MEMBER"))
	case model.TaskTrial, model.TaskRehearsal, model.TaskUpgrade, model.TaskRole, model.TaskImport:
		return s.finishMove(job, pod)
	case model.TaskReconfigure, model.TaskInspect:
	}
	return nil
}

func (s *Sim) switchOver(pod *corev1.Pod) error {
	candidates := strings.Fields(Env(pod, "PODWRIGHT_CANDIDATES"))
	if slices.Contains(candidates, s.Leader) {
		return nil
	}
	switch {
	case slices.ContainsFunc(candidates, s.handOver):
		return nil
	case s.scripted:
		// A storm passes within the Job's retries.
		return errNotYet
	}
	return errors.New("no candidate is in step with a primary")
}

// handOver moves the primary's role to a member that has every row, and reports whether it could.
func (s *Sim) handOver(member string) bool {
	pod := s.Pod(member)
	if member == s.Leader || !s.serves(s.Pod(s.Leader)) || !s.serves(pod) || !s.agentElects() || s.excluded(member) || s.Disk(member).Data != s.Acked {
		return false
	}
	s.promote(pod)
	return true
}

func (s *Sim) backUp(pod *corev1.Pod, forClone bool) error {
	switch leader := s.Pod(s.Leader); {
	case !s.serves(leader):
		return errNotYet
	case isStandby(leader):
		return errors.New("a standby takes no backup")
	case s.accepted.Engine.Archives && repositoryIn(leader) != repositoryIn(pod):
		return errors.New("the primary archives to another repository")
	case s.lacksRepositoryServer(leader):
		return errNotYet
	case forClone:
		s.Copies++
	}
	s.Backups = append(s.Backups, Backup{s.Acked, repositoryIn(pod)})
	if second := secondIn(pod); second != "" && second == secondIn(s.Pod(s.Leader)) && !forClone {
		s.Backups = append(s.Backups, Backup{s.Acked, second})
	}
	return nil
}

func (s *Sim) clone(pod *corev1.Pod, member string) error {
	if from := Env(pod, "PODWRIGHT_FROM"); from != "" {
		if !s.serves(s.Pod(from)) {
			return errors.New(from + " is down")
		}
		s.fillWithCopy(member, s.Disk(from).Data)
		return nil
	}
	for _, backup := range slices.Backward(s.Backups) {
		if backup.Repository == repositoryIn(pod) {
			s.fillWithCopy(member, backup.Data)
			return nil
		}
	}
	return errors.New("the repository holds no backup")
}
