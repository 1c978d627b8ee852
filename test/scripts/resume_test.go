//go:build scripts

package scripts_test

import (
	"os"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/model"
)

// failsToStart runs a member's container once more, on an empty volume, and requires it to end with a status and the words.
func (n patroniNode) failsToStart(member string, status int, words string) {
	n.Helper()
	start := n.inMember(member, "/podwright/files/start.sh")
	n.await("the member to end", func() (string, error) { return combined(start) }, words)
	if got := start.ProcessState.ExitCode(); got != status {
		n.Fatalf("it ended with %d, want %d", got, status)
	}
	if _, err := os.Stat(n.pods[member].dir + "/pgdata/data"); err == nil {
		n.Fatal("it has created a database")
	}
}

func resumeAfterDisaster(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 1)
	n.backUpToS3()
	n.start(0)
	n.awaitCondition("Archiving", "True")
	n.succeed(n.task(model.TaskBackup, "shop-0"))
	n.query("shop-0", "CREATE TABLE t AS SELECT generate_series(1, 82) AS n")
	n.query("shop-0", "SELECT pg_switch_wal()")
	n.cluster.Spec.Bootstrap = &model.Bootstrap{Resume: true}
	resume := func(member int32, env ...string) (string, int) {
		request, err := build.BootstrapRequest(n.resolved(), member)
		must(t, err)
		return n.job(request, "", env...)
	}
	n.await("the WAL", n.asSuperuser("shop-0", "SELECT count(*), 'wait' FROM pg_ls_archive_statusdir() WHERE name LIKE '%.ready'"), "0|wait")

	t.Log("the watcher of an idle primary keeps a second copy out")
	n.refuses("still writes")(resume(1))

	t.Log("without its data the member creates no database, whether the store answers or not")
	n.crash("shop-0")
	n.resetAgent()
	must(t, os.RemoveAll(n.pods["shop-0"].dir+"/pgdata/data"))
	n.failsToStart("shop-0", 65, "set spec.bootstrap.resume")
	n.secrets["s3/secret-key"] = "wrong"
	n.sync("shop-0")
	n.failsToStart("shop-0", 1, "403")
	n.secrets["s3/secret-key"] = secretKey
	must(t, n.kube.Delete(t.Context(), n.pods["shop-0"].Pod))

	n.passes(resume(0, "PODWRIGHT_SILENCE=1"))
	n.resetAgent()
	n.start(0)
	n.awaitRows("shop-0", 82)
	n.succeed(n.task(model.TaskBackup, "shop-0"))
	n.awaitCondition("Archiving", "True")

	t.Log("a snapshot does not start beside that archive, whether it is of this cluster or of another")
	n.crash("shop-0")
	n.resetAgent()
	requireRefusal := func() {
		start := n.inMember("shop-0", "/podwright/files/start.sh")
		n.await("the member to end", func() (string, error) { return combined(start) }, "delete the members' PVCs and Pods")
	}
	preset := n.engine
	n.addPlannersFile("shop-0", "from-snapshot", "shop-0 12-34\n")
	requireRefusal()
	n.engine = preset
	n.sync("shop-0")
	must(t, os.WriteFile(n.pods["shop-0"].dir+"/pgdata/data.member", []byte(n.cluster.Namespace+"/old-0\n"), 0o600))
	requireRefusal()
}
