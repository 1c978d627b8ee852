package health

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Backups returns what the primary has found in the repository. Failing that, the backup Jobs tell when the last one ended.
func Backups(v *observed.View, conditions []metav1.Condition) model.Backups {
	if v.Cluster.Spec.Backup == nil {
		return model.Backups{}
	}
	primary := v.Server
	// Step remarks on facts that cannot be read. A primary with an earlier repository speaks of that one.
	if said, _ := factsOf(v, primary); said != nil && said.Backups.Latest != nil && v.HasWantedRepository(primary) {
		return model.Backups{Latest: inUTC(said.Backups.Latest), RestorableFrom: inUTC(said.Backups.RestorableFrom), RestorableUntil: inUTC(said.Backups.RestorableUntil)}
	}
	// Until then, the Jobs are those of other data or another repository.
	if !meta.IsStatusConditionTrue(conditions, plan.ConditionBackedUp) {
		return model.Backups{}
	}
	var latest *metav1.Time
	for _, job := range v.Jobs {
		ended := job.Status.CompletionTime
		later := latest == nil || latest.Before(ended)
		if later && job.Labels[v.Cluster.Keys.Task] == string(model.TaskBackup) && workload.PhaseOf(job) == workload.JobComplete {
			latest = ended
		}
	}
	return model.Backups{Latest: inUTC(latest)}
}

// inUTC copies a time. Decoding leaves it in the zone of the machine.
func inUTC(at *metav1.Time) *metav1.Time {
	if at == nil {
		return nil
	}
	return &metav1.Time{Time: at.UTC()}
}
