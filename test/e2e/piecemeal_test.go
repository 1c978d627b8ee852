//go:build e2e

package e2e

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/examples/piecemeal/store"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/restore"
	"github.com/podwright/podwright/test/internal/harness"
)

// TestPiecemeal has examples/piecemeal restore PostgreSQL in place and scale it out.
func TestPiecemeal(t *testing.T) {
	e := harness.New(t)
	e.Secret("shop", map[string]string{"password": rand.Text()})
	s := harness.NewStore(t, e.Client, e.Namespace, store.Spec{Image: harness.NewImage(t), Replicas: 2})
	reach := func(what string, step restore.Step, members int) {
		t.Helper()
		e.Await(what, func() error {
			if err := s.Reconcile(); err != nil {
				return err
			}
			pods, err := e.Pods(map[string]string{"app": "shop"})
			e.Must(err)
			ready := len(slices.DeleteFunc(pods, func(pod corev1.Pod) bool { return !harness.Ready(&pod) }))
			scaled := members == 0 || s.Object.Status.Scaling == string(plan.Settled)
			if reached := scaled && s.Object.Status.Restore.Step == step && ready == members; !reached {
				return fmt.Errorf("%d members are ready, and the status is %+v", ready, s.Object.Status)
			}
			return nil
		})
	}
	// The rows go in through the Service, from the replica.
	insert := func(first, last int) {
		t.Helper()
		e.Run("shop-1", "psql", "-Xq", "--host=shop-rw", "--command", fmt.Sprintf("INSERT INTO orders SELECT generate_series(%d, %d)", first, last))
	}
	requireRows := func(members int, want string) {
		t.Helper()
		for member := range members {
			pod := fmt.Sprint("shop-", member)
			e.Await(pod+" to have the rows "+want, func() error {
				got, err := e.Exec(pod, "", "psql", "-XqAt", "--host=/tmp", "--command", "SELECT count(*), sum(id), pg_is_in_recovery() FROM orders")
				if wanted := want + map[bool]string{true: "|f", false: "|t"}[member == 0]; err == nil && got != wanted {
					return fmt.Errorf("got %s, want %s", got, wanted)
				}
				return err
			})
		}
	}

	reach("a primary and a clone", restore.Nothing, 2)
	e.Run("shop-0", "psql", "-Xq", "--command", "CREATE TABLE orders (id int PRIMARY KEY)")
	insert(1, 1000)
	e.Run("shop-0", "pg_basebackup", "--checkpoint=fast", "--pgdata=/backups/monday")
	insert(1001, 1500)
	requireRows(2, "1500|1125750")

	s.Edit(`{"spec": {"restore": "mondya", "restoreID": 1}}`)
	reach("a restore of a misspelt backup to fail", restore.Failed, 0)
	if message := s.Object.Status.Restore.Message; !strings.Contains(message, "/backups/mondya") {
		t.Fatalf("the status does not quote the Job: %s", message)
	}
	s.Edit(`{"spec": {"restore": "monday", "restoreID": 2}}`)
	reach("both members on the restored data", restore.Done, 2)
	requireRows(2, "1000|500500")

	insert(2001, 2100)
	s.LoseStatus()
	s.Edit(`{"spec": {"replicas": 3}}`)
	reach("a third member, with the restore still in the spec and the status lost", restore.Nothing, 3)
	insert(3001, 3001)
	requireRows(3, "1101|708551")
}
