package fill_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/restore"
)

var walks = flag.Int("walks", 120, "the number of seeds that TestWalks tries")

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// TestWalks runs restore.Decide and clone.Volumes under crashes, stale caches, lost status and changes of mind.
// The invariants are in kubernetes_test.go: no restore runs twice or beside a member, no member starts on a PVC
// that lacks the cluster's whole data, and no bootstrap or clone overwrites a member's PVC.
func TestWalks(t *testing.T) {
	work := map[string]int{}
	for seed := range *walks {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			w := newWorld(t, spec{replicas: 2, method: "peer", bootstrap: pick(random, "", "monday", broken)}, pick(random, []string{"data"}, []string{"data", "wal"})...)
			for range 400 {
				w.step(random)
			}
			w.recover()
			for _, started := range w.started {
				work[strings.Fields(started)[0]]++
			}
		})
	}
	t.Log("started:", work)
	if everySeed := !strings.Contains(flag.Lookup("test.run").Value.String(), "/"); everySeed && len(work) != 5 {
		t.Errorf("the walks never reach some kind of work: %v", work)
	}
}

func (w *world) step(random *rand.Rand) {
	switch n := random.IntN(100); {
	case n < 40:
		w.refresh(func() bool { return random.IntN(4) > 0 })
		w.writesLeft = pick(random, -1, -1, -1, random.IntN(6))
		w.reconcile()
	case n == 40 && random.IntN(3) == 0:
		if set := w.set(); set != nil {
			w.logf("the StatefulSet is deleted, and its PVCs stay")
			w.remove(set)
			w.statefulSetController()
		}
	case n < 92:
		pick(random, w.controllers()...)()
	case n < 94:
		w.logf("the status is lost")
		w.status = restore.Status{}
	case n < 95:
		if members := w.members(); len(members) > 0 {
			w.beginDeleting(pick(random, members...))
		}
	default:
		w.changeMind(random)
	}
}

func (w *world) changeMind(random *rand.Rand) {
	s := &w.spec
	switch random.IntN(9) {
	case 0, 1, 2:
		s.replicas = random.Int32N(5)
	case 3:
		if s.method = pick(random, "peer", "backup", "snapshot", "snapshot"); s.method == "snapshot" && len(w.dataVolumes) > 1 {
			s.method = "backup"
		}
	case 4:
		s.cloneOption = pick(random, "fast", "slow", broken)
	case 5:
		s.bootstrap = pick(random, "", "monday", "tuesday")
	case 6:
		s.backup = pick(random, "", "monday", "tuesday", broken)
		s.id = max(s.id, 1)
	case 7:
		s.id, s.backup = s.id+1, pick(random, "monday", "tuesday", broken)
	case 8:
		// A commit is reverted.
		s.id = max(s.id-1, 1)
	}
	w.logf("the spec is %+v", *s)
}

// recover does what the messages ask of a person, and requires a healthy cluster.
func (w *world) recover() {
	w.spec.cloneOption, w.spec.replicas = "fast", max(w.spec.replicas, 2)
	if w.spec.bootstrap == broken {
		w.spec.bootstrap = "monday"
	}
	w.logf("the spec is %+v", w.spec)
	if w.settle(); w.status.Step == restore.Failed {
		w.spec.id, w.spec.backup = w.status.LastID+1, "sunday"
		w.settle()
		w.require(w.status.Step == restore.Done, "a higher ID gives %+v", w.status)
	}
	for _, job := range all[*batchv1.Job](w.kinds["Job"]) {
		if workload.PhaseOf(job) == workload.JobFailed {
			w.beginDeleting(job)
		}
	}
	w.settle()
	w.requireHealthy(w.line)
}
