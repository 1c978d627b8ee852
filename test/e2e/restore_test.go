//go:build e2e

package e2e

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/test/internal/harness"
)

// archivedPostgres is a PostgreSQL cluster with a repository, under an operator's loop.
type archivedPostgres struct {
	*harness.Env
	loop *harness.Loop
	spec *model.Spec
	tool postgres.Tool
}

func TestPostgresRestores(t *testing.T) {
	t.Run("pgbackrest-old-s3", func(t *testing.T) {
		e := harness.New(t)
		p := startArchived(e, harness.OldImage(t), postgres.PGBackRest, bucket(e))
		p.restoreTwiceAndBootstrap(p.writeAroundATime(), 1)
	})
	t.Run("barman-old-s3", func(t *testing.T) {
		e := harness.New(t)
		p := startArchived(e, harness.OldImage(t), postgres.BarmanCloud, bucket(e))
		p.restoreTwiceAndBootstrap(p.writeAroundATime(), 1)
	})
	t.Run("pgbackrest-new-volume", func(t *testing.T) {
		p := startArchived(harness.New(t), harness.NewImage(t), postgres.PGBackRest,
			model.Location{Volume: &model.VolumeLocation{Size: new(resource.MustParse("2Gi"))}})
		noted := p.writeAroundATime()
		p.failAndAbandon()
		p.movePrimary()
		p.backUpOnSchedule()
		p.restoreTwiceAndBootstrap(noted, 2)
	})
}

// bucket returns a fresh path in the object store for tests, and copies its Secret to the namespace.
func bucket(e *harness.Env) model.Location {
	e.T.Helper()
	endpoint, name, _ := strings.Cut(os.Getenv("PODWRIGHT_S3"), "/")
	namespace, secretName, _ := strings.Cut(os.Getenv("PODWRIGHT_S3_SECRET"), "/")
	if name == "" || secretName == "" {
		e.T.Fatal("set PODWRIGHT_S3 to the host/bucket of a path-style store, and PODWRIGHT_S3_SECRET to the namespace/name of a Secret with access-key, secret-key and ca.crt")
	}
	var secret corev1.Secret
	e.Must(e.Client.Get(context.Background(), client.ObjectKey{Namespace: namespace, Name: secretName}, &secret))
	e.Must(e.Client.Create(context.Background(), &corev1.Secret{ObjectMeta: e.Meta("s3"), Data: secret.Data}))
	return model.Location{S3: &model.S3{
		Bucket: name, Path: e.Namespace, Endpoint: endpoint, PathStyle: true, Access: model.Access{SecretName: "s3", CASecretName: "s3"},
	}}
}

func startArchived(e *harness.Env, image string, tool postgres.Tool, repository model.Location) *archivedPostgres {
	p := &archivedPostgres{Env: e, tool: tool}
	p.start("shop", model.Spec{
		Members: new(int32(2)),
		Image:   image,
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}, {Name: "wal", Size: resource.MustParse("2Gi")}},
		Backup:  &model.Backup{Repository: repository},
		// An emulated node compresses slowly.
		Pod: model.Pod{Env: []corev1.EnvVar{{Name: "PGBACKREST_COMPRESS_TYPE", Value: "lz4"}}},
	})
	return p
}

func (p *archivedPostgres) start(name string, spec model.Spec) {
	cluster := &model.Cluster{Name: name, Spec: spec}
	p.spec = &cluster.Spec
	p.loop = p.NewLoop(cluster, func(c *model.Cluster) (model.Engine, error) {
		return postgres.Engine(c, postgres.Options{BackupTool: p.tool})
	})
	p.loop.Settle(name + " and its first backup")
	if !meta.IsStatusConditionTrue(p.loop.Result.Conditions, "BackedUp") {
		p.T.Fatalf("the conditions are %v", p.loop.Result.Conditions)
	}
}

func (p *archivedPostgres) sql(pod string, statements ...string) string {
	p.T.Helper()
	command := []string{"psql", "-XqAtw", "--set=ON_ERROR_STOP=1", "--dbname=app"}
	for _, statement := range statements {
		command = append(command, "--command="+statement)
	}
	return p.Run(pod, command...)
}

// writeAndNote writes one row before a time and one after it, and returns that time.
func (p *archivedPostgres) writeAndNote(before, after string) string {
	p.T.Helper()
	return strings.TrimSpace(p.sql(p.loop.Result.Primary, "INSERT INTO orders VALUES ('"+before+"')", "SELECT pg_sleep(1)",
		"SELECT clock_timestamp()", "INSERT INTO orders VALUES ('"+after+"')"))
}

func (p *archivedPostgres) writeAroundATime() string {
	p.sql(p.loop.Result.Primary, "CREATE TABLE orders (name text)")
	return p.writeAndNote("a", "b")
}

func (p *archivedPostgres) requireRows(want string) {
	p.T.Helper()
	for _, member := range p.loop.Result.Members {
		if got := p.sql(member.Name, "SELECT string_agg(name, ' ' ORDER BY name) FROM orders"); got != want {
			p.T.Fatalf("%s has the rows %q, want %q", member.Name, got, want)
		}
	}
	if p.loop.Result.Ready != *p.spec.Members {
		p.T.Fatalf("%d members are ready", p.loop.Result.Ready)
	}
}

func (p *archivedPostgres) ask(target model.Target) {
	id := int64(1)
	if p.spec.Restore != nil {
		id += p.spec.Restore.ID
	}
	p.spec.Restore = &model.Restore{Enabled: true, ID: id, Source: model.Source{Target: target}}
}

