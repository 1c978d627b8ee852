package planner_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// withAudit has two optional scripts. The audit is in the members' Pods, and the other feature stays off.
func withAudit(on bool) *model.Cluster {
	return plain(model.ByLabel, func(c *model.Cluster) {
		c.Engine.Scripts = map[string]string{"start.sh": "start", "audit.sh": "audit", "other.sh": "other"}
		c.Engine.OptionalScripts = []model.ScriptSet{{Names: []string{"audit.sh"}, Used: on, Lingers: true}, {Names: []string{"other.sh"}}}
		if on {
			c.Spec.Pod.Env = append(c.Spec.Pod.Env, corev1.EnvVar{Name: "AUDIT", Value: "on"})
		}
	})
}

// scriptsAfter returns the scripts that the ConfigMap has once the next plan has run.
func (r *running) scriptsAfter() string {
	for _, action := range r.plan().Actions {
		if files, ok := action.Object.(*corev1.ConfigMap); ok {
			return scriptsIn(files)
		}
	}
	return scriptsIn(live[*corev1.ConfigMap](r, "shop-files"))
}

func scriptsIn(files *corev1.ConfigMap) string {
	names := slices.Sorted(maps.Keys(files.Data))
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return !strings.HasSuffix(name, ".sh") }), " ")
}

func TestAScriptGoesOnceNoPodCanNeedIt(t *testing.T) {
	const kept, gone = "audit.sh start.sh", "start.sh"
	before := run(t, withAudit(true))
	for _, test := range []struct {
		reason string
		change func(*running)
		want   string
	}{
		{"every member has been replaced", func(*running) {}, gone},
		{"a member has yet to be replaced", func(r *running) {
			*live[*corev1.Pod](r, "shop-1") = *live[*corev1.Pod](before, "shop-1")
		}, kept},
		{"a member is down", func(r *running) { r.remove("shop-1") }, kept},
		{"a member would return as its earlier Pod", func(r *running) {
			mark(r, "data-shop-1", map[string]string{"last-pod": "earlier {}"})
		}, kept},
		{"a Job runs", func(r *running) {
			job := &batchv1.Job{TypeMeta: kind.Job.Type(), ObjectMeta: *live[*corev1.ConfigMap](r, "shop-files").ObjectMeta.DeepCopy()}
			job.Name = naming.Job("shop", "backup")
			r.objects = append(r.objects, job)
		}, kept},
		{"the rollout is paused", func(r *running) { r.cluster.Spec.Rollout.Paused = true }, kept},
		{"the ConfigMap is lost in the rollout", func(r *running) {
			*live[*corev1.Pod](r, "shop-1") = *live[*corev1.Pod](before, "shop-1")
			r.remove("shop-files")
		}, "audit.sh other.sh start.sh"},
		{"the ConfigMap is lost after it", func(r *running) { r.remove("shop-files") }, gone},
	} {
		r := recorded(t, withAudit(false))
		*live[*corev1.ConfigMap](r, "shop-files") = *live[*corev1.ConfigMap](before, "shop-files")
		test.change(r)
		if got := r.scriptsAfter(); got != test.want {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}

func TestANewClusterGetsNoUnusedScript(t *testing.T) {
	r := &running{tb: t, cluster: withAudit(false)}
	if got := r.scriptsAfter(); got != "start.sh" {
		t.Errorf("got %q", got)
	}
}

func TestAFeatureGetsItsScriptsWithoutARestart(t *testing.T) {
	for _, paused := range []bool{false, true} {
		r := run(t, withAudit(false))
		r.cluster.Engine.OptionalScripts[1].Used, r.cluster.Spec.Rollout.Paused = true, paused
		files := r.next(plan.Progressing, "Apply ConfigMap shop-files").Actions[0].Object.(*corev1.ConfigMap)
		if got := scriptsIn(files); got != "other.sh start.sh" {
			t.Errorf("paused is %t: got %q", paused, got)
		}
	}
}

func TestAStatefulSetKeepsTheScriptsThatLinger(t *testing.T) {
	objects, err := podwright.Render(withAudit(false), podwright.Options{Workload: podwright.StatefulSet})
	if err != nil {
		t.Fatal(err)
	}
	if got := scriptsIn(live[*corev1.ConfigMap](&running{tb: t, objects: objects}, "shop-files")); got != "audit.sh start.sh" {
		t.Errorf("got %q", got)
	}
}
