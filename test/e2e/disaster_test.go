//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/test/internal/harness"
)

func TestPostgresResumesAfterADisaster(t *testing.T) {
	e := harness.New(t)
	file := model.Spec{
		Members:   new(int32(2)),
		Image:     harness.NewImage(t),
		Volumes:   []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
		Backup:    &model.Backup{Repository: bucket(e)},
		Bootstrap: &model.Bootstrap{Resume: true},
		// An emulated node compresses slowly.
		Pod: model.Pod{Env: []corev1.EnvVar{{Name: "PGBACKREST_COMPRESS_TYPE", Value: "lz4"}}},
	}
	p := &archivedPostgres{Env: e, tool: postgres.PGBackRest}
	p.start("shop", *file.DeepCopy())
	before := p.writeAroundATime()
	p.archiveAll()

	refuseSecondCopy(t, file, e.Namespace)

	p.loseNamespace()
	p.start("shop", *file.DeepCopy())
	p.requireRows("a b")
	if got := meta.FindStatusCondition(p.loop.Result.Conditions, plan.ConditionDataInitialized); !strings.Contains(got.Message, "the data goes up to the transaction that ended at") {
		t.Errorf("the status does not say how recent the data is: %v", got)
	}
	if got := p.backups(); len(got) != 2 {
		t.Fatalf("want the backups from before and after the disaster, got %q", got)
	}
	p.sql(p.loop.Result.Primary, "INSERT INTO orders VALUES ('c')")
	p.restoreTo(before, "a")
}

// archiveAll returns once the primary has archived every commit so far.
func (p *archivedPostgres) archiveAll() {
	primary := p.loop.Result.Primary
	segment := p.sql(primary, "SELECT pg_walfile_name(pg_switch_wal() - 1)")
	p.loop.Until("WAL segment "+segment+" to be archived", func() error {
		if last := p.sql(primary, "SELECT last_archived_wal FROM pg_stat_archiver"); last < segment {
			return fmt.Errorf("the last is %s", last)
		}
		return nil
	})
}

// refuseSecondCopy applies the file as if in the same namespace of another Kubernetes cluster, where only the heartbeat tells.
func refuseSecondCopy(t *testing.T, file model.Spec, namespace string) {
	t.Run("a second copy", func(t *testing.T) {
		e := harness.New(t)
		bucket(e)
		spec := file.DeepCopy()
		spec.Overlays = []model.Overlay{{
			Target: model.OverlayTarget{Kind: "Job", Name: "shop-restore"},
			Operations: []model.OverlayOperation{{
				Op: model.OverlayReplace, Path: "/spec/template/spec/containers/0/env/name=POD_NAMESPACE",
				Value: fmt.Appendf(nil, `{"name": "POD_NAMESPACE", "value": %q}`, namespace),
			}},
		}}
		loop := e.NewLoop(&model.Cluster{Name: "shop", Spec: *spec}, func(c *model.Cluster) (model.Engine, error) { return postgres.Engine(c, postgres.Options{}) })
		loop.Until("the copy to be refused", func() error {
			if loop.Result.Ready > 0 {
				t.Fatalf("the copy runs:\n%s", loop.Result.Text())
			}
			if loop.Result.Status != plan.Blocked {
				return fmt.Errorf("it is %s", loop.Result.Status)
			}
			return nil
		})
		if text := loop.Result.Text(); !strings.Contains(text, "still writes to archive shop") {
			t.Fatalf("it is blocked for another reason:\n%s", text)
		}
	})
}

// loseNamespace deletes the namespace with its PVCs, and makes it again with nothing but its Secrets.
func (p *archivedPostgres) loseNamespace() {
	ctx, key := p.T.Context(), client.ObjectKey{Name: p.Namespace}
	var namespace corev1.Namespace
	var secrets corev1.SecretList
	p.Must(p.Client.Get(ctx, key, &namespace))
	p.Must(p.Client.List(ctx, &secrets, client.InNamespace(p.Namespace)))
	p.Must(p.Client.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(p.Namespace), client.GracePeriodSeconds(1)))
	p.Must(p.Client.Delete(ctx, &namespace))
	p.Await("the namespace to be gone", func() error {
		if err := p.Client.Get(ctx, key, &corev1.Namespace{}); !apierrors.IsNotFound(err) {
			return fmt.Errorf("it is still there: %w", err)
		}
		return nil
	})
	p.Must(p.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: p.Namespace, Labels: namespace.Labels}}))
	for _, secret := range secrets.Items {
		p.Must(p.Client.Create(ctx, &corev1.Secret{ObjectMeta: p.Meta(secret.Name), Data: secret.Data}))
	}
}
