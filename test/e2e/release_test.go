//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/test/internal/harness"
)

// shell runs a script, whose arguments are $1 and up.
func shell(t *testing.T, script string, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), "bash", append([]string{"-euo", "pipefail", "-c", script, "bash"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

// lastRelease returns a folder with the source of the baseline's commit.
func lastRelease(t *testing.T) string {
	dir := t.TempDir()
	shell(t, `git -C ../.. archive "$(<../release/baseline)" | tar -xC "$1"`, dir)
	return dir
}

// runs describes each member's Pod in a way that any restart changes.
func runs(e *harness.Env, cluster string) map[string]string {
	pods, err := e.Pods(naming.KeysFor("").MemberSelector(cluster))
	e.Must(err)
	described := map[string]string{}
	for _, pod := range pods {
		described[pod.Name] = fmt.Sprint(pod.UID, " ", pod.Labels[naming.KeysFor("").Role])
		for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			described[pod.Name] += fmt.Sprint(" ", container.RestartCount)
		}
	}
	return described
}

// requireUndisturbed lets the members' probes and callbacks meet today's scripts first.
func requireUndisturbed(e *harness.Env, cluster *model.Cluster, before map[string]string) {
	e.T.Helper()
	for pod := range before {
		e.Await("today's scripts to reach "+pod, func() error {
			_, err := e.Exec(pod, cluster.Engine.Scripts["lib.sh"], "bash", "-c", `[[ $(cat) == "$(</podwright/files/lib.sh)" ]]`)
			return err
		})
	}
	time.Sleep(time.Minute)
	e.AwaitMembers(cluster, len(before)-1)
	if after := runs(e, cluster.Name); !maps.Equal(before, after) {
		e.T.Fatalf("the members were %v, and are %v", before, after)
	}
}

func TestTakesOverPostgresFromTheLastRelease(t *testing.T) {
	takeOverPostgres(t, 2, func(o *operated) { o.rollOut("the restart ID", `{"rollout":{"restartID":"today"}}`, func() {}) })
}

// takeOverPostgres has the released operator make a cluster, and today's take it over, come through a trial, and restore it.
func takeOverPostgres(t *testing.T, members int, trial func(*operated)) {
	o, released := newOperated(t), filepath.Join(lastRelease(t), "examples", "operator")
	today := o.binary
	o.binary = buildProgram(t, released)
	o.applyCRD(released)
	backup, err := json.Marshal(model.Backup{Repository: bucket(o.Env)})
	o.Must(err)
	o.startOperator()
	// An emulated node compresses slowly.
	o.create(members, "backup: "+string(backup), "pod: {env: [{name: PGBACKREST_COMPRESS_TYPE, value: lz4}]}")
	psql := o.StartPsql(o.cluster)
	o.awaitSettled()
	psql.Query(psql.Primary, "CREATE TABLE orders AS SELECT 'before' AS name")
	noted := psql.Query(psql.Primary, "SELECT clock_timestamp() FROM pg_sleep(1)")
	writer := psql.StartWriter()
	writer.AwaitMore(5)

	t.Log("today's operator takes over")
	before := runs(o.Env, o.cluster.Name)
	o.killOperator()
	o.applyCRD(operatorDir)
	o.binary = today
	o.startOperator()
	requireUndisturbed(o.Env, o.cluster, before)
	o.awaitSettled()
	psql.Query(psql.Primary, "INSERT INTO orders VALUES ('after')")

	trial(o)
	writer.AwaitMore(5)
	o.RequireAll(writer.Stop(), psql.Written(psql.Primary))

	t.Log("a backup, and a restore to a time that only the release's backup reaches")
	began := time.Now()
	o.change(`{"backup":{"requestID":"today"}}`)
	o.awaitSettled()
	o.Await("the status to have the new backup", func() error {
		if b := o.status().Backups; b.Latest == nil || b.Latest.Time.Before(began) {
			return fmt.Errorf("it has %v", b)
		}
		return nil
	})
	o.change(fmt.Sprintf(`{"restore":{"enabled":true,"id":1,"target":{"time":%q}}}`, noted))
	o.awaitSettled()
	psql.Await(psql.Primary, "SELECT string_agg(name, ' ') FROM orders", "before")
}

// applyAsReleased makes the cluster with the released command, since the released operator runs only PostgreSQL.
func (v *valkeyCluster) applyAsReleased() {
	released := buildProgram(v.T, filepath.Join(lastRelease(v.T), "cmd", "podwright"))
	spec, err := json.Marshal(v.loop.Cluster.Spec)
	v.Must(err)
	shell(v.T, `"$1" render - <<<"$2" | kubectl apply --server-side --field-manager=podwright -f -`, released,
		fmt.Sprintf("metadata: {name: cache, namespace: %s}\nengine: {valkey: {downAfterSeconds: 30}}\nspec: %s", v.Namespace, spec))
	v.AwaitMembers(v.loop.Cluster, int(*v.loop.Cluster.Spec.Members)-1)
	v.AwaitPod(valkeyClient)
	v.must(v.primary, "set", "before", "1")
}

// takeOver requires today's planner to restart nobody. Then it rolls out, and requires every write.
func (v *valkeyCluster) takeOver() {
	writer := v.StartWriter(valkeyClient, valkeyWrites, v.primary)
	writer.AwaitMore(5)
	before := runs(v.Env, v.loop.Cluster.Name)
	v.loop.Settle("the takeover")
	requireUndisturbed(v.Env, v.loop.Cluster, before)
	v.rollOut()
	writer.AwaitMore(5)
	v.RequireAll(append(writer.Stop(), "before"), strings.Fields(v.must(v.primary, "keys", "*")))
}

func TestTakesOverValkeyFromTheLastRelease(t *testing.T) {
	v := newValkey(t, harness.NewImage(t))
	cluster := v.loop.Cluster
	cluster.Spec.Backup = &model.Backup{Schedule: "0 3 1 1 *", Repository: model.Location{Volume: &model.VolumeLocation{Size: new(resource.MustParse("100Mi"))}}}
	v.applyAsReleased()
	shell(t, `kubectl -n "$1" create job old --from=cronjob/cache-schedule; kubectl -n "$1" wait job/old --for=condition=complete --timeout=10m`, v.Namespace)
	oldBackup := shell(t, `kubectl -n "$1" logs job/old | grep -oE '[0-9]{8}T[0-9]{6}Z' | tail -n 1`, v.Namespace)
	v.takeOver()

	cluster.Spec.Backup.RequestID = "today"
	v.loop.Settle("a backup")
	cluster.Spec.Restore = &model.Restore{Enabled: true, ID: 1, Source: model.Source{Target: model.Target{BackupID: oldBackup}}}
	v.loop.Settle("a restore of the release's backup")
	if keys := v.must(v.primary, "keys", "*"); keys != "before" {
		t.Errorf("got the keys %q, want only that of the release's backup", keys)
	}
}
