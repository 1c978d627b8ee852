// Package health reports what the engine knows and the objects do not show, and members that have lost their nodes. It plans no action.
package health

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/warning"
	"github.com/podwright/podwright/plan"
)

// maxMessage bounds, in bytes, what the members' messages add to a condition.
const maxMessage = 1024

// witness is a member, and what it says. The facts are nil if it is ready and says nothing.
type witness struct {
	name  string
	facts *facts
	ready bool
}

// Step adds the conditions that the engine reports. A false one keeps the plan from being Settled.
// It does not block, since the cause may pass by itself.
func Step(v *observed.View, p *draft.Plan) {
	witnesses := hear(v, p)
	for _, name := range v.Cluster.Engine.Reports {
		condition := merge(name, witnesses)
		p.SetCondition(condition)
		if condition.Status == metav1.ConditionFalse {
			p.Wait(condition.Reason, condition.Message)
		}
	}
	reportDiskSpace(v, p)
	p.Note(warning.All(v.Cluster)...)
	remarkOnOldPods(v, p)
	reportLostNodes(v, p)
}

func hear(v *observed.View, p *draft.Plan) []witness {
	if len(v.Cluster.Engine.Reports) == 0 {
		return nil
	}
	var witnesses []witness
	for _, m := range v.Members {
		said, err := factsOf(v, m)
		if err != nil {
			p.Remark(plan.ReasonUnreadableFacts, "", clip("the annotation "+v.Cluster.Keys.Facts+" of Pod "+m.Name+" is ignored: "+err.Error()))
		}
		if said != nil && said.Lost != "" {
			p.Remark(plan.ReasonWritesLost, "", clip("after a failover, "+m.Name+" reports: "+said.Lost))
		}
		if said != nil || m.Ready() {
			witnesses = append(witnesses, witness{m.Name, said, m.Ready()})
		}
	}
	return witnesses
}

// merge takes the worst that any member says. One that says nothing at all may have something to say.
func merge(name string, witnesses []witness) metav1.Condition {
	condition := metav1.Condition{Type: name, Status: metav1.ConditionUnknown, Reason: "NotReported"}
	worst, messages := -1, []string{"no member has said"}
	for _, member := range witnesses {
		s, stated := statement{Status: metav1.ConditionUnknown, Reason: "NotReported", Message: "it reports nothing"}, true
		if member.facts != nil {
			s, stated = member.facts.Conditions[name]
		}
		concern := slices.Index(statuses, s.Status)
		// The annotation outlives a member that crashes or whose node dies, so good news counts only while it is ready.
		stale := s.Status == metav1.ConditionTrue && !member.ready
		if !stated || concern < worst || stale {
			continue
		}
		if concern > worst {
			worst, messages, condition.Status, condition.Reason = concern, nil, s.Status, s.Reason
		}
		if s.Status == metav1.ConditionTrue {
			messages = []string{s.Message}
		} else {
			messages = append(messages, member.name+": "+s.Message)
		}
	}
	condition.Message = clip(strings.Join(messages, "; "))
	return condition
}

func clip(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxMessage)], "") }

// remarkOnOldPods names the Pods that lack what is added after the digest, and that no rollout therefore replaces.
func remarkOnOldPods(v *observed.View, p *draft.Plan) {
	if !v.Cluster.Engine.LiveSecrets {
		return
	}
	var old []string
	for _, m := range v.Members {
		if !m.Wanted || !m.Running() || build.HasLiveSecrets(&m.Pod.Spec) {
			continue
		}
		if desired := v.DesiredPod(m); desired != nil && build.HasLiveSecrets(&desired.Spec) {
			old = append(old, m.Name)
		}
	}
	if len(old) > 0 {
		p.Remark(plan.ReasonRestartNeeded, "spec.rollout.restartID", "one restart is needed before "+strings.Join(old, ", ")+
			" can follow a changed Secret, or gains whatever else newer scripts do from the start: change spec.rollout.restartID before you change a password or a key")
	}
}
