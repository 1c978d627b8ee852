package sim

import (
	"regexp"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// maxRemedies is how many Blocked notes a user may have to act on, one after another.
const maxRemedies = 24

// recover ends the faults, and then does what each Blocked note says until the cluster runs and the plan is
// Settled. Where a note offers several remedies, choice picks among them.
func (s *Sim) recover(choice int) {
	s.do("mend")
	for remedies := 0; s.err == nil; remedies++ {
		s.settle(nil)
		i := slices.IndexFunc(s.Result.Notes, func(note plan.Note) bool { return note.Status == plan.Blocked })
		switch {
		case s.err != nil:
		case remedies < maxRemedies && s.AwaitWindow():
		case s.Result.Status == plan.Progressing && remedies < maxRemedies && s.nameAfterUnseenLoss():
		case s.Result.Status == plan.Progressing:
			s.Failf("the faults have stopped, and the plan is stuck at Progressing")
		case remedies == maxRemedies:
			s.Failf("the remedies do not help")
		case i >= 0:
			// A user who has tried one thing reads on.
			notes := slices.DeleteFunc(slices.Clone(s.Result.Notes), func(note plan.Note) bool { return note.Status != plan.Blocked })
			s.remedy(notes[remedies%len(notes)], choice)
		case s.Deleting:
			s.do("remake")
		case s.Cluster.Spec.Hibernate:
			s.do("wake")
		default:
			s.checkEveryRow()
			return
		}
	}
}

// nameAfterUnseenLoss follows the one remedy that no Blocked note gives. If a primary that the operator never saw has
// gone without a trace, the agent promotes nobody, and with no clock that looks like the moment of a switchover.
func (s *Sim) nameAfterUnseenLoss() bool {
	advised := slices.ContainsFunc(s.Result.Notes, func(note plan.Note) bool {
		return note.Reason == "NoPrimary" && strings.Contains(note.Message, "spec.primary")
	})
	if !advised || !s.unseen || s.anyDisk(s.hasEveryRow) {
		return false
	}
	s.doAll(Steps("primary; turn; primary 0"))
	return true
}

func (s *Sim) checkEveryRow() {
	for _, pod := range s.MemberPods() {
		if disk := s.Disk(pod.Name); disk.Data != s.Acked {
			s.Failf("%s holds %+v, and clients were told %+v", pod.Name, disk.Data, s.Acked)
		}
	}
}

var (
	jobInNote     = regexp.MustCompile(`Job ([a-z0-9-]+)`)
	renamedInNote = regexp.MustCompile(`back as ([a-z0-9-]+)`)
)

// remedy reads a note as a user would. It knows nothing of the disks, and takes every name from the message.
func (s *Sim) remedy(note plan.Note, choice int) {
	s.transcript.event("the user follows %s", note.Reason)
	var member Step
	memberInNote := regexp.MustCompile(naming.Base(s.Cluster.Name) + `-([0-9]+)\b`)
	if names := memberInNote.FindAllStringSubmatch(note.Message, -1); names != nil {
		member = Step(names[len(names)-1][1])
	}
	// oneOf takes one of the remedies whose words the note has.
	oneOf := func(remedies ...[2]Step) {
		remedies = slices.DeleteFunc(remedies, func(r [2]Step) bool { return !strings.Contains(note.Message, string(r[0])) })
		for i := range remedies {
			done := false
			for _, step := range Steps(string(remedies[(i+choice)%len(remedies)][1])) {
				done = s.do(step) || done
			}
			if done {
				return
			}
		}
		s.Failf("no remedy of %s can be followed: %s", note.Reason, note.Message)
	}
	most := max(4, len(s.List(pvcKind))/len(dataVolumes(s.accepted)))
	enough, afresh := Step("members").on(most), Step("")
	for n := range most {
		afresh += Step("wipe").on(n) + ";"
	}
	switch note.Reason {
	case "RolloutPaused", "PrimaryHeld":
		s.do("resume")
	case "PrimaryScaledAway":
		oneOf([2]Step{"another member", "failover 0"}, [2]Step{"would be removed", enough})
	case "RestoreTargetUnfit":
		// Another note says how to mend the member.
	case "CheckNeedsPrimary":
		s.do("wake")
	case "ChangeRefused":
		if !s.revert() && strings.HasPrefix(note.Field, "names.") {
			oneOf([2]Step{"hibernate", "hibernate"}, [2]Step{"put it back", "rename " + Step(renamedInNote.FindStringSubmatch(note.Message)[1])})
		}
	case "OldWorkloadRuns":
		s.do("retire")
	case "AdoptionHeld":
		s.do("wake")
	case "NotTheLastPrimary":
		s.do("adopt " + member)
	case "ForeignObject":
		// Another note is about the PVCs, which take the Services along.
		if !s.do("remake") && strings.Contains(note.Message, "spec.adopt") {
			s.do(Step("adopt").on(s.old.leader))
		}
	case "AdoptionRefused":
		oneOf([2]Step{"raise spec.members", enough}, [2]Step{"set spec.primary", "primary"}, [2]Step{"neverPrimary off", "bar"},
			[2]Step{"list only volumes", "volume wal"}, [2]Step{"give the old PVC's name", Step("adopt").on(s.old.leader)}, [2]Step{"remove spec.adopt", "adopt"},
			[2]Step{"holds no data: delete it", "tidy"})
	case "IncompleteClaims":
		if !s.revert() {
			oneOf([2]Step{"delete all", "wipe " + member}, [2]Step{"own PVCs", "tidy"})
		}
	case "ClaimLost", "HalfFilledClaims", "OutdatedData":
		oneOf([2]Step{"delete", "wipe " + member})
	case "MemberCannotStart", "JobCannotStart":
		if strings.Contains(note.Message, usedArchive) {
			// Another note has the remedies.
			return
		}
		if strings.Contains(note.Message, otherMajor) {
			s.useImageOf(s.member(int(*number(string(member)))))
			return
		}
		oneOf([2]Step{"ImagePull", "image 1"}, [2]Step{"ImagePull", "image 2"}, [2]Step{"CrashLoop", "wipe " + member})
	case "RestoreFailed":
		oneOf([2]Step{"higher ID", "restore"}, [2]Step{"enabled to false", "abandon"})
	case "UpgradeFailed", "UpgradeRefused":
		oneOf([2]Step{"higher ID", "upgrade"}, [2]Step{"withoutBackup", "upgrade waived"}, [2]Step{"spec.image back", "image 1"}, [2]Step{"spec.image back", "upgrade withdrawn"})
	case "PromotionRefused":
		oneOf([2]Step{"delete Job", "yield; cancel"}, [2]Step{"takeOver", "standby takeover"}, [2]Step{"spec.standby back", "standby"})
	case "DemotionRefused":
		oneOf([2]Step{"delete Job", "yield; cancel"}, [2]Step{"rewind", "standby; turn; standby rewind"}, [2]Step{"remove spec.standby", "promote"})
	case "PrimaryBarred":
		oneOf([2]Step{"neverPrimary off", "bar"})
	case "MajorityNeeded":
		oneOf([2]Step{"raise spec.members to 3", "members 3"}, [2]Step{"hibernate", "hibernate"})
	case "MembershipFixed":
		oneOf([2]Step{"back to", "members " + Step(note.Message[strings.LastIndex(note.Message, " ")+1:])})
	case "ClaimsMayHoldData":
		oneOf([2]Step{"delete them", afresh}, [2]Step{"spec.bootstrap fill", "bootstrap"}, [2]Step{"spec.standby fill", "promote"})
	case "ArchiveNotEmpty":
		oneOf([2]Step{"set spec.bootstrap.resume", "bootstrap resume"}, [2]Step{"delete the members' PVCs", afresh}, [2]Step{"another spec.backup.archive", Step("second; repository /after-#").of(len(s.Backups))})
	case "NoUsableData", "QuorumLost":
		oneOf([2]Step{"restore", "restore unchecked"}, [2]Step{"delete", afresh})
	case "NewestDataLost", "PrimaryHasNoData":
		name := "primary " + member
		if strings.Contains(note.Message, "unset") {
			name = "primary; turn; " + name
		}
		if strings.Contains(note.Message, "back as it was") {
			name = enough + "; " + Step("primary").on(int(s.formerPrimary())) + "; turn; " + name
		}
		if strings.Contains(note.Message, "raise spec.members") {
			name = enough + "; " + name
		}
		if strings.Contains(note.Message, "neverPrimary off") {
			name = "bar; " + name
		}
		oneOf([2]Step{"name", name}, [2]Step{"restore from", "restore unchecked"})
	case "CloneFailed", "SnapshotFailed":
		oneOf([2]Step{"retryID", "retry"}, [2]Step{"another method", "method Empty"})
	case "ClaimsInUse":
		oneOf([2]Step{"raise spec.members,", "members 2"}, [2]Step{"raise spec.members to 3", "members 3"}, [2]Step{"to Retain", "stay"}, [2]Step{"remove spec.rebuild", "rebuild"})
	case "ExpansionFailed":
		oneOf([2]Step{"a size above", "size 20Gi"})
	case "CloneMethodUnusable":
		oneOf([2]Step{"use Auto", "method Auto"})
	case "SwitchoverFailed", "ReconfigureFailed", "BackupFailed", "ScheduledBackupFailed", "VerificationFailed", "ImageRefused", "BootstrapFailed", "DiscardFailed", "JobSuspended",
		"JoinFailed", "LeaveFailed", "InspectionFailed":
		if strings.Contains(note.Message, otherMajor) && s.do("image 1") {
			return
		}
		if strings.Contains(note.Message, "cannot reach") && s.do("bootstrap old") {
			return
		}
		if job := s.Get("Job", jobInNote.FindStringSubmatch(note.Message)[1]); job != nil && strings.Contains(note.Message, "delete") {
			s.Terminate(job)
		}
	default:
		s.Failf("nobody knows a remedy for %s: %s", note.Reason, note.Message)
	}
}

// formerPrimary returns the member that was the primary, or was named as that, before the one that the spec names now.
func (s *Sim) formerPrimary() int32 {
	former, _ := naming.MemberOf(s.Cluster.Name, s.lastLeader)
	for _, earlier := range slices.Backward(s.earlier) {
		if former != ptr.Deref(s.Cluster.Spec.Primary, 0) {
			break
		}
		former = ptr.Deref(earlier.Spec.Primary, 0)
	}
	return former
}

// useImageOf sets the image of the version that a member's log names.
func (s *Sim) useImageOf(member string) {
	major := s.dataMajor()
	if disk := s.Disk(member); disk.History != 0 {
		major = s.Histories[disk.History].Major
	}
	s.change("the image of the data", func(c *model.Cluster) { c.Spec.Image = imageOf(major, "1") })
}

// revert takes back the edits that must be refused, and reports whether there were any.
func (s *Sim) revert() bool {
	accepted := s.accepted.DeepCopy()
	return s.Cluster != s.accepted && s.change("revert", func(c *model.Cluster) {
		c.Environment, c.Spec.Volumes, c.Spec.ScaleOut.Method = accepted.Environment, accepted.Spec.Volumes, accepted.Spec.ScaleOut.Method
	})
}
