package simulate

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

const (
	pvcKind = "PersistentVolumeClaim"
	// readAtStart is what a Pod's annotation restart stands for.
	readAtStart = "a file that it reads at start, or spec.rollout.restartID"
)

// recorder turns the actions that are carried out into a [Rehearsal].
type recorder struct {
	Rehearsal
	sim     *sim.Sim
	primary string
	// pvcs holds the PVCs from before the change that are still there, and whether each has a member's old data.
	pvcs  map[string]bool
	stops []stop
}

type stop struct {
	pod     string
	started bool
}

func newRecorder(s *sim.Sim) *recorder {
	r := &recorder{sim: s, primary: cmp.Or(s.Result.Primary, s.LastPrimary()), pvcs: map[string]bool{}, Rehearsal: newRehearsal()}
	for _, pvc := range s.List(pvcKind) {
		r.pvcs[pvc.GetName()] = pvc.GetLabels()[s.Keys.Member] != ""
	}
	return r
}

func (r *recorder) notePrimary() {
	r.primary = cmp.Or(r.primary, r.sim.Result.Primary)
	if primary := r.sim.Result.Primary; primary != "" && primary != r.primary {
		r.say("the primary moves from %s to %s", r.primary, primary)
		r.primary = primary
		r.Switchovers++
	}
}

func (r *recorder) record(action plan.Action) {
	r.notePrimary()
	switch ref := action.Ref; {
	case action.Verb == plan.Patch && r.onlyAnnotations(action):
	case ref.Kind == "Pod":
		r.pod(action)
	case ref.Kind == "Job":
		r.job(action)
	case action.Verb == plan.Delete:
		r.say("%s %s is deleted: %s", ref.Kind, ref.Name, action.Reason)
		if _, old := r.pvcs[ref.Name]; old && ref.Kind == pvcKind {
			r.DeletedClaims = append(r.DeletedClaims, ref.Name)
			delete(r.pvcs, ref.Name)
		}
	case action.Verb == plan.Create:
		r.say("%s %s is created: %s", ref.Kind, ref.Name, action.Reason)
	default:
		r.say("%s %s is written: %s", ref.Kind, ref.Name, action.Reason)
	}
}

// onlyAnnotations reports whether a patch is the planner's own bookkeeping.
func (r *recorder) onlyAnnotations(action plan.Action) bool {
	var patch struct {
		Metadata struct{ Labels, Annotations map[string]*string }
		Spec     json.RawMessage
	}
	if json.Unmarshal(action.Patch, &patch) != nil || patch.Spec != nil {
		return false
	}
	for _, entries := range []map[string]*string{patch.Metadata.Labels, patch.Metadata.Annotations} {
		for key := range entries {
			if !strings.HasPrefix(key, r.sim.Keys.Domain+"/") {
				return false
			}
		}
	}
	return true
}

func (r *recorder) pod(action plan.Action) {
	name := action.Ref.Name
	stopped := slices.Index(r.stops, stop{pod: name})
	plain := strings.NewReplacer("changed: ", "it differs in ",
		"metadata.annotations["+r.sim.Keys.Restart+"]", readAtStart)
	switch reason := plain.Replace(action.Reason); {
	case action.Verb == plan.Delete:
		r.say("%s stops: %s", name, reason)
		r.stops = append(r.stops, stop{pod: name})
	case action.Verb == plan.Create && stopped >= 0:
		r.say("%s starts again", name)
		r.stops[stopped].started = true
	case action.Verb == plan.Create:
		r.say("%s starts", name)
	case action.Subresource == "resize":
		r.say("%s is resized in place: %s", name, reason)
	default:
		r.say("%s is patched in place: %s", name, reason)
	}
}

func (r *recorder) job(action plan.Action) {
	job, created := action.Object.(*batchv1.Job)
	if !created {
		return
	}
	r.say("Job %s runs: %s", job.Name, action.Reason)
	if !model.TaskName(job.Labels[r.sim.Keys.Task]).OnMember() {
		return
	}
	for _, volume := range job.Spec.Template.Spec.Volumes {
		if pvc := volume.PersistentVolumeClaim; pvc != nil && r.pvcs[pvc.ClaimName] {
			r.say("the data in PVC %s is overwritten", pvc.ClaimName)
			r.OverwrittenClaims = append(r.OverwrittenClaims, pvc.ClaimName)
			r.pvcs[pvc.ClaimName] = false
		}
	}
}

func (r *recorder) finish() Rehearsal {
	for _, s := range r.stops {
		if s.started {
			r.Restarts = append(r.Restarts, s.pod)
		} else {
			r.Stops = append(r.Stops, s.pod)
		}
	}
	r.Status, r.Notes = r.sim.Result.Status, r.sim.Result.Notes
	return r.Rehearsal
}