func (p *archivedPostgres) restoreTo(time, want string) {
	p.T.Helper()
	p.ask(model.Target{Time: time})
	p.loop.Settle("the restore to " + time + ", and a backup after it")
	if phase := p.loop.State.Restore.Phase; phase != model.RestoreComplete {
		p.T.Fatalf("the restore is %s", phase)
	}
	if text := p.loop.Result.Text(); strings.Contains(text, plan.ReasonWritesLost) {
		p.T.Errorf("what the restore gave up is reported as a failover's loss:\n%s", text)
	}
	p.requireRows(want)
}

func (p *archivedPostgres) backups() []string {
	return strings.Split(p.Run(p.loop.Result.Primary, "/podwright/files/list-backups.sh"), "\n")
}

// restoreTwiceAndBootstrap scales to so many members between the two restores.
func (p *archivedPostgres) restoreTwiceAndBootstrap(noted string, members int32) {
	backups := len(p.backups())
	p.restoreTo(noted, "a")
	if got := p.backups(); len(got) != backups+1 {
		p.T.Fatalf("want one more backup than %d after the restore, got %q", backups, got)
	}
	later := p.writeAndNote("c", "d")

	p.loop.State = model.State{}
	p.Must(p.loop.Reconcile())
	if result := p.loop.Result; result.Status != plan.Settled {
		p.T.Fatalf("after the state was erased:\n%s", result.Text())
	}
	p.spec.Members = &members
	p.loop.Settle("the members for the second restore")
	p.restoreTo(later, "a c")

	p.spec.Hibernate = true
	p.loop.Settle("the source to stop")
	spec := *p.spec.DeepCopy()
	spec.Hibernate, spec.Members, spec.Restore = false, new(int32(1)), nil
	source := spec.Backup.Repository.DeepCopy()
	if s3 := spec.Backup.Repository.S3; s3 != nil {
		s3.Path += "-copy"
	} else {
		source.Volume = &model.VolumeLocation{ClaimName: "shop-repository"}
	}
	spec.Bootstrap = &model.Bootstrap{Source: model.Source{Repository: source, Archive: "shop", Target: model.Target{Time: noted}}}
	p.start("copy", spec)
	p.requireRows("a")
	if got := p.backups(); len(got) != 1 || !strings.Contains(got[0], "ended") {
		p.T.Fatalf("want one backup in the new cluster's own repository, got %q", got)
	}
}

func (p *archivedPostgres) awaitFailure(reason string) {
	p.T.Helper()
	p.loop.Until("the restore to fail", func() error {
		if state := p.loop.State.Restore; state.ID != p.spec.Restore.ID || state.Phase != model.RestoreFailed {
			return fmt.Errorf("it is %s", state.Phase)
		}
		return nil
	})
	if text := p.loop.Result.Text(); p.loop.Result.Status != plan.Blocked || !strings.Contains(text, reason) {
		p.T.Fatalf("want a plan blocked on %q, got:\n%s", reason, text)
	}
}

// failAndAbandon must end with the same primary, since the restore spoils a replica.
func (p *archivedPostgres) failAndAbandon() {
	old := p.loop.Result.Primary
	p.ask(model.Target{Time: "2001-01-01T00:00:00Z"})
	p.awaitFailure("no backup ended before the target")
	p.requireRows("a b")

	psql := p.StartPsql(p.loop.Cluster)
	writer := psql.StartWriter()
	writer.AwaitMore(5)
	p.ask(model.Target{Name: "never", BackupID: strings.Fields(p.backups()[0])[0]})
	p.loop.Until("the members to stop", func() error {
		if state := p.loop.State.Restore; state.Phase != model.RestoreRestoring {
			return fmt.Errorf("restore %d is %s", state.ID, state.Phase)
		}
		return nil
	})
	acknowledged := writer.Stop()
	p.awaitFailure("recovery ended before configured recovery target was reached")

	p.spec.Restore.Enabled = false
	p.loop.Settle("the old cluster to come back")
	p.requireRows("a b")
	p.RequireAll(acknowledged, psql.Written(psql.Primary))
	if now := p.loop.Result.Primary; now != old {
		p.T.Fatalf("the primary moved from %s to %s", old, now)
	}
}

// movePrimary makes the member that a failed restore spoiled the one that later backups are taken from.
func (p *archivedPostgres) movePrimary() {
	old := p.loop.Result.Primary
	p.Delete(&corev1.Pod{ObjectMeta: p.Meta(old)})
	p.loop.Until("another primary", func() error {
		if now := p.loop.Result.Primary; now == "" || now == old {
			return fmt.Errorf("it is %q", now)
		}
		return nil
	})
	p.loop.Settle("the old primary to follow")
}

// backUpOnSchedule runs no turn of the loop while it waits, as the schedule needs no operator.
func (p *archivedPostgres) backUpOnSchedule() {
	before := len(p.backups())
	p.spec.Backup.Schedule = "* * * * *"
	p.Must(p.loop.Reconcile())
	p.Await("a scheduled backup on the new primary", func() error {
		var jobs batchv1.JobList
		p.Must(p.Client.List(context.Background(), &jobs, client.InNamespace(p.Namespace)))
		if !slices.ContainsFunc(jobs.Items, func(job batchv1.Job) bool {
			return strings.HasPrefix(job.Name, "shop-schedule-") && job.Status.Succeeded > 0
		}) {
			return errors.New("none has succeeded")
		}
		return nil
	})
	p.spec.Backup.Schedule, p.spec.Backup.RequestID = "", "by-hand"
	p.loop.Settle("a backup on request, which waits for any scheduled one")
	if got := p.backups(); len(got) < before+2 {
		p.T.Fatalf("want two more backups than %d, got %q", before, got)
	}
}
