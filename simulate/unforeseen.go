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
	asksForUpgrade := now.Upgrade != nil && (was.Upgrade == nil || now.Upgrade.ID > was.Upgrade.ID)
	if !asksForUpgrade && mayBeAnotherMajor(was.Image, now.Image) {
		notes = append(notes, plan.Note{
			Status: plan.Settled, Reason: plan.ReasonMajorVersion, Field: "spec.image",
			Message: fmt.Sprintf("%s may be another major version than %s, and unable to run the data. %s. Converting the data takes spec.upgrade, under an operator",
				now.Image, was.Image, whoDecides(change)),
		})
	}
	if was.Rollout.Paused && !now.Rollout.Paused {
		notes = append(notes, plan.Note{
			Status: plan.Settled, Reason: plan.ReasonRolloutResumed, Field: "spec.rollout.paused",
			Message: "whatever was changed during the pause is rolled out now, and may restart members: rehearse from the file as it was before the pause",
		})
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
