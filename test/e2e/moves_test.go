//go:build e2e

package e2e

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/test/internal/harness"
)

// untilBlocked turns until the plan has a note with the reason and the words, and every member is ready.
func untilBlocked(loop *harness.Loop, reason, words string) {
	loop.Until("the note "+reason, func() error {
		for _, note := range loop.Result.Notes {
			if note.Reason == reason && strings.Contains(note.Message, words) && loop.Result.Ready == *loop.Cluster.Spec.Members {
				return nil
			}
		}
		return errors.New(loop.Result.Text())
	})
}

func (p *archivedPostgres) memberUIDs() (uids [2]types.UID) {
	for i := range uids {
		var pod corev1.Pod
		p.Must(p.Get(fmt.Sprint("shop-", i), &pod))
		uids[i] = pod.UID
	}
	return uids
}

func TestPostgresUpgrade(t *testing.T) {
	e := harness.New(t)
	p := startArchived(e, harness.OldImage(t), postgres.PGBackRest, bucket(e))
	p.writeAroundATime()
	oldBackup := strings.Fields(p.backups()[0])[0]

	t.Log("a rehearsal that fails stops nobody")
	before := p.memberUIDs()
	p.sql(p.loop.Result.Primary, "CREATE EXTENSION adminpack")
	p.spec.Image, p.spec.Upgrade = harness.NewImage(t), &model.Upgrade{ID: 1}
	untilBlocked(p.loop, "UpgradeRefused", "lacks extensions that the databases use: adminpack")
	if after := p.memberUIDs(); after != before {
		t.Fatalf("the Pods were %v, and are %v", before, after)
	}
	p.sql(p.loop.Result.Primary, "DROP EXTENSION adminpack")

	t.Log("a setting that is made after the rehearsal fails the upgrade at its very end")
	var job batchv1.Job
	p.Delete(&batchv1.Job{ObjectMeta: p.Meta("shop-rehearsal")})
	p.loop.Until("a new rehearsal", func() error { return p.Get("shop-rehearsal", &job) })
	p.Await("it to end", func() error {
		if p.Must(p.Get(job.Name, &job)); len(job.Status.Conditions) == 0 {
			return errors.New("it runs")
		}
		return nil
	})
	p.sql(p.loop.Result.Primary, "ALTER SYSTEM SET vacuum_defer_cleanup_age = 1", "INSERT INTO orders VALUES ('c')")
	untilBlocked(p.loop, "UpgradeFailed", "vacuum_defer_cleanup_age")
	p.requireRows("a b c")
	p.sql(p.loop.Result.Primary, "ALTER SYSTEM RESET ALL", "INSERT INTO orders VALUES ('d')")

	t.Log("the next one succeeds")
	p.spec.Upgrade.ID++
	var down, up time.Time
	p.loop.Until("the new primary", func() error {
		switch available := p.loop.Result.Available; {
		case !available && down.IsZero():
			down = time.Now()
		case available && !down.IsZero():
			up = time.Now()
			return nil
		}
		return errors.New(p.loop.Result.Text())
	})
	t.Logf("there was no primary for %v", up.Sub(down).Round(time.Second))
	p.loop.Settle("the replica, and a backup")
	p.requireRows("a b c d")
	for _, condition := range []string{"Upgraded", "BackedUp"} {
		if !meta.IsStatusConditionTrue(p.loop.Result.Conditions, condition) {
			t.Fatalf("the conditions are %v", p.loop.Result.Conditions)
		}
	}
	const state = "SELECT left(current_setting('server_version'), 2), count(*) FROM pg_stats WHERE tablename = 'orders'"
	if got := p.sql(p.loop.Result.Primary, state); got != "17|1" {
		t.Fatalf("got %q for the version and the statistics", got)
	}
	p.restoreTo(p.writeAndNote("e", "f"), "a b c d e")

	t.Log("a backup from before still restores, with the old image")
	old := &archivedPostgres{Env: e}
	spec := *p.spec.DeepCopy()
	spec.Members, spec.Image, spec.Upgrade, spec.Restore = new(int32(1)), harness.OldImage(t), nil, nil
	spec.Bootstrap = &model.Bootstrap{Source: model.Source{Cluster: "shop", Target: model.Target{BackupID: oldBackup}}}
	old.start("before", spec)
	old.requireRows("a b c d")
}

func TestPostgresStandby(t *testing.T) {
	e := harness.New(t)
	site := func(name string, members int32, standby *model.Standby) *harness.Loop {
		cluster := &model.Cluster{Name: name, Spec: model.Spec{
			Members: &members, Image: harness.NewImage(t), SecretName: "both-sites", Standby: standby,
			Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
		}}
		loop := e.NewLoop(cluster, func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, postgres.Options{}) })
		loop.Settle(name)
		return loop
	}
	follows := func(loop *harness.Loop) {
		loop.Until(loop.Cluster.Name+" to say its lag", func() error {
			if !meta.IsStatusConditionTrue(loop.Result.Conditions, "Following") {
				return fmt.Errorf("the conditions are %v", loop.Result.Conditions)
			}
			t.Log(meta.FindStatusCondition(loop.Result.Conditions, "Following").Message)
			return nil
		})
	}
	east := site("east", 1, nil)
	psql := e.StartPsql(east.Cluster)
	writer := psql.StartWriter()
	writer.AwaitMore(20)
	west := site("west", 2, &model.Standby{Host: "east-primary"})
	follows(west)
	writer.AwaitMore(20)

	t.Log("both files change at once, while a client writes")
	east.Cluster.Spec.Standby, west.Cluster.Spec.Standby = &model.Standby{Host: "west-primary"}, nil
	west.Until("the swap", func() error {
		if err := east.Reconcile(); err != nil {
			return err
		}
		if answer, err := psql.Try("west-primary", "SELECT pg_is_in_recovery()"); answer != "f" {
			return errors.Join(errors.New(west.Result.Text()), err)
		}
		return nil
	})
	acknowledged := writer.Stop()
	west.Settle("the new primary's replica")
	e.RequireAll(acknowledged, psql.Written("west-primary"))
	east.Settle("the new standby")
	follows(east)
	psql.Query("west-primary", "INSERT INTO written VALUES ('after the swap')")
	psql.Await("east-primary", "SELECT pg_is_in_recovery(), count(*) FROM written WHERE key = 'after the swap'", "t|1")
}
