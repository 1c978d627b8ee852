package naming_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podwright/podwright/naming"
)

// These names are stored in users' clusters. A change here orphans their objects and their data.
func TestNamesAreFrozen(t *testing.T) {
	for _, c := range [][2]string{
		{naming.Base("shop"), "shop"},
		{naming.Base(strings.Repeat("x", 40)), strings.Repeat("x", 40)},
		{naming.Base("warehouse-reporting-eu-central-production"), "warehouse-reporting-eu-c-c3894184d5f3d445"},
		{naming.Base("7eleven-db"), "c7eleven-db-f7678ea91b88a04228cb0fd71d981"},
		{naming.Base("shop.eu"), "shop-eu-8170c479aa1278d2a69b9ccd1e3850b28"},
		{naming.Base(strings.Repeat("long.", 50) + "end"), "long-long-long-long-long-f055dfbe2a0b30d6"},
		{naming.Member("shop", 2), "shop-2"},
		{naming.Claim("shop", "data", 2), "data-shop-2"},
		{naming.RepositoryClaim("shop"), "shop-repository"},
		{naming.Snapshot("shop", "data"), "data-shop-clone"},
		{naming.PeerService("shop"), "shop-peers"},
		{naming.PrimaryService("shop"), "shop-primary"},
		{naming.ReplicaService("shop"), "shop-replicas"},
		{naming.Scope("shop"), "shop-ha"},
		{naming.ConfigMap("shop"), "shop-files"},
		{naming.ServiceAccount("shop"), "shop-member"},
		{naming.Credentials("shop"), "shop-credentials"},
		{naming.Job("shop", "backup"), "shop-backup"},
		{naming.MemberJob("shop", "clone", 2), "shop-2-clone"},
		{naming.CloneBackup("shop"), "shop-seed"},
		{naming.CronJob("shop"), "shop-schedule"},
		{naming.EndpointSlice("shop", "IPv6"), "shop-primary-ipv6"},
		{naming.ServiceHost("shop-primary", "store", "cluster.local"), "shop-primary.store.svc.cluster.local"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestMemberOfInvertsMemberAndNothingElse(t *testing.T) {
	for _, cluster := range []string{"a", "a-1", "shop.eu"} {
		for _, member := range []int32{0, 7, 999, math.MaxInt32} {
			if got, ok := naming.MemberOf(cluster, naming.Member(cluster, member)); !ok || got != member {
				t.Errorf("member %d of %s came back as %d, %t", member, cluster, got, ok)
			}
		}
	}
	for _, pod := range []string{"", "7", "a", "a-", "a-01", "a--1", "a-+1", "a-1-0", "a-1-clone", "ab-1", "a-2147483648"} {
		if member, ok := naming.MemberOf("a", pod); ok {
			t.Errorf("%q was taken for member %d", pod, member)
		}
	}
}

var (
	clusterTasks = []string{"switchover", "reconfigure", "backup", "check", "restore"}
	memberTasks  = []string{"discard", "clone"}
)

// derived lists, by kind, the names of everything that a cluster, its agent or Kubernetes on its behalf can make.
func derived(cluster string) map[string][]string {
	scope := naming.Scope(cluster)
	agent := []string{scope, scope + "-leader", scope + "-config", scope + "-failover", scope + "-sync"}
	names := map[string][]string{
		// Endpoints share their Service's name, so the two are one kind here.
		"Service":               append([]string{naming.PeerService(cluster), naming.PrimaryService(cluster), naming.ReplicaService(cluster)}, agent...),
		"ConfigMap":             append([]string{naming.ConfigMap(cluster)}, agent...),
		"EndpointSlice":         {naming.EndpointSlice(cluster, "IPv4"), naming.EndpointSlice(cluster, "IPv6")},
		"ServiceAccount":        {naming.ServiceAccount(cluster)},
		"Secret":                {naming.Credentials(cluster)},
		"StatefulSet":           {naming.Base(cluster)},
		"PersistentVolumeClaim": {naming.RepositoryClaim(cluster)},
		"CronJob":               {naming.CronJob(cluster)},
		// A CronJob names its Jobs after the minute for which they were due.
		"Job": {naming.CronJob(cluster) + "-31647060", naming.CloneBackup(cluster)},
	}
	add := func(kind, name string) { names[kind] = append(names[kind], name) }
	for _, task := range clusterTasks {
		add("Job", naming.Job(cluster, task))
	}
	for _, volume := range []string{"a", "data", "1", "repository", strings.Repeat("v", 20)} {
		add("VolumeSnapshot", naming.Snapshot(cluster, volume))
		for _, member := range []int32{0, 1, 999} {
			add("PersistentVolumeClaim", naming.Claim(cluster, volume, member))
		}
	}
	for _, member := range []int32{0, 1, 999} {
		add("Pod", naming.Member(cluster, member))
		for _, task := range memberTasks {
			add("Job", naming.MemberJob(cluster, task, member))
		}
	}
	return names
}

// clusterNames returns valid names that are built to collide: from the suffixes themselves, from each
// other's derived stems, and differing only where a stem is cleaned or cut.
func clusterNames() []string {
	words := append(strings.Fields(`a data 0 1 999 31647060 peers primary replicas ha leader config failover sync files member
		credentials repository schedule ipv4 discard clone`), clusterTasks...)
	set := map[string]bool{}
	for _, first := range words {
		set[first] = true
		for _, second := range words {
			set[first+"-"+second], set["a-"+first+"-"+second] = true, true
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 400 {
		name := words[random.IntN(len(words))]
		for range random.IntN(20) {
			name += []string{"-", ".", "--", ""}[random.IntN(4)] + words[random.IntN(len(words))]
		}
		long := strings.Repeat("w", 36+i%8) + fmt.Sprint(i)
		longest := strings.Repeat("z", 250) + fmt.Sprintf("%03d", i)
		for _, name := range []string{name, long, longest, naming.Base(name), naming.Base(long), strings.ReplaceAll(name, ".", "-")} {
			set[name] = true
		}
	}
	var names []string
	for name := range set {
		names = append(names, name)
	}
	return names
}

func TestTwoClustersNeverDeriveOneName(t *testing.T) {
	owners := map[[2]string]string{}
	for _, cluster := range clusterNames() {
		for kind, names := range derived(cluster) {
			for _, name := range names {
				if other, taken := owners[[2]string{kind, name}]; taken {
					t.Fatalf("the clusters %q and %q both have the %s %q", other, cluster, kind, name)
				}
				owners[[2]string{kind, name}] = cluster
			}
		}
	}
	if len(owners) < 100_000 {
		t.Errorf("only %d names were compared", len(owners))
	}
}

func TestEveryNameFitsItsKind(t *testing.T) {
	atMost := func(limit int) func(string) []string {
		return func(name string) []string {
			if len(name) > limit {
				return []string{validation.MaxLenError(limit)}
			}
			return validation.IsDNS1123Label(name)
		}
	}
	limits := map[string]func(string) []string{
		"Service": validation.IsDNS1035Label,
		// A Pod's name is its hostname, and a Job's name is a label's value.
		"Pod": atMost(63), "Job": atMost(63),
		// Both controllers add 11 characters to make a label's value.
		"CronJob": atMost(52), "StatefulSet": atMost(52),
	}
	for _, cluster := range []string{
		"a", "7", "7eleven-db", "shop.eu", "1.2", "warehouse-reporting-eu-central-production", strings.Repeat("x", 40), strings.Repeat("x", 41),
		strings.Repeat("x", 23) + "-y.z", strings.Repeat("9", 253), strings.Repeat("a.", 126) + "a",
	} {
		for kind, names := range derived(cluster) {
			check := limits[kind]
			if check == nil {
				check = validation.IsDNS1123Subdomain
			}
			for _, name := range names {
				if faults := check(name); len(faults) > 0 {
					t.Errorf("%s %q of %q: %v", kind, name, cluster, faults)
				}
			}
		}
		if faults := validation.IsDNS1123Subdomain(naming.Member(cluster, 999) + "." + naming.ServiceHost(naming.PeerService(cluster), strings.Repeat("n", 63), "cluster.local")); len(faults) > 0 {
			t.Errorf("the host of %q: %v", cluster, faults)
		}
	}
}

func TestBaseOfAnInvalidNameIsStillALabel(t *testing.T) {
	for _, cluster := range []string{"", "-", "...", "Shop", "数据", "\xff\x00", "a-"} {
		if base := naming.Base(cluster); len(base) != 41 || len(validation.IsDNS1035Label(base)) > 0 {
			t.Errorf("%q gives %q", cluster, base)
		}
	}
}

func TestClaimOfInvertsClaim(t *testing.T) {
	for _, cluster := range []string{"shop", "a-a", "shop-1", "shop.eu"} {
		for _, volume := range []string{"data", "a-a", "a-shop-1"} {
			if got, member, ok := naming.ClaimOf(cluster, naming.Claim(cluster, volume, 12)); !ok || got != volume || member != 12 {
				t.Errorf("%s of %s: got %s, %d, %t", volume, cluster, got, member, ok)
			}
		}
	}
	for _, claim := range []string{"shop-0", "data-shop-01", "data-shop-eu-1", "data-shop-"} {
		if _, _, ok := naming.ClaimOf("shop", claim); ok {
			t.Errorf("%s is taken for a member's", claim)
		}
	}
}
