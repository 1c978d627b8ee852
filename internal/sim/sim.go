// Package sim runs Next on an in-memory cluster, against a user who changes their mind at any moment
// and a world in which anything breaks. It knows what each disk really holds, and so can tell when a
// plan loses a row or says what is untrue.
//
// [Run] plays a scripted scenario through a storm of faults. [Walker] draws the edits and faults at
// random, [Search] tries every order of a few, and [Replay] plays a list of them.
package sim

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Sim is a Kubernetes cluster with one database cluster in it, its operator and its user.
type Sim struct {
	*Server
	Cluster  *model.Cluster
	Keys     naming.Keys
	Private  annotation.Keys
	Deleting bool
	// State is the saved state, and Result the last plan.
	State  model.State
	Result podwright.Result
	// Counts holds how often each action ran in this stage, by verb and kind, as in "Delete Pod".
	Counts map[string]int
	// Tamper changes each result before it is used, to show that a broken planner is noticed.
	Tamper func(*podwright.Result)
	// Witness is told of each action that the server carries out.
	Witness func(plan.Action)

	database
	faults
	storm
	old oldWorkload

	// now is the clock. A tick takes a second, and time passes faster while nothing else happens.
	now time.Time
	// clockless says that the operator passes no time.
	clockless bool
	// usedBytes is how much of its first volume each member needs.
	usedBytes int64
	// jumps counts how often it has done so since the last step.
	jumps int
	// earlier holds the cluster as it was before each edit.
	earlier []*model.Cluster

	preset Preset
	// accepted is the cluster without the edits that Next must refuse. The members run by it.
	accepted *model.Cluster
	// olderState is a state that was saved earlier.
	olderState model.State
	// cursors holds, by kind, how far into the server's history the operator's cache has come.
	cursors map[string]int
	// setBack holds, by kind, how many writes further back the cache is in this turn, as after a change of leader among operators.
	setBack map[string]int
	// queries are those for askedFor. Asking again on every turn would take an eighth of a walk's time.
	queries       []plan.Query
	askedFor      asking
	transcript    *transcript
	err           error
	bindsAtOnce   bool
	compiled      *podwright.Compiled
	plansTwice    bool
	guardsArchive bool
	// furnishedFor is the cluster that furnish last saw, or nil if it supplies nothing.
	furnishedFor *model.Cluster
}

type asking struct {
	cluster *model.Cluster
	state   model.CloneState
	adopted bool
}

// Preset makes the engine again after each edit.
type Preset func(*model.Cluster) (model.Engine, error)

func newSim(cluster *model.Cluster, preset Preset) *Sim {
	s := &Sim{
		Server: newServer(), Cluster: cluster.DeepCopy(), Keys: cluster.LabelKeys(), Counts: map[string]int{},
		database: newDatabase(), faults: faults{}, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), preset: preset, cursors: map[string]int{},
	}
	s.Private = annotation.Under(s.Keys.Domain)
	s.Cluster.Engine, s.err = preset(s.Cluster)
	s.accepted = s.Cluster
	return s
}

// fork returns a copy that goes its own way. Stored objects and clusters never change, so they are shared.
func (s *Sim) fork() *Sim {
	c := *s
	c.Server, c.database = s.Server.fork(), s.database.fork()
	c.faults, c.cursors, c.Counts = maps.Clone(s.faults), maps.Clone(s.cursors), map[string]int{}
	c.earlier = slices.Clip(s.earlier)
	return &c
}

