package kind_test

import (
	"slices"
	"testing"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/plan"
)

func TestRowsAreComplete(t *testing.T) {
	for _, k := range kind.All {
		if (k.Synced || k.Occasional) && k.Names == nil {
			t.Errorf("%s is upkept or occasional, and so needs Names", k.Name)
		}
		if k.Synced && k.HoldsData {
			t.Errorf("%s holds data, and so must not be pruned", k.Name)
		}
		if kind.Of(k.APIVersion, k.Name) != k {
			t.Errorf("%s has two rows", k.Name)
		}
	}
}

func TestRenderFollowsTheTable(t *testing.T) {
	made := map[*kind.Kind]bool{}
	for seed := range uint64(60) {
		cluster := testcluster.Random(seed)
		c, err := resolve.Cluster(cluster)
		if err != nil {
			t.Fatal(err)
		}
		options := podwright.Options{LeaderService: testcluster.Leader()}
		if seed%2 == 0 && testcluster.FitsStatefulSet(cluster) {
			options.Workload = podwright.StatefulSet
		}
		objects, err := podwright.Render(cluster, options)
		if err != nil {
			t.Fatal(err)
		}
		last := 0
		for _, obj := range objects {
			ref := plan.RefOf(obj)
			k := kind.Of(ref.APIVersion, ref.Kind)
			if !slices.Contains(kind.All, k) {
				t.Fatalf("seed %d: %s %s has no row", seed, ref.APIVersion, ref)
			}
			row := slices.Index(kind.All, k)
			if row < last {
				t.Errorf("seed %d: %s comes after a %s", seed, ref, kind.All[last].Name)
			}
			if k.Names != nil && !slices.Contains(k.Names(c.Naming()), ref.Name) {
				t.Errorf("seed %d: the row's Names lack %s", seed, ref)
			}
			last, made[k] = row, true
		}
	}
	for _, k := range kind.All {
		if k.Synced && !made[k] {
			t.Errorf("no cluster has a %s: give testcluster.Random one", k.Name)
		}
	}
}

func TestMembersWaitOnlyForTheServicesThatTheyUse(t *testing.T) {
	cluster := kind.Cluster{Name: "shop", PeerService: "shop-peers", PrimaryService: "shop-primary", ReplicaService: "shop-replicas", ByEndpoints: true, Protected: []string{"shop-ha-config"}}
	needed := slices.DeleteFunc(kind.Service.Names(cluster), func(name string) bool { return !kind.Service.Needed(cluster, name) })
	if want := []string{"shop-peers", "shop-ha-config"}; !slices.Equal(needed, want) {
		t.Errorf("got %v, want %v", needed, want)
	}
}
