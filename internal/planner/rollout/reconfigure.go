package rollout

import (
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// unknownSettings stands on a Pod that may have read other live files than any digest says.
const unknownSettings = "unknown"

// reconfigure applies changed live files to the running members, and reports whether all have them.
// Each Pod records the files that it started with or was last given, so this needs no saved state.
func (r rollout) reconfigure() bool {
	name := r.JobName(model.TaskReconfigure)
	if !r.Cluster.Has(model.TaskReconfigure) {
		return r.plan.RemoveJob(name, "the engine has no such task")
	}
	settings := build.SettingsDigest(r.Cluster)
	switch live := r.Jobs[name]; {
	case live != nil && !strings.HasPrefix(r.RequestOf(live), settings+"/"):
		// It may have applied part of other settings, even if the model is back at what the Pods record.
		r.recordSettings(unknownSettings, "other settings may have been applied")
		r.plan.RemoveJob(name, "the settings have changed again")
	case !r.Some(func(m *observed.Member) bool { return r.lacksSettings(m, settings) }):
		return r.plan.RemoveJob(name, "the settings are applied")
	case r.Paused():
		r.blockOnPause("settings have changed")
	case live == nil && !r.Available():
		r.plan.Wait(plan.ReasonNoPrimary, "the changed settings are applied once "+r.Awaited())
	default:
		r.runReconfigure(name, settings)
	}
	return false
}

func (r rollout) lacksSettings(m *observed.Member, settings string) bool {
	return r.manages(m) && m.Pod.Annotations[r.Cluster.Keys.Settings] != settings
}

func (r rollout) runReconfigure(name, settings string) {
	hold := strconv.FormatBool(r.Cluster.Spec.Rollout.HoldPrimary)
	outcome := r.plan.RunJob(build.JobRequest{
		Task: model.TaskReconfigure,
		Name: name,
		ID:   settings + "/" + r.version() + hold,
		Env: []corev1.EnvVar{
			{Name: "PODWRIGHT_MEMBERS", Value: strings.Join(r.Names((*observed.Member).Ready), " ")},
			{Name: "PODWRIGHT_HOLD_PRIMARY", Value: hold},
		},
	}, "settings have changed")
	switch {
	case outcome.Failed:
		r.plan.Block(plan.ReasonReconfigureFailed, "spec.config", "the settings were not applied; correct them, or delete Job "+name+" to try again: "+outcome.Why)
	case outcome.Complete:
		r.recordSettings(settings, "the settings are applied")
	}
}

func (r rollout) recordSettings(settings, reason string) {
	for _, m := range r.Members {
		if r.lacksSettings(m, settings) {
			r.plan.Do(r.plan.Patch(kind.Pod, m.Pod, reason, nil, draft.Edits{r.Cluster.Keys.Settings: &settings}))
		}
	}
}
