package rollout

import (
	"maps"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/world"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// keepPrimary leaves the role with the last primary, where the caller has named a member that lacks its data.
func keepPrimary(w *world.World) {
	if w.C.Engine.Primary.By != model.ByCaller {
		return
	}
	named, last := w.Named(), w.LastPrimary()
	name := naming.Member(w.C.Name, w.NamedPrimary)
	tell := w.Wait
	if w.C.Spec.Hibernate {
		tell = func(reason, message string) { w.Remark(reason, "spec.primary", message) }
	}
	if !w.Founded() {
		// The first primary may have taken writes before any plan has recorded it.
		last = w.Primary()
	}
	behind := named != nil && named.NameSpent && named.Standing != world.InStep
	switch lost := last == nil || w.Founded() && !w.Current(last); {
	case lost && behind && named != w.Primary():
		// It was named before the loss, which gave nothing up. The files name no member until the user decides.
		w.C.Spec.Primary = ptr.To(w.Members[len(w.Members)-1].Number + 1)
		w.Rebuild()
		return
	case lost || last.Number == w.NamedPrimary:
		return
	case named == nil:
		tell("PrimaryHasNoData", name+", which spec.primary names, has no current data: "+last.Name+" stays the primary until it has")
	case behind, last == w.Primary() && !named.Ready():
		tell("PrimaryBehind", name+", which spec.primary names, lacks writes: "+last.Name+" stays the primary until it has caught up")
	default:
		return
	}
	w.C.Spec.Primary = ptr.To(last.Number)
	w.Rebuild()
}

// assignRoles writes the role label where the caller names the primary. It demotes first, so that the
// primary Service never has two members.
func (r rollout) assignRoles() {
	if r.C.Engine.Primary.By != model.ByCaller || r.Leader() == nil {
		return
	}
	for _, promoting := range []bool{false, true} {
		for _, m := range r.Members {
			role := build.NamedRole(r.C, m.Number)
			if m.Held || !m.Running() || m.Pod.Labels[r.C.Keys.Role] == role || promoting != (m.Number == r.C.NamedPrimary()) {
				continue
			}
			r.Do(r.Patch(kind.Pod, m.Pod, "spec.primary makes it a "+role, world.Edits{r.C.Keys.Role: &role}, nil))
		}
	}
}

// askAgent tells an agent that remembers how far the cluster had come to promote the named member all the
// same. The file is a script, so it restarts nobody, and the term tells one request from the next.
func askAgent(w *world.World) {
	if named := w.Named(); named != nil && w.Primary() == nil && remembers(w) {
		scripts := map[string]string{"named-primary": named.Name + " " + strconv.FormatInt(int64(w.NextTerm()), 10)}
		maps.Copy(scripts, w.C.Engine.Scripts)
		w.C.Engine.Scripts = scripts
	}
}

func remembers(w *world.World) bool {
	return len(w.C.Engine.AgentObjects) > 0 && w.C.Engine.Primary.By != model.ByCaller
}
