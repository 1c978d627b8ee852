package inforce

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/naming"
)

// holdSettings keeps the settings for as long as a restart waits for the window. A setting may need the new Pod, or must reach
// the replicas before the primary, and a member that is evicted meanwhile would pass it on to all.
//
//guard:return breaks TestCases/settings wait with the restart
func (r *resolver) holdSettings(requested *observed.View) {
	if !r.Window.Closed || r.Hibernates() || r.Some(r.needsRepair) {
		return
	}
	awaitsRestart := r.Some(func(m *observed.Member) bool { return m.Wanted && m.Ready() && !requested.UpToDate(m) })
	live := observed.Live[corev1.ConfigMap](r.View, kind.ConfigMap, naming.ConfigMap(r.spec.Name))
	if awaitsRestart && live != nil && r.Ours(live) && build.KeepSettings(r.spec, live) {
		r.podsDiffer, r.SettingsAwaitWindow = true, true
	}
}

// needsRepair reports whether a member cannot start, or has never been ready on the Pod that a rollout gave it. A setting may be the remedy.
//
//guard:return false breaks TestCases/a setting that mends a member
func (r *resolver) needsRepair(m *observed.Member) bool {
	if !m.Wanted || !m.Running() || m.Ready() {
		return false
	}
	worked := m.LastPod.Digest()
	if worked == "" {
		worked = m.SupersededPod.Digest()
	}
	isUntried := worked != "" && worked != r.DigestOf(m.Pod)
	return isUntried || m.FailsToStart()
}
