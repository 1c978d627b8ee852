package component

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podwright/podwright/plan"
)

// setHolds reports whether a missing object must not be created now, because the rest of its set cannot come
// from this very render.
func (p *planner) setHolds(missing wanted, unserved map[schema.GroupKind]bool) bool {
	if missing.set == "" || p.saved[identify(missing.ref)].Completed != "" {
		return false
	}
	var left []string
	var waits bool
	for _, w := range p.wanted {
		if w.set != missing.set {
			continue
		}
		waits = waits || unserved[w.ref.GroupKind()]
		if p.live[identify(w.ref)] != nil {
			left = append(left, w.ref.String())
		}
	}
	if left != nil {
		p.hold(plan.Blocked, plan.ReasonIncompleteSet, "%s is missing, and a new one would not fit %s: put it back, or delete the rest to have all made anew",
			missing.ref, strings.Join(left, " and "))
	} else if waits {
		p.hold(plan.Progressing, plan.ReasonWaitingForCRD, "%s is created together with an object whose CustomResourceDefinition is not established", missing.ref)
	}
	return left != nil || waits
}
