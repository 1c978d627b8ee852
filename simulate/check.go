package simulate

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Walks chooses the random walks of [Check]. The same value gives the same walks.
type Walks struct {
	// Count defaults to 100.
	Count uint
	// First is the seed of the first walk. Each further walk has the next.
	First uint64
}

const defaultWalks = 100

// Check takes a cluster through its whole life: creation, a restart, a new image, an eviction, one more member
// and one fewer, hibernation, a backup, a restore, deletion, and creation over the kept PVCs. It leaves out what
// the engine does not offer. Each of those must end Settled, with members that could set their label and find their scripts.
//
// It then takes random walks, in which the user changes their mind, nodes die, Jobs fail, PVCs vanish and
// the operator crashes. After each, [Simulation.Recover] must succeed. A walk that fails is cut down to the steps
// that matter, and printed with its transcript.
//
// This tests the plans that the engine and the spec lead to, and not the engine's scripts.
func Check(t T, cluster *model.Cluster, preset Preset, walks Walks) {
	t.Helper()
	if err := check(cluster, preset, walks); err != nil {
		t.Fatalf("simulate: %v", err)
	}
}

func check(cluster *model.Cluster, preset Preset, walks Walks) error {
	profile, err := profileOf(cluster, preset)
	if err != nil {
		return err
	}
	// These would hold the life up. The walks turn them on and off.
	spec := &profile.Cluster.Spec
	spec.Hibernate, spec.Rollout.Paused, spec.Rollout.HoldPrimary = false, false, false
	spec.Rollout.Window = nil
	s, err := sim.Open(profile)
	if err != nil {
		return err
	}
	if again, err := profile.Engine(profile.Cluster.DeepCopy()); err != nil || !equality.Semantic.DeepEqual(again, s.Cluster.Engine) {
		return errors.New("the preset gives two engines for one cluster, so an operator would never come to rest: keep the time, chance and the order of maps out of it")
	}
	if err := live(s); err != nil {
		return fmt.Errorf("%w\n%s", err, s.Text())
	}
	walker := sim.NewWalker(profile)
	for n := range uint64(cmp.Or(walks.Count, defaultWalks)) {
		if _, failure := walker.Walk(walks.First + n); failure != nil {
			failure = walker.Shrink(failure)
			_, transcript, _ := sim.Replay(profile, failure.Steps)
			return fmt.Errorf("walk %d: %w\n%s", walks.First+n, failure, transcript)
		}
	}
	return nil
}

// live takes a cluster through its life. A step that would make it invalid changes nothing.
func live(s *sim.Sim) error {
	members := int(*model.Default(s.Cluster).Spec.Members)
	more := members + 1
	if _, canLeave := s.Cluster.Engine.Tasks[model.TaskLeave]; s.Cluster.Engine.Quorum && !canLeave {
		// There would be no way back.
		more = members
	}
	for _, step := range []sim.Step{
		"settle", "restart", "image 2", "evict 0", sim.Step("members " + strconv.Itoa(more)), sim.Step("members " + strconv.Itoa(members)),
		"hibernate", "wake", "backup now", "restore", "delete", "remake", "recover",
	} {
		s.Do(step)
		if err := workable(s.Cluster); err != nil {
			return fmt.Errorf("after %q: %w", step, err)
		}
		if s.Settle(nil); s.Err() != nil {
			return fmt.Errorf("after %q: %w", step, s.Err())
		}
		if s.Result.Status != plan.Settled {
			return fmt.Errorf("after %q the plan stays %s", step, s.Result.Status)
		}
	}
	return nil
}
