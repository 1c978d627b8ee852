//go:build e2e

package e2e

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/test/internal/harness"
)

// The two members are on different nodes, so at least one is away from the repository. Each archives as the primary.
func TestPostgresRepositoryOnOneNode(t *testing.T) {
	p := &archivedPostgres{Env: harness.New(t)}
	p.start("shop", model.Spec{
		Members: new(int32(2)),
		Image:   harness.NewImage(t),
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
		Backup: &model.Backup{Repository: model.Location{
			Volume: &model.VolumeLocation{Size: new(resource.MustParse("2Gi")), AccessMode: corev1.ReadWriteOnce},
		}},
		// An emulated node compresses slowly.
		Pod: model.Pod{Spread: model.SpreadRequired, Env: []corev1.EnvVar{{Name: "PGBACKREST_COMPRESS_TYPE", Value: "lz4"}}},
	})
	nodes := p.nodesOf(map[string]string{"podwright.dev/cluster": "shop", "podwright.dev/component": "member"})
	nodes = append(nodes, p.nodesOf(map[string]string{"podwright.dev/serves": "shop-repository"})...)
	if t.Logf("the members, and then the repository, are on %q", nodes); len(nodes) != 3 || nodes[0] == nodes[1] {
		t.Fatal("want two members on nodes of their own, and one server")
	}

	p.sql(p.loop.Result.Primary, "CREATE TABLE orders AS SELECT 'a' AS name")
	p.movePrimary()
	// The only backup is the first primary's, so this needs the WAL of both.
	p.restoreTo(p.writeAndNote("b", "c"), "a b")
	if got := p.backups(); len(got) != 2 {
		t.Fatalf("want a backup from before the failover and one from after the restore, got %q", got)
	}
}

func (p *archivedPostgres) nodesOf(labels map[string]string) (nodes []string) {
	pods, err := p.Pods(labels)
	p.Must(err)
	for _, pod := range pods {
		nodes = append(nodes, pod.Spec.NodeName)
	}
	return nodes
}
