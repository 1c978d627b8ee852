package rollout

import (
	"slices"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// afterTrial returns the stops that may go ahead. No member that works is stopped for a new image until the
// engine's trial has passed on it, or some member is ready on it.
func (r rollout) afterTrial(stops []change) []change {
	name := r.JobName(model.TaskTrial)
	wanted := r.Cluster.Has(model.TaskTrial) && !r.Cluster.Spec.Rollout.SkipTrial && slices.ContainsFunc(stops, r.risksImage) &&
		!r.Some(func(m *observed.Member) bool { return m.Ready() && r.UpToDate(m) })
	if !wanted {
		r.plan.RemoveJob(name, "no image is on trial")
		return stops
	}
	if r.Paused() || r.passesTrial(name) {
		return stops
	}
	return slices.DeleteFunc(stops, r.risksImage)
}

// risksImage reports whether a stop would trade an image that works for another. It goes by the hash annotations,
// since admission may have rewritten the image's name.
func (r rollout) risksImage(c change) bool {
	merelyUnready := r.hasWorked(c.Member) && !c.FailsToStart()
	works := c.Ready() || merelyUnready
	// A very large Pod has one hash for all its containers.
	changesImage := slices.Contains(c.drift.Fields, "spec.containers["+r.Cluster.Engine.Container+"].image") || slices.Contains(c.drift.Fields, "spec.containers")
	return works && changesImage
}

func (r rollout) passesTrial(name string) bool {
	image := r.Cluster.Spec.Image
	if !r.Available() && r.Jobs[name] == nil {
		r.plan.Wait(plan.ReasonTrialWaiting, "the image "+image+" is tried once "+r.Awaited()+"; spec.rollout.skipTrial goes ahead without")
		return false
	}
	// The request covers the whole Pod, since a pull Secret or a setting can change the outcome too.
	outcome := r.plan.RunJob(build.JobRequest{Task: model.TaskTrial, Name: name, ID: r.version()}, "the image "+image+" is tried before any member stops")
	if outcome.Failed {
		r.plan.Block(plan.ReasonImageRefused, "spec.image", "no member is stopped, since "+image+" failed its trial; correct spec.image, "+
			"delete Job "+name+" to try again, or set spec.rollout.skipTrial: "+outcome.Why)
	}
	return outcome.Complete
}
