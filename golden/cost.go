package golden

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/podwright/podwright/internal/cost"
	"github.com/podwright/podwright/plan"
)

var phrases = [...]string{
	cost.Refusal:  "a change to %s that cannot be made in place",
	cost.Deletion: "the deletion of %s",
	cost.Stop:     "the stop of %s",
	cost.Restart:  "a restart of %s",
	cost.Resize:   "a resize of %s",
	cost.Reload:   "a reload of %s",
	cost.Start:    "the start of %s",
	cost.Rescale:  "a change in the number of Pods of %s",
	cost.Held:     "a restart of %s once the rollout is resumed",
	cost.Unknown:  "an unknown change to %s",
}

// costOf returns a sentence, or nothing where the objects cannot tell.
func costOf(revisions []revision) string {
	var payers [len(phrases)][]string
	for _, r := range revisions {
		for _, effect := range cost.Of(r.was.kubernetes(), r.hashed.kubernetes(), r.hashed.keys()) {
			payers[effect.Kind] = append(payers[effect.Kind], strings.TrimPrefix(effect.To.Kind+" "+effect.To.Name, "Pod "))
		}
	}
	var costs []string
	for kind, names := range payers {
		if names != nil {
			costs = append(costs, fmt.Sprintf(phrases[kind], list(names)))
		}
	}
	filesDiffer := slices.ContainsFunc(revisions, revision.filesDiffer)
	// Only a Pod says how it reads a file.
	blind := filesDiffer && !slices.ContainsFunc(revisions, revision.runs)
	switch {
	case costs != nil:
		return "On a running cluster this costs " + strings.Join(costs, "; ") + ".\n"
	case blind || slices.ContainsFunc(revisions, func(r revision) bool { return r.either().kind() == "" }):
		return ""
	case filesDiffer:
		return "On a running cluster this costs no restart, but the Pods that mount the changed files may act on them at once.\n"
	}
	return "On a running cluster this costs nothing: no Pod restarts or reloads.\n"
}

func (r revision) runs() bool {
	return slices.Contains([]string{"Pod", "StatefulSet", "Deployment", "DaemonSet"}, r.either().kind())
}

// kubernetes returns nil for what is no Kubernetes object.
func (o object) kubernetes() plan.Object {
	obj := &unstructured.Unstructured{}
	if o == nil || o.decode(obj) != nil {
		return nil
	}
	return obj
}
