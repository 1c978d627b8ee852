package sim

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/model"
)

// copyRuns is the fault in which another copy of the cluster writes to its archive.
const copyRuns = "copy"

// archiveIsUsed reports whether a repository that a Pod is given holds a backup.
func (s *Sim) archiveIsUsed(pod *corev1.Pod) bool {
	return slices.ContainsFunc(s.Backups, func(b Backup) bool {
		return b.Repository == repositoryIn(pod) || secondIn(pod) != "" && b.Repository == secondIn(pod)
	})
}

// secondIn returns the path in the second repository that a Pod is given, if any.
func secondIn(pod *corev1.Pod) string { return Env(pod, "PODWRIGHT_SECOND_PATH") }

// setSecondRepository puts one at a path beside the first, which must be in S3. With no path it takes that away.
func setSecondRepository(_ *Sim, c *model.Cluster, path string) {
	backup := c.Spec.Backup
	if backup == nil || backup.Repository.S3 == nil {
		return
	}
	if backup.SecondRepository = nil; path != "" {
		backup.SecondRepository = backup.Repository.DeepCopy()
		backup.SecondRepository.S3.Path = path
	}
}

// setStore moves the repository to a disk that one node can mount, or else to a bucket.
func setStore(_ *Sim, c *model.Cluster, kind string) {
	switch backup := c.Spec.Backup; {
	case backup == nil:
	case kind == "disk":
		backup.Repository = model.Location{Volume: &model.VolumeLocation{ClaimName: "backups", Path: "/disk", AccessMode: corev1.ReadWriteOnce}}
	default:
		backup.Repository = model.Location{S3: &model.S3{Bucket: "backups", Path: "/shop", Access: model.Access{SecretName: "s3"}}}
	}
}

// lacksRepositoryServer reports whether a Pod reaches its repository through a server that does not exist.
func (s *Sim) lacksRepositoryServer(pod *corev1.Pod) bool {
	name := build.RepositoryServerOf(pod)
	return name != "" && (s.Get("Deployment", name) == nil || s.Get("Service", name) == nil)
}

func setDifferentialSchedule(_ *Sim, c *model.Cluster, schedule string) {
	if c.Spec.Backup != nil {
		c.Spec.Backup.DifferentialSchedule = schedule
	}
}

// isBackedUp reports whether each of the cluster's repositories holds a backup of the present data.
func (s *Sim) isBackedUp() bool {
	holds := func(repository string) bool {
		return slices.ContainsFunc(s.Backups, func(b Backup) bool { return b.History == s.Acked.History && b.Repository == repository })
	}
	second := s.Cluster.Spec.Backup.SecondRepository
	return holds(repositoryOf(s.Cluster)) && (second == nil || holds(secondIn(podWith(podedit.Second, second))))
}

// refusesToCreate has a member that would create a database end instead, if its archive holds one, and reports whether it has.
func (s *Sim) refusesToCreate(pod *corev1.Pod) bool {
	if !s.guardsArchive || !s.archiveIsUsed(pod) {
		return false
	}
	status := waiting(corev1.PodRunning, "CrashLoopBackOff")
	status.ContainerStatuses[0].LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 65, Message: usedArchive}
	s.setStatus(pod, status)
	s.moves++
	return true
}

const usedArchive = "the archive holds an earlier database"

// resumeArchive fills a member from the cluster's own archive, or leaves it empty if that is.
func (s *Sim) resumeArchive(pod *corev1.Pod, member string) error {
	switch {
	case s.Disk(member).ran:
		return errors.New("refusing to replace the data")
	case s.faults[failing.on("store")]:
		return errNotYet
	case !s.archiveIsUsed(pod):
		s.write(member, Disk{})
	case s.faults[failing.on(copyRuns)]:
		return errors.New("another copy still writes to the archive")
	default:
		s.write(member, Disk{Data: s.restored(History{Target: Resumed, Major: podMajor(pod)}, pod)})
	}
	return nil
}

// Resumed is the target of a line of data that spec.bootstrap.resume has begun.
const Resumed = "the end of its own archive"

// loseEverything deletes every member's PVCs, and the saved state.
func (s *Sim) loseEverything(string) bool {
	for _, pvc := range s.List(pvcKind) {
		if member, first := s.firstPVCOf(pvc.GetName()); first {
			s.deletePVCs(member, len(dataVolumes(s.accepted)))
		}
	}
	s.State, s.olderState = model.State{}, model.State{}
	return s.catchUp()
}
