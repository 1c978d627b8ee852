package simulate

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// unforeseen returns remarks on the parts of a change whose outcome the two clusters do not show.
func unforeseen(change Change) []plan.Note {
	was, now := &change.Old.Spec, &change.New.Spec
	var notes []plan.Note
	remark := func(reason, field, message string) {
		notes = append(notes, plan.Note{Status: plan.Settled, Reason: reason, Field: field, Message: message})
	}
	asksForUpgrade := now.Upgrade != nil && (was.Upgrade == nil || now.Upgrade.ID > was.Upgrade.ID)
	if !asksForUpgrade && mayBeAnotherMajor(was.Image, now.Image) {
		remark(plan.ReasonMajorVersion, "spec.image",
			fmt.Sprintf("%s may be another major version than %s, and unable to run the data. %s. Converting the data takes spec.upgrade, under an operator",
				now.Image, was.Image, whoDecides(change)))
	}
	if was.Rollout.Paused && !now.Rollout.Paused {
		remark(plan.ReasonRolloutResumed, "spec.rollout.paused",
			"whatever was changed during the pause is rolled out now, and may restart members: rehearse from the file as it was before the pause")
	}
	if was.Rollout.HoldPrimary && !now.Rollout.HoldPrimary {
		remark(plan.ReasonRolloutResumed, "spec.rollout.holdPrimary",
			"whatever was changed during the hold reaches the primary now, which may switch over and restart: rehearse from the file as it was before the hold")
	}
	if was.Rollout.Window != nil && now.Rollout.Window == nil {
		remark(plan.ReasonRolloutResumed, "spec.rollout.window",
			"whatever has been waiting for the window is rolled out now, and may restart members")
	}
	if was.Rebuild != nil && now.Rebuild != nil && now.Rebuild.ID <= was.Rebuild.ID && *now.Rebuild.Member != *was.Rebuild.Member {
		remark(plan.ReasonNoEffect, "spec.rebuild.id", "this ID has been used, so no member is rebuilt: raise it")
	}
	// One file cannot tell this from a restore that was abandoned, which keeps its ID.
	namesNewRestore := now.Restore != nil && (was.Restore == nil || now.Restore.ID > was.Restore.ID)
	if namesNewRestore && !now.Restore.Enabled {
		remark(plan.ReasonNoEffect, "spec.restore.enabled", "nothing is restored until this is true")
	}
	return append(notes, fewerBackups(was.Backup, now.Backup)...)
}

// fewerBackups remarks on each change that leaves less to restore from.
func fewerBackups(was, now *model.Backup) (notes []plan.Note) {
	remark := func(field, message string) {
		notes = append(notes, plan.Note{Status: plan.Settled, Reason: plan.ReasonFewerBackups, Field: field, Message: message})
	}
	if was == nil {
		return nil
	}
	if now == nil {
		remark("spec.backup", "nothing is backed up or archived any more, so what is written from now on cannot be restored")
		return notes
	}
	if was.Schedule != "" && now.Schedule == "" {
		remark("spec.backup.schedule", "no more backups are taken unless you ask for one")
	}
	if was.SecondRepository != nil && now.SecondRepository == nil {
		remark("spec.backup.secondRepository", "nothing is written to the second repository any more")
	}
	keepsAll := func(b *model.Backup) bool { return b.Keep == 0 && b.KeepDays == 0 }
	if keepsAll(now) {
		return notes
	}
	for _, limit := range []struct {
		field    string
		was, now int32
	}{{"spec.backup.keep", was.Keep, now.Keep}, {"spec.backup.keepDays", was.KeepDays, now.KeepDays}} {
		if isFirstLimit := keepsAll(was) && limit.now > 0; isFirstLimit || limit.now < limit.was {
			remark(limit.field, "the next backup may delete older ones that were kept until now, and they cannot be brought back")
		}
	}
	return notes
}

func whoDecides(change Change) string {
	_, hasTrial := change.New.Engine.Tasks[model.TaskTrial]
	if hasTrial && change.Workload != podwright.StatefulSet && !change.New.Spec.Rollout.SkipTrial {
		return "Its trial decides, and the plan is Blocked if that fails"
	}
	return "Nothing tries it first, so the first member that restarts may stay down"
}

var number = regexp.MustCompile(`\d+`)

// mayBeAnotherMajor reports false only for one repository's tags that begin with the same number, as 17 and 17.2 do.
func mayBeAnotherMajor(was, now string) bool {
	major := func(image string) (repository, first string) {
		image, _, _ = strings.Cut(image, "@")
		folder := image[:strings.LastIndex(image, "/")+1]
		name, tag, _ := strings.Cut(image[len(folder):], ":")
		return folder + name, number.FindString(tag)
	}
	wasRepository, wasMajor := major(was)
	nowRepository, nowMajor := major(now)
	return was != now && (wasRepository != nowRepository || wasMajor != nowMajor || nowMajor == "")
}
