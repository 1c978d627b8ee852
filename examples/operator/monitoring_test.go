//go:build api

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/naming"
)

// argoHealth runs the health check on the interpreter that Argo CD uses.
func argoHealth(t *testing.T, db *unstructured.Unstructured) string {
	var patch corev1.ConfigMap
	readYAML(t, "argocd/health.yaml", &patch)
	state := lua.NewState()
	defer state.Close()
	state.SetGlobal("obj", toLua(state, db.Object))
	must(t, state.DoString(patch.Data["resource.customizations.health.example.podwright.dev_Database"]))
	return state.GetField(state.Get(-1), "status").String()
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case tree:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case int64:
		return lua.LNumber(value)
	default:
		return lua.LString(fmt.Sprint(value))
	}
	return table
}

func whatOthersRead(m *team) {
	db := database(m.namespace, "shop", smallSpec(m.t, `secretName: later`))
	require := func(when string, want kstatus.Status, wantOfArgo string) {
		m.t.Helper()
		result, err := kstatus.Compute(db)
		if m.must(err); result.Status != want || argoHealth(m.t, db) != wantOfArgo {
			m.t.Errorf("%s: kstatus says %s, and Argo CD %s; want %s and %s", when, result.Status, argoHealth(m.t, db), want, wantOfArgo)
		}
	}
	reach := func(phase string) {
		m.awaitPhase("shop", phase, "")
		m.must(m.get("shop", db))
	}
	// The answer to a write is the resource as it is before the operator has seen it.
	m.must(m.kube.Create(m.t.Context(), db))
	require("with no status", kstatus.InProgressStatus, "Progressing")
	reach(driver.ConditionProgressing)
	require("while it waits", kstatus.InProgressStatus, "Progressing")
	m.edit(db, `spec: {secretName: null}`)
	m.awaitAnchored()
	reach(driver.ConditionSettled)
	require("once it has settled", kstatus.CurrentStatus, "Healthy")
	m.edit(db, `spec: {config: {"no such name": x}}`)
	require("after an edit", kstatus.InProgressStatus, "Progressing")
	reach(driver.ConditionBlocked)
	require("while it is Blocked", kstatus.FailedStatus, "Degraded")
}

func theMetricsFollow(m *team, operator *process) {
	await := func(metric, more string, want int) {
		m.t.Helper()
		series := fmt.Sprintf(`podwright_cluster_%s{kind="Database",name="shop",namespace=%q%s}`, metric, m.namespace, more)
		m.eventually(series, func() error { return unless(operator.metric(series) == want, operator.metric(series)) })
	}
	movePrimary := func(from, to string) {
		for pod, role := range map[string]string{from: "replica", to: "master"} {
			m.edit(&corev1.Pod{ObjectMeta: m.meta(pod)}, fmt.Sprintf(`metadata: {labels: {%s: %s}}`, naming.KeysFor("").Role, role))
		}
		m.eventually(to+" to lead", func() error { return unless(m.status("shop").Primary == to, m.status("shop").Primary) })
	}
	m.settled("shop", ``)
	await("status", `,status="Settled"`, 1)
	await("ready_members", "", 3)
	await("failovers_total", "", 0)

	m.edit(m.database("shop"), `spec: {rollout: {restartID: again}}`)
	m.eventually("a switchover", func() error { return m.get("shop-switchover", &batchv1.Job{}) })
	m.awaitPhase("shop", driver.ConditionProgressing, "Job shop-switchover is running")
	movePrimary("shop-0", "shop-1")
	m.edit(m.database("shop"), `spec: {rollout: {paused: true}}`)
	m.must(client.IgnoreNotFound(m.kube.Delete(m.t.Context(), &batchv1.Job{ObjectMeta: m.meta("shop-switchover")}, client.PropagationPolicy(metav1.DeletePropagationBackground))))
	m.edit(m.database("shop"), `spec: {config: {"no such name": x}}`)
	await("status", `,status="Blocked"`, 1)
	await("status", `,status="Settled"`, 0)
	await("failovers_total", "", 0)
	movePrimary("shop-1", "shop-2")
	await("failovers_total", "", 1)
	m.remove("shop")
	await("ready_members", "", -1)
}

func theLastBackupIsAMetric(m *team, operator *process) {
	series := fmt.Sprintf(`podwright_cluster_last_backup_timestamp_seconds{kind="Database",name="shop",namespace=%q}`, m.namespace)
	await := func(want int) {
		m.t.Helper()
		m.eventually(series, func() error { return unless(operator.metric(series) == want, operator.metric(series)) })
	}
	m.apply("shop", `members: 1, backup: {`+volumeRepository+`}`)
	m.eventually("a primary", func() error { return unless(m.status("shop").Primary != "", m.status("shop")) })
	await(-1)
	ended := time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC)
	m.edit(&corev1.Pod{ObjectMeta: m.meta("shop-0")}, fmt.Sprintf(`metadata: {annotations: {%s: '{"backups": {"latest": %q}}'}}`, naming.KeysFor("").Facts, ended.Format(time.RFC3339)))
	await(int(ended.Unix()))
	m.edit(m.database("shop"), `spec: {backup: null}`)
	await(-1)
}

func TestTheAlertsFire(t *testing.T) {
	text, err := os.ReadFile("config/monitoring.yaml")
	must(t, err)
	var rule struct{ Spec tree }
	must(t, yaml.Unmarshal([]byte(strings.Split(string(text), "\n---\n")[1]), &rule))
	rules, err := yaml.Marshal(rule.Spec)
	must(t, err)
	// All is well for an hour, and then it is not.
	tests := "rule_files: [rules.yaml]\ntests:\n"
	for alert, series := range map[string][2]string{
		"PodwrightClusterBlocked":         {`podwright_cluster_status{name="shop",status="Blocked"}`, "0x59 1x59"},
		"PodwrightClusterNotReconciled":   {`podwright_cluster_last_reconcile_timestamp_seconds{name="shop"}`, "0+60x59 3540x59"},
		"PodwrightOperatorNotReconciling": {`controller_runtime_active_workers{controller="database"}`, "0x59 _x60"},
	} {
		tests += fmt.Sprintf("- interval: 1m\n  input_series: [{series: '%s', values: '%s'}]\n  promql_expr_test:\n", series[0], series[1])
		for minute, firing := range map[int]int{50: 0, 62: 0, 80: 1} {
			tests += fmt.Sprintf(`  - {eval_time: %dm, exp_samples: [{labels: '{}', value: %d}], expr: 'count(ALERTS{alertname="%s",alertstate="firing"}) or vector(0)'}`+"\n", minute, firing, alert)
		}
	}
	promtool := exec.Command("promtool", "test", "rules", "tests.yaml")
	promtool.Dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(promtool.Dir, "rules.yaml"), rules, 0o600))
	must(t, os.WriteFile(filepath.Join(promtool.Dir, "tests.yaml"), []byte(tests), 0o600))
	if output, err := promtool.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
