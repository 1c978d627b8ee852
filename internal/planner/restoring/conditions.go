package restoring

import (
	"cmp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// unknownReach stands in where an engine's task has left no termination message, or the saved state was lost.
const unknownReach = "there is no record of the moment up to which the data goes"

// report says whether the data is initialised, and how far the last restore has come.
func (r restorer) report() {
	r.plan.SetCondition(r.dataInitialized())
	if r.state.Phase != "" || r.state.ID > r.RestoreID {
		r.plan.SetCondition(r.restored())
	}
}

// keepWhatWasReached saves a completed Job's termination message, since the Job is removed next.
func (r restorer) keepWhatWasReached(request build.JobRequest) {
	if job := r.Jobs[request.Name]; job != nil {
		r.state.Reached, _ = r.TerminationMessage(job)
	}
}

func (r restorer) dataInitialized() metav1.Condition {
	condition := metav1.Condition{Type: plan.ConditionDataInitialized, Status: metav1.ConditionFalse}
	switch {
	case r.awaitsFirstStart():
		condition.Reason, condition.Message = "Bootstrapping", resumeField+" has read the archive, and the first member has not been ready yet"
	case r.Some(r.HasCurrentData) || r.Some((*observed.Member).Ready):
		condition.Status, condition.Reason, condition.Message = metav1.ConditionTrue, "Initialized", "a member holds the cluster's data"
		if r.Origin.For == observed.ForBootstrap {
			condition.Message += "; after the bootstrap, " + cmp.Or(r.state.Reached, unknownReach)
		}
	case r.Bootstrapping() != nil:
		condition.Reason, condition.Message = "Bootstrapping", "spec.bootstrap has not filled the first member yet"
	case r.EverHadData() && !r.AwaitsFounders():
		condition.Reason, condition.Message = "Incomplete", "no member has a whole set of current data"
	default:
		condition.Reason, condition.Message = "Empty", "no member has been ready yet"
	}
	return condition
}

func (r restorer) restored() metav1.Condition {
	what, phase := "restore "+text(r.state.ID), string(r.state.Phase)
	condition := metav1.Condition{Type: plan.ConditionRestored, Status: metav1.ConditionFalse, Reason: phase, Message: what + ": " + phase}
	switch {
	case r.state.Phase == "":
		condition.Reason, condition.Message = "NotRestored", "the cluster's data does not come from "+what
		return condition
	case r.state.Phase != model.RestoreComplete:
	case r.state.ID == r.RestoreID:
		condition.Status = metav1.ConditionTrue
	default:
		condition.Reason, condition.Message = "Incomplete", "no member has a whole set of the data from "+what
	}
	if detail := cmp.Or(r.state.Message, r.state.Reached); detail != "" {
		condition.Message += ": " + detail
	} else if condition.Status == metav1.ConditionTrue {
		condition.Message += ": " + unknownReach
	}
	return condition
}