// Failf records a broken rule.
func (s *Sim) Failf(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

// mishap is what goes wrong in one turn of the operator's loop.
type mishap struct {
	// crashes stops the operator after it has saved the state and run so many actions.
	crashes bool
	after   int
	// races lets the world move on between the observation and the actions.
	races bool
}

// reconcileOnce is one turn of an operator's loop, on whatever its cache holds.
func (s *Sim) reconcileOnce(m mishap) {
	s.acceptIfNothingIsLeft()
	fresh := s.fresh()
	if s.next(); s.reads == lagByKindConfirmed && !fresh && len(s.Result.Actions) > 0 {
		fresh = s.catchUp()
		s.next()
	}
	if s.err != nil || s.Chance(12) {
		return
	}
	if fresh {
		s.checkResult()
	}
	if !equality.Semantic.DeepEqual(s.State, s.Result.State) {
		s.olderState, s.State = s.State, s.Result.State
	}
	if m.races {
		s.tick()
	}
	whole, stopped := fresh && !m.races, len(s.MemberPods()) == 0
	for i, action := range s.Result.Actions {
		if m.crashes && i == m.after || s.Chance(10) {
			s.transcript.event("the operator crashes before action %d", i+1)
			return
		}
		if s.Chance(10) {
			whole = false
			s.tick()
		}
		err := s.act(action, whole)
		if errors.Is(err, errStale) {
			return
		}
		if err != nil && !action.Optional {
			break
		}
	}
	if whole {
		s.checkKeptAlive()
		s.noteWhatWasSeen(stopped)
	}
}

func (s *Sim) next() {
	input := podwright.Input{Cluster: s.Cluster, State: s.State, Deleting: s.Deleting, Now: s.clock()}
	if s.clockless {
		input.Now = time.Time{}
	}
	var err error
	if asked := (asking{s.Cluster, s.State.Clone, s.State.Adopted}); asked != s.askedFor {
		s.queries, err = podwright.Queries(input)
		s.askedFor = asked
	}
	input.Observed = make(plan.Observation, len(s.queries))
	for i, query := range s.queries {
		// In the order of a map, which must not matter.
		input.Observed[i] = plan.Answer{Query: query, Objects: slices.Collect(maps.Values(s.cached(query.Kind)))}
	}
	if err == nil {
		s.Result, err = s.plan(input)
	}
	if err != nil {
		s.Failf("Next: %w", err)
	}
	if s.Tamper != nil {
		s.Tamper(&s.Result)
	}
	s.transcript.plan(s.Result.Plan, s.Keys.Domain)
}

func (s *Sim) act(action plan.Action, informed bool) error {
	live, err := s.admits(action)
	if err == nil && s.refuses(action) {
		err = errRefused
	}
	if err != nil {
		s.transcript.event("%s %s is %s", action.Ref.Kind, action.Ref.Name, err)
		return err
	}
	s.checkAction(action, live, informed)
	if informed {
		s.checkWindow(action, live)
	}
	if pvc, isPVC := action.Object.(*corev1.PersistentVolumeClaim); isPVC && informed {
		s.checkNewPVC(pvc)
	}
	s.noteAction(action, live)
	if action.Verb == plan.Create {
		action.Object.SetCreationTimestamp(metav1.NewTime(s.now))
	}
	if err = s.run(action, live); err == nil {
		s.Counts[string(action.Verb)+" "+action.Ref.Kind]++
		if s.Witness != nil {
			s.Witness(action)
		}
	} else if !errors.Is(err, errRefused) {
		s.Failf("%w", err)
	}
	return err
}

// round is a turn on a fresh view, after which the world moves on. It reports whether anything happened.
func (s *Sim) round() bool {
	version, moves, adopted := s.head(), s.moves, s.State.Adopted
	s.furnish()
	s.catchUp()
	s.reconcileOnce(mishap{})
	s.tick()
	// That part of the state changes the queries, so the next plan sees more although no object has changed.
	moved := s.head() != version || s.moves != moves || s.State.Adopted != adopted
	if !moved && s.Result.Status == plan.Progressing && s.isShortWait(s.Result.LookAgainAt) && s.jumps < maxJumps {
		s.jumps++
		s.now, moved = s.Result.LookAgainAt, true
	}
	return moved
}

// maxJumps ends the wait for a plan that asks to be made again for ever.
const maxJumps = 12

// isShortWait reports whether a plan asks to be made again so soon that settling includes the wait. Any longer takes the
// step wait, which a scripted scenario does not have.
func (s *Sim) isShortWait(until time.Time) bool {
	return until.After(s.now) && (s.scripted || until.Sub(s.now) < 90*time.Second)
}

// maxRounds is how long it may take until nothing moves any more, beside the rounds for each member.
const maxRounds = 400

// settle plays rounds until done, which may be nil, or until nothing moves any more.
func (s *Sim) settle(done func() bool) {
	s.jumps = 0
	rounds := maxRounds + 20*max(int(s.members()), len(s.MemberPods()))
	for range rounds {
		if moved := s.round(); !moved || s.err != nil || done != nil && done() {
			return
		}
	}
	s.Failf("no end after %d rounds", rounds)
}
