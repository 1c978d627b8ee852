package component

import (
	"fmt"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/plan"
)

// health is Settled for ready, Progressing for not yet, and Blocked for failed.
type health struct {
	status  plan.Status
	message string
	// completed is set for a Job that has run to its end.
	completed bool
}

func healthy() health { return health{status: plan.Settled} }

func pending(format string, args ...any) health {
	return health{status: plan.Progressing, message: fmt.Sprintf(format, args...)}
}

func failed(condition map[string]any) health {
	return health{status: plan.Blocked, message: text(condition, "reason") + ": " + text(condition, "message")}
}

// healthOf judges workloads and CRDs. Anything else is ready once it exists: a
// PVC may bind only when a Pod uses it, and custom kinds share no convention.
func healthOf(ref plan.Ref, live plan.Object) (health, error) {
	var judge func(workload) health
	switch ref.GroupKind().String() {
	case "Deployment.apps":
		judge = workload.deployment
	case "StatefulSet.apps":
		judge = workload.statefulSet
	case "DaemonSet.apps":
		judge = workload.daemonSet
	case "ReplicaSet.apps", "ReplicationController":
		judge = workload.replicaSet
	case "Job.batch":
		judge = workload.job
	case "Pod":
		judge = workload.pod
	case crdKind:
		judge = workload.definition
	default:
		return healthy(), nil
	}
	fields, err := converge.Fields(live)
	if err != nil {
		return health{}, err
	}
	return judge(fields), nil
}

type workload map[string]any

func (w workload) deployment() health {
	if c := w.condition("Progressing", "False"); w.observed() && text(c, "reason") == "ProgressDeadlineExceeded" {
		return failed(c)
	}
	want := w.replicas()
	if paused, _ := at(w, "spec.paused").(bool); paused {
		return w.rolledOut(want, "availableReplicas", 0, "updatedReplicas")
	}
	// Until the old Pods are gone, some of the available ones are theirs.
	if old := w.number("status.replicas") - w.number("status.updatedReplicas"); old > 0 {
		return pending("%d old Pods are still to be replaced", old)
	}
	return w.rolledOut(want, "availableReplicas", want, "updatedReplicas")
}

func (w workload) statefulSet() health {
	want := w.replicas()
	return w.rolledOut(want, "readyReplicas", w.rolling(want-w.number("spec.updateStrategy.rollingUpdate.partition")), "updatedReplicas")
}

func (w workload) daemonSet() health {
	want := w.number("status.desiredNumberScheduled")
	return w.rolledOut(want, "numberAvailable", w.rolling(want), "updatedNumberScheduled")
}

func (w workload) replicaSet() health {
	return w.rolledOut(w.replicas(), "availableReplicas", 0, "replicas")
}

// rolledOut compares two counts of the status with what they should reach.
func (w workload) rolledOut(ready int64, readyField string, updated int64, updatedField string) health {
	if !w.observed() {
		return pending("its controller has not seen the latest spec")
	}
	if have := w.number("status." + updatedField); have < updated {
		return pending("%d of %d Pods are up to date", have, updated)
	}
	if have := w.number("status." + readyField); have < ready {
		return pending("%d of %d Pods are ready", have, ready)
	}
	return healthy()
}

func (w workload) job() health {
	if c := w.condition("Failed", "True"); c != nil {
		return failed(c)
	}
	if w.condition("Complete", "True") != nil {
		return health{status: plan.Settled, completed: true}
	}
	if suspended, _ := at(w, "spec.suspend").(bool); suspended {
		return healthy()
	}
	return pending("it has not completed")
}

func (w workload) pod() health {
	switch phase := text(w, "status", "phase"); {
	case phase == "Failed":
		return health{status: plan.Blocked, message: "its phase is Failed; delete it to run it again"}
	case phase == "Succeeded" || w.condition("Ready", "True") != nil:
		return healthy()
	}
	return pending("its Ready condition is not true")
}

func (w workload) definition() health {
	if w.condition("Established", "True") != nil {
		return healthy()
	}
	if c := w.condition("NamesAccepted", "False"); c != nil {
		return failed(c)
	}
	return pending("it is not established")
}

// rolling returns how many Pods the controller updates by itself.
func (w workload) rolling(count int64) int64 {
	if text(w, "spec", "updateStrategy", "type") == "OnDelete" {
		return 0
	}
	return count
}

func (w workload) observed() bool {
	return w.number("status.observedGeneration") >= w.number("metadata.generation")
}

func (w workload) replicas() int64 {
	if at(w, "spec.replicas") == nil {
		return 1
	}
	return w.number("spec.replicas")
}

func (w workload) number(path string) int64 {
	switch n := at(w, path).(type) {
	case int64:
		return n
	case float64:
		return int64(n)
	}
	return 0
}

func (w workload) condition(kind, status string) map[string]any {
	conditions, _ := at(w, "status.conditions").([]any)
	for _, c := range conditions {
		if c, _ := c.(map[string]any); text(c, "type") == kind && text(c, "status") == status {
			return c
		}
	}
	return nil
}
