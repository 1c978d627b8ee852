package sim

import (
	"cmp"
	"fmt"
	"math/rand/v2"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// stormRounds is how long faults may last in each stage.
const stormRounds = 30

// Scenario is a cluster and the changes that it goes through.
type Scenario struct {
	Name string
	// Cluster is the first model. It is copied.
	Cluster *model.Cluster
	Engine  Preset
	// Setup runs before the first stage.
	Setup  func(*Sim)
	Stages []Stage
	// LagByKind also serves each kind from its own point in the past, with no second read before acting.
	LagByKind bool
}

// Stage is one change, and what it must come to.
type Stage struct {
	Name string
	// Change edits s.Cluster, or the simulated world.
	Change func(s *Sim)
	// Until ends the stage early, in mid-plan. Otherwise it ends when nothing moves any more.
	Until func(s *Sim) bool
	// Want is the status at which nothing moves any more. It defaults to Settled.
	Want plan.Status
	// Steady leaves the Pods alone: no evictions and no failovers.
	Steady bool
	// Check looks at the outcome.
	Check func(s *Sim) error
}

// storm makes everything dawdle and fail at random, for a while in each stage of a scenario.
type storm struct {
	rand *rand.Rand
	// scripted says that the run is a scenario, and raging that its storm has not passed yet.
	scripted, raging bool
	reads            reads
}

// Chance reports true once in so many calls, while the storm lasts.
func (s *storm) Chance(oneIn int) bool { return s.raging && s.rand.IntN(oneIn) == 0 }

// Run plays a scenario with one seed, and returns the first broken rule with the events that led to it.
func Run(scenario Scenario, seed uint64) error {
	if _, err := play(scenario, seed, stormRounds, nil); err == nil {
		return nil
	}
	text, err := play(scenario, seed, stormRounds, &transcript{})
	return fmt.Errorf("%s, seed %d: %w\n%s", scenario.Name, seed, err, text)
}

// Transcript plays a scenario with no storm, and returns what happened.
func Transcript(scenario Scenario) (string, error) { return play(scenario, 0, 1, &transcript{}) }

func play(scenario Scenario, seed uint64, stormRounds int, t *transcript) (string, error) {
	s := newSim(scenario.Cluster, scenario.Engine)
	s.scripted = true
	s.transcript, s.rand, s.reads = t, rand.New(rand.NewPCG(seed, 0)), reads(seed%uint64(lagByKind))
	if scenario.LagByKind {
		s.reads = reads(seed % uint64(lagByKind+1))
	}
	if scenario.Setup != nil {
		scenario.Setup(s)
	}
	for _, stage := range scenario.Stages {
		s.Counts, s.Promotions, s.Copies, s.Before = map[string]int{}, 0, 0, s.Acked
		if stage.Change != nil && !s.edit(func(*model.Cluster) { stage.Change(s) }) {
			s.Failf("the model is invalid")
		}
		s.transcript.edit(stage.Name, &s.Cluster.Spec)
		if s.weather(stage, s.rand.IntN(stormRounds)); s.err == nil && stage.Check != nil {
			s.err = stage.Check(s)
		}
		if s.err != nil {
			return t.text(), fmt.Errorf("stage %q: %w", stage.Name, s.err)
		}
	}
	return t.text(), nil
}

// weather takes a stage through so many rounds of storm, and on to its end.
func (s *Sim) weather(stage Stage, rounds int) {
	reached := false
	until := func() bool {
		reached = stage.Until != nil && stage.Until(s)
		return reached
	}
	for s.raging = true; rounds > 0 && s.err == nil && !reached; rounds-- {
		version := s.head()
		if s.lag(); s.Chance(25) {
			s.do("forget")
		}
		if s.reconcileOnce(mishap{}); until() {
			break
		}
		if s.tick(); !stage.Steady && s.Chance(8) {
			s.do(Step([]string{"failover", "evict", "kill"}[s.rand.IntN(3)]).on(s.rand.IntN(int(s.members()) + 1)))
		}
		if s.head() == version && s.fresh() {
			// Little is left to disturb.
			rounds = min(rounds, 3)
		}
	}
	if s.raging = false; !until() {
		s.settle(until)
	}
	if want := cmp.Or(stage.Want, plan.Settled); !reached && (s.Result.Status != want || stage.Until != nil) {
		s.Failf("stuck at %s, want %s", s.Result.Status, want)
	}
}
