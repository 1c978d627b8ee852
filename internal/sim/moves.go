package sim

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// site is this cluster's role, and what the cluster at another site does.
type site struct {
	// Standby says that the data was last served as a standby's.
	Standby bool
	// otherWrites says that the other cluster takes writes which have yet to arrive here.
	otherWrites bool
	// otherLacks says that it does not follow this one.
	otherLacks bool
	// gaveUp says that the spec has had takeOver since the role last changed.
	gaveUp bool
	// rewinds says that the user has set spec.standby.rewind since then, and tookOver that takeOver has ever been set.
	rewinds, tookOver bool
}

const imageName = "example.test/database"

var versioned = regexp.MustCompile(`^` + imageName + `-v([0-9]+):`)

// majorOf returns the major version in an image. It is 0 for any that the simulator has not made up.
func majorOf(image string) int {
	if parts := versioned.FindStringSubmatch(image); parts != nil {
		return int(*number(parts[1]))
	}
	return 0
}

func imageOf(major int, tag string) string {
	if major == 0 {
		return imageName + ":" + tag
	}
	return fmt.Sprintf("%s-v%d:%s", imageName, major, tag)
}

func (s *Sim) dataMajor() int { return s.Histories[s.Acked.History].Major }

func podMajor(pod *corev1.Pod) int { return majorOf(pod.Spec.Containers[0].Image) }

func isStandby(pod *corev1.Pod) bool { return Env(pod, "PODWRIGHT_STANDBY") != "" }

func askForUpgrade(s *Sim, c *model.Cluster, how string) {
	if how == "withdrawn" {
		c.Spec.Upgrade = nil
		return
	}
	s.upgrades++
	c.Spec.Upgrade = &model.Upgrade{ID: s.upgrades, WithoutBackup: how == "waived"}
	if how != "idle" {
		c.Spec.Image = imageOf(s.dataMajor()+1, "1")
	}
}

func askForRole(_ *Sim, c *model.Cluster, how string) {
	c.Spec.Standby = &model.Standby{Host: "other.example.test", TakeOver: how == "takeover", Rewind: how == "rewind"}
}

// setTakeOver changes that one field, and leaves the rest of spec.standby in the file.
func setTakeOver(_ *Sim, c *model.Cluster, how string) {
	if c.Spec.Standby != nil {
		c.Spec.Standby.TakeOver = how == "on"
	}
}

// noteWaivers keeps track of what an edit has given up. A field that merely stays in the file gives up nothing.
func (s *Sim) noteWaivers(before *model.Standby) {
	was, now := ptr.Deref(before, model.Standby{}), ptr.Deref(s.Cluster.Spec.Standby, model.Standby{})
	s.rewinds = s.rewinds || now.Rewind && !was.Rewind
	s.gaveUp = s.gaveUp || now.TakeOver
	s.tookOver = s.tookOver || now.TakeOver
}

// staysPrimary reports whether a plan has said that what is left of a takeover in the spec asks for nothing.
func (s *Sim) staysPrimary() bool {
	return s.tookOver && !s.Standby && slices.ContainsFunc(s.Result.Notes, func(note plan.Note) bool { return note.Reason == "TakeOverUsed" })
}

func (s *Sim) changeoverAsked() bool {
	standby := s.Cluster.Spec.Standby != nil && !s.Cluster.Spec.Standby.TakeOver
	return standby != s.Standby || s.Cluster.Spec.Upgrade != nil || s.anyDisk(func(member string, _ Disk) bool {
		// The spec may have just given the member a PVC of another name.
		pvc := s.dataPVCs(member)[0]
		return pvc != nil && pvc.Annotations[s.Private.StoppedFor] != ""
	})
}

func (s *Sim) finishMove(job *batchv1.Job, pod *corev1.Pod) error {
	member, leader := s.memberOf(job), s.Pod(s.Leader)
	switch task := s.taskOf(job); task {
	case model.TaskImport:
		if s.Disk(member).ran {
			return errors.New("the member has data")
		}
		s.write(member, Disk{Data: s.newHistory(History{Major: podMajor(pod)})})
	case model.TaskUpgrade:
		disk := s.Disk(member)
		if disk.History == 0 || s.Histories[disk.History].Major != majorOf(pod.Spec.InitContainers[0].Image) {
			return errors.New("the old image does not fit the data")
		}
		disk.prepared, disk.preparedFor = Env(pod, "PODWRIGHT_UPGRADE_ID"), podMajor(pod)
		s.write(member, disk)
	case model.TaskRehearsal:
		if image := pod.Spec.Containers[0].Image; strings.HasPrefix(image, imageName) && podMajor(pod) <= s.dataMajor() {
			return errors.New("that is no upgrade")
		}
	case model.TaskTrial:
		if podMajor(pod) != s.dataMajor() {
			return errors.New(otherMajor)
		}
	default:
		return s.checkRole(pod, leader)
	}
	return nil
}

func (s *Sim) checkRole(pod, leader *corev1.Pod) error {
	switch role := Env(pod, "PODWRIGHT_NEW_ROLE"); {
	case !s.serves(leader):
		return errors.New("the primary cannot be reached")
	case Env(pod, "PODWRIGHT_GIVE_UP") != "":
	case Env(pod, "PODWRIGHT_SERVER_HOST") == "":
		return errors.New("a repository does not show whether its cluster has later writes")
	case role == "primary" && s.otherWrites:
		return errors.New("the other cluster still takes writes")
	case role == "standby" && s.otherLacks:
		return errors.New("the other cluster is no standby of this one")
	}
	return nil
}

const otherMajor = "the data is of another major version"

func crashesOnVersion() corev1.PodStatus {
	status := waiting(corev1.PodRunning, "CrashLoopBackOff")
	status.ContainerStatuses[0].State.Waiting.Message = otherMajor
	return status
}

// fitsImage lets a starting member take or drop a prepared upgrade, and reports whether its image can then run its data.
func (s *Sim) fitsImage(pod *corev1.Pod) bool {
	disk := s.Disk(pod.Name)
	if disk.prepared != "" && disk.prepared == Env(pod, "PODWRIGHT_UPGRADE_ID") {
		if disk.Data != s.Acked && !s.Histories[s.Acked.History].Forked && !s.named[pod.Name] {
			s.Failf("rows lost: %s is upgraded with %+v, and clients were told %+v", pod.Name, disk.Data, s.Acked)
		}
		upgraded := s.Histories[disk.History]
		upgraded.Major = disk.preparedFor
		disk.History = s.newHistory(upgraded).History
		s.Acked = disk.Data
	}
	if disk.prepared != "" {
		disk.prepared = ""
		s.write(pod.Name, disk)
	}
	return disk.History == 0 || s.Histories[disk.History].Major == podMajor(pod)
}

// takeRole holds a new primary to the rule that the role changes only with every row, or by the user's word.
func (s *Sim) takeRole(pod *corev1.Pod, newData bool) {
	standby := isStandby(pod)
	switch {
	case standby == s.Standby:
		return
	case newData, !standby && s.gaveUp, standby && s.rewinds:
	case standby && s.otherLacks:
		s.Failf("rows lost: %s follows a cluster that lacks its writes", pod.Name)
	case !standby && s.otherWrites:
		s.Failf("rows lost: %s is promoted while the other cluster takes writes", pod.Name)
	}
	asked := ptr.Deref(s.Cluster.Spec.Standby, model.Standby{})
	s.site = site{Standby: standby, otherWrites: standby, otherLacks: s.otherWrites, gaveUp: asked.TakeOver, tookOver: s.tookOver}
}
