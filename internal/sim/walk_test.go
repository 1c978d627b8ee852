package sim_test

import (
	"cmp"
	"flag"
	"maps"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/podwright/podwright/internal/sim"
)

var (
	walks     = flag.Uint64("walks", 600, "random walks, over all profiles")
	firstWalk = flag.Uint64("first-walk", 0, "the seed of the first walk")
	profiles  = flag.String("profiles", "", "a pattern for the profiles to walk")
	depth     = flag.Int("depth", 1, "edits and faults in each order that TestEveryOrder tries")
	replay    = flag.String("replay", "", "a profile and steps, as a failed walk prints them, for TestReplay")
)

var walkProfiles = []string{
	"postgres/1", "postgres/2", "postgres/3", "postgres+wal/2", "postgres+csi/2",
	"postgres+moves/1", "postgres+moves/3", "postgres+wal+moves/2", "postgres+bound+moves/2",
	"valkey/1", "valkey/2", "valkey+bound/2", "valkey/3", "mariadb/2", "mariadb/3", "named/2", "named/3",
	"quorum/1", "quorum/3", "quorum+wal/3", "replicaset/3", "static/3", "any/2",
}

func TestWalks(t *testing.T) { walk(t, walkProfiles, *walks) }

func TestWalksUnderOtherNames(t *testing.T) {
	walk(t, []string{"adopted/2", "adopted/3", "names/3"}, *walks/5)
}

func TestWalksWithPartitions(t *testing.T) {
	walk(t, []string{"postgres+cuts/2", "postgres+cuts/3", "postgres+moves+cuts/2", "valkey+cuts/2", "valkey+cuts/3", "named+cuts/2"}, *walks/10)
}

func TestWalksWithDisasters(t *testing.T) {
	walk(t, []string{"postgres+disasters/1", "postgres+disasters/2", "postgres+wal+disasters/3", "postgres+bound+moves+disasters/2"}, *walks/8)
}

func TestWalksUnattended(t *testing.T) {
	walk(t, []string{
		"postgres+unattended/1", "postgres+moves+unattended/3", "postgres+csi+unattended/2", "postgres+wal+moves+unattended/2", "valkey+unattended/3",
		"named+unattended/2", "quorum+unattended/3", "replicaset+unattended/3",
	}, *walks/5)
}

func TestWalksOfPeersWithATaskAfterTheirStart(t *testing.T) {
	walk(t, []string{"late/3", "rebalancing/3"}, *walks/20)
}

// walk reports each broken rule once, with the shortest steps that it finds for it.
// One rule is that a compiled model gives the same plans as the model itself.
func walk(t *testing.T, names []string, count uint64) {
	t.Parallel()
	defer debug.SetGCPercent(debug.SetGCPercent(1600))
	var walkers []*sim.Walker
	for _, name := range names {
		if regexp.MustCompile(*profiles).MatchString(name) {
			p := profile(name)
			p.PlansTwice = true
			walkers = append(walkers, sim.NewWalker(p))
		}
	}
	var (
		next    atomic.Uint64
		workers sync.WaitGroup
		lock    sync.Mutex
		excused sim.Excused
		broken  = map[string]int{}
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Add(1)
		go func() {
			defer workers.Done()
			for n := next.Add(1); n <= count && len(walkers) > 0; n = next.Add(1) {
				seed := *firstWalk + n - 1
				walker := walkers[seed%uint64(len(walkers))]
				lost, failure := walker.Walk(seed)
				lock.Lock()
				if excused.Add(lost); failure != nil {
					if broken[failure.Rule()]++; broken[failure.Rule()] <= shownPerRule {
						t.Errorf("seed %d: %v", seed, walker.Shrink(failure))
					}
				}
				lock.Unlock()
			}
		}()
	}
	workers.Wait()
	t.Logf("%d walks; losses that no plan could prevent: %+v", count, excused)
	for _, rule := range slices.Sorted(maps.Keys(broken)) {
		t.Logf("%d walks broke: %s", broken[rule], rule)
	}
}

const shownPerRule = 3

func TestEveryOrder(t *testing.T) {
	t.Parallel()
	for _, search := range []struct{ profile, events string }{
		{"postgres/1", "restore unchecked; abandon; fail restore; wipe 0; members 2; evict 0; forget; tick 1"},
		{"postgres/2", "restore; abandon; fail restore; members 1; die 1; wipe 0; forget; tick 1"},
		{"postgres/2", "upgrade; image 1; fail upgrade; failover 1; evict 0; cancel; tick 1"},
		{"postgres/2", "standby; promote; yield; standby takeover; evict 0; forget; tick 1"},
		{"valkey/2", "hibernate; wake; members 1; failover 1; evict 0; wipe 0; primary 1; tick 1"},
		{"valkey/3", "image bad; hibernate; wake; die 0; evict 1; crash 1; tick 1"},
		{"quorum/3", "members 1; members 4; evict 0; wipe 1; die 2; cancel; tick 1"},
		{"named/2", "restore; abandon; primary 1; lag 1; wipe 1; evict 0; tick 1"},
	} {
		t.Run(search.profile, func(t *testing.T) {
			t.Parallel()
			states, failure := sim.Search(profile(search.profile), sim.Steps(search.events), *depth)
			if failure != nil {
				t.Fatal(failure)
			}
			t.Logf("%d states", states)
		})
	}
}

// TestReplay prints the transcript of the steps in -replay, which by default are a cluster's first start.
func TestReplay(t *testing.T) {
	name, steps, _ := strings.Cut(cmp.Or(*replay, "valkey/1: recover"), ": ")
	_, text, err := sim.Replay(profile(name), sim.Steps(steps))
	if t.Log(text); err != nil {
		t.Error(err)
	}
}
