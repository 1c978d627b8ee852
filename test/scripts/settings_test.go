//go:build scripts

package scripts_test

import (
	"strings"
	"syscall"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

func (n patroniNode) sharedConfig(member string) func() (string, error) {
	return func() (string, error) {
		return combined(n.inMember(member, "curl", "--silent", "http://localhost:8008/config"))
	}
}

func (n patroniNode) reconfigure(members string, env ...string) (string, int) {
	task := n.task(model.TaskReconfigure, "shop-0", append(env, "PODWRIGHT_MEMBERS="+members)...)
	output, _ := combined(task)
	return output, task.ProcessState.ExitCode()
}

func textInSettings(t *testing.T, config *rest.Config) {
	const text = `{"pause": true} podwright_lag_tolerance`
	n := newPatroniNode(t, config, 1)
	n.cluster.Spec.Config["app.jobs"] = text
	n.start(0)
	n.await("the setting", n.asSuperuser("shop-0", "SELECT pg_is_in_recovery(), current_setting('app.jobs')"), "f|"+text)
	requirePause := func(want bool) {
		t.Helper()
		n.cluster.Spec.Config["app.run"] += "I"
		n.passes(n.reconfigure("shop-0"))
		if stored, err := n.sharedConfig("shop-0")(); err != nil || strings.Contains(stored, `"pause": true`) != want {
			t.Fatalf("got %s and %v, want the pause to be %t", stored, err, want)
		}
	}
	requirePause(false)

	t.Log("a pause that someone asked for stays")
	n.succeed(n.inMember("shop-0", "/podwright/files/patronictl.sh", "pause", "--wait", naming.Scope("shop")))
	requirePause(true)
}

func changedSettings(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	settings := n.cluster.Spec.Config
	n.startPair()

	t.Log("what is refused changes nothing")
	settings["work_mem"] = "much"
	n.refuses(`spec.config: invalid value for parameter "work_mem": "much"`)(n.reconfigure("shop-0 shop-1"))
	settings["work_mem"], settings["max_connections"], settings["max_locks_per_transaction"] = "17MB", "90", "70"
	n.refuses("lowering max_connections restarts the primary first")(n.reconfigure("shop-0 shop-1", "PODWRIGHT_HOLD_PRIMARY=true"))
	const state = "SELECT current_setting('work_mem'), current_setting('max_connections'), current_setting('max_locks_per_transaction')"
	n.await("the first settings", n.asSuperuser("shop-0", state), "4MB|100|64")

	t.Log("one limit goes down while another goes up")
	n.passes(n.reconfigure("shop-0 shop-1"))
	n.await("the primary's settings", n.asSuperuser("shop-0", state), "17MB|90|70")
	n.await("the replica's raised limit", n.asSuperuser("shop-1", state), "|70")

	t.Log("a line that PostgreSQL rejects is stored neither by the Job nor by a member that starts")
	n.options.HBA = []string{"host all all all scram-sha-256 colour=blue"}
	n.refuses("engine.postgres.hba: line")(n.reconfigure("shop-0 shop-1"))
	n.stop("shop-1", syscall.SIGTERM)
	n.start(1)
	n.awaitLog("shop-1", "keeping the settings in force, since engine.postgres.hba: line")
	n.await("the former lines", n.asSuperuser("shop-1", "SELECT count(error), 'errors' FROM pg_hba_file_rules"), "0|errors")
	n.await("the replica to stream", n.asSuperuser("shop-0", "SELECT state FROM pg_stat_replication"), "streaming")
	n.options.HBA = nil

	t.Log("with no Job, a member that starts publishes a lower limit, and restarts once more to apply it")
	n.stop("shop-1", syscall.SIGTERM)
	n.stop("shop-0", syscall.SIGTERM)
	settings["max_connections"] = "80"
	n.start(0)
	n.await("the lower limit", n.asSuperuser("shop-0", state), "17MB|80|70")
}

func synchronousSwitchover(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 3)
	n.options.Synchronous = &postgres.Synchronous{}
	n.start(0, 1, 2)
	n.awaitCondition("Replicating", "True")
	n.await("Patroni to choose a standby", n.asSuperuser("shop-0", "SHOW synchronous_standby_names"), "shop-")
	other := n.query("shop-0", "SELECT application_name FROM pg_stat_replication WHERE current_setting('synchronous_standby_names') !~ application_name")
	n.succeed(n.task(model.TaskSwitchover, "shop-0", "PODWRIGHT_FROM=shop-0", "PODWRIGHT_CANDIDATES="+other))
	n.await("the other replica to lead", n.asSuperuser(other, "SELECT pg_is_in_recovery(), 'now'"), "f|now")
	n.await("the number of standbys to be as before", n.sharedConfig(other), `"synchronous_node_count": 1,`)
}
