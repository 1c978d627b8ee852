//go:build scripts

package scripts_test

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// consume streams the slot cdc from a member to the end of one file, until that member stops.
func (n patroniNode) consume(member string) {
	consumer := clientOf(n.pods[member].ip, "postgres", n.password("superuser-password"), "app", "pg_recvlogical", "--dbname=app",
		"--slot=cdc", "--start", "--no-loop", "--fsync-interval=1", "--status-interval=1", "--file", n.dir+"/consumed")
	must(n.T, consumer.Start())
	n.Cleanup(func() {
		_ = consumer.Process.Kill()
		_ = consumer.Wait()
	})
}

func (n patroniNode) awaitConsumed(rows int) {
	n.Helper()
	n.await(fmt.Sprint("the consumer to have all ", rows, " rows"), func() (string, error) {
		text, err := os.ReadFile(n.dir + "/consumed")
		for row := 1; row <= rows; row++ {
			if !strings.Contains(string(text), fmt.Sprintf("n[integer]:%d\n", row)) {
				return fmt.Sprint("it lacks ", row), err
			}
		}
		return "every row", nil
	}, "every row")
}

// upgradeAlone takes shop-0, the only member that runs, to another image.
func (n patroniNode) upgradeAlone(image string) {
	n.Helper()
	n.stop("shop-0", syscall.SIGTERM)
	n.passes(n.upgradeJob(model.TaskUpgrade, image))
	n.resetAgent()
	n.cluster.Spec.Image, n.upgraded = image, 1
	n.start(0)
	n.awaitLeading("shop-0")
}

func (n patroniNode) awaitLeading(member string) {
	n.Helper()
	n.await(member+" to lead", n.asSuperuser(member, "SELECT pg_is_in_recovery(), 'now'"), "f|now")
}

func declaredSlot(image string) func(*testing.T, *rest.Config) {
	return func(t *testing.T, config *rest.Config) {
		needVersions(t)
		n := newPatroniNode(t, config, 2)
		n.cluster.Spec.Image, n.cluster.Spec.Upgrade = image, &model.Upgrade{ID: 1}
		n.options.Slots = []postgres.Slot{{Name: "cdc", Plugin: "test_decoding"}}
		rows := 0
		write := func(member string) {
			n.query(member, fmt.Sprintf("INSERT INTO t SELECT generate_series(%d, %d)", rows+1, rows+100))
			rows += 100
		}
		n.startPair()
		n.awaitCondition("SlotsKept", "True")
		n.awaitCondition("Replicating", "True")

		t.Log("changes stay unread through a switchover and a crash")
		write("shop-0")
		n.succeed(n.task(model.TaskSwitchover, "shop-0", "PODWRIGHT_FROM=shop-0", "PODWRIGHT_CANDIDATES=shop-1"))
		n.awaitRows("shop-1", rows)
		n.await("the old primary to stream", n.asSuperuser("shop-1", "SELECT state FROM pg_stat_replication"), "streaming")
		n.awaitCondition("SlotsKept", "True")
		n.awaitStandbyOf("shop-1")
		write("shop-1")
		n.awaitCopy("shop-0", rows)
		n.crash("shop-1")
		must(t, n.kube.Delete(t.Context(), n.pods["shop-1"].Pod))
		n.awaitRows("shop-0", rows)
		write("shop-0")

		t.Log("an upgrade is refused until the consumer has read them")
		n.refuses("the slot cdc has changes that its consumer has not confirmed")(n.upgradeJob(model.TaskRehearsal, "postgres:18"))
		n.consume("shop-0")
		n.awaitConsumed(rows)
		n.query("shop-0", "SELECT pg_create_physical_replication_slot('by_hand')")
		n.passes(n.upgradeJob(model.TaskRehearsal, "postgres:18"))
		if image == "postgres:17" {
			write("shop-0")
		}
		n.upgradeAlone("postgres:18")
		write("shop-0")
		n.consume("shop-0")
		n.awaitConsumed(rows)
		n.await("both slots", n.asSuperuser("shop-0", "SELECT string_agg(slot_name, ' ' ORDER BY slot_name) FROM pg_replication_slots"), "by_hand cdc")
		n.await("Patroni to have the declared one again", n.sharedConfig("shop-0"), `"cdc"`)
		n.awaitCondition("SlotsKept", "True")
	}
}

func usersSlots(t *testing.T, config *rest.Config) {
	n := newPatroniNode(t, config, 2)
	n.cluster.Spec.Config["wal_level"], n.cluster.Spec.Upgrade = "logical", &model.Upgrade{ID: 1}
	n.start(0)
	n.awaitLeading("shop-0")
	n.query("shop-0", "CREATE TABLE t (n int)")
	n.query("shop-0", "SELECT pg_create_logical_replication_slot('cdc', 'test_decoding'), pg_create_physical_replication_slot('by_hand', true)")
	n.query("shop-0", "INSERT INTO t VALUES (1)")

	t.Log("they outlast a restart and a new member, and the logical one gets a warning")
	n.succeed(n.inMember("shop-0", "/podwright/files/patronictl.sh", "restart", "--force", naming.Scope("shop"), "shop-0"))
	n.start(1)
	n.awaitCondition("SlotsKept", "False Undeclared: shop-0: the slot cdc does not follow the primary")
	n.awaitCondition("Replicating", "True")
	const names = "SELECT '<' || coalesce(string_agg(slot_name, ' ' ORDER BY slot_name), '') || '>' FROM pg_replication_slots WHERE slot_name !~ 'shop'"
	n.await("both slots", n.asSuperuser("shop-0", names), "<by_hand cdc>")

	t.Log("no change is stored that would cost one")
	delete(n.cluster.Spec.Config, "wal_level")
	n.refuses("would not start with the slot cdc")(n.reconfigure("shop-0 shop-1"))
	n.cluster.Spec.Config["wal_level"], n.options.Slots = "logical", []postgres.Slot{{Name: "cdc"}}
	n.refuses("the plugin test_decoding: declare it as it is")(n.reconfigure("shop-0 shop-1"))

	t.Log("once it is declared it is copied, and only the copy goes when it no longer is")
	n.options.Slots[0].Plugin = "test_decoding"
	n.passes(n.reconfigure("shop-0 shop-1"))
	n.awaitCondition("SlotsKept", "True")
	n.await("the copy", n.asSuperuser("shop-1", names), "<cdc>")
	n.options.Slots = nil
	n.passes(n.reconfigure("shop-0 shop-1"))
	n.await("the copy to go", n.asSuperuser("shop-1", names), "<>")

	t.Log("an upgrade that finds an unread change after all leaves it")
	n.stop("shop-1", syscall.SIGTERM)
	n.stop("shop-0", syscall.SIGTERM)
	n.refuses("has not confirmed")(n.upgradeJob(model.TaskUpgrade, "postgres:18"))
	n.start(0)
	n.awaitLeading("shop-0")
	n.consume("shop-0")
	n.awaitConsumed(1)
}
