package sim

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Each list is drawn from evenly, so a step that stands twice is twice as likely. A # is a member's number.
var (
	walkEdits = Steps(`members 1; members 1; members 2; members 2; members 3; members 4; primary #; primary
		image 2; image 3; image bad; setting 200; setting 300; size 20Gi; volume wal; domain example.test; domain
		repository /new; backup now; bootstrap old; bootstrap
		restore; restore; restore; restore unchecked; restore unchecked; abandon; abandon; abandon
		method Auto; method Empty; method Backup; method Snapshot; replace; prune; migrate 5Gi; migrate slow; migrate fast; stay
		group #; bar #; bar #; bar
		rebuild #; rebuild #; rebuild; undo 1; undo 1; undo 2; undo 3
		hibernate; hibernate; wake; wake; pause; hold; resume; delete; remake; remake`)
	walkFaults = Steps(`evict #; evict #; evict #; kill #; blip #; failover #; failover #; die #; vanish #; vanish #; force #; stall #; stall jobs; lag #; lag #
		fail jobs; fail restore; fail restore; fail restore; fail snapshot; fail join; fail leave; cancel; suspend; cron; lose #; wipe #; wipe #; tear #
		refuse #; refuse PVCs; refuse jobs; refuse files; refuse services; refuse patches; refuse example.test/database:2; forget; rewind; mend; mend; mend`)
	// walkMoves are drawn in place of a third of the others, in the walks of a profile that has Moves.
	walkMoves = Steps(`upgrade; upgrade; upgrade; upgrade waived; upgrade idle; upgrade withdrawn; image 1; fail upgrade; fail upgrade; fail rehearsal
		standby; standby; standby; standby rewind; standby takeover; takeover on; takeover off; takeover off; promote; promote; yield; yield`)
	walkTimes = Steps(`run 1; run 1; run 2; run 3; run 5; run 8; settle; settle; turn; tick 1; tick 1; tick 3
		crash 0; crash 1; crash 2; stale 1; stale 3; stale 8; race; wait
		old Pod 3; old Pod 8; old Job 3; old PersistentVolumeClaim 3; old ConfigMap 8`)
)

// draw returns the steps of one walk. Most begin on a settled cluster.
func draw(seed uint64, members int, moves bool) []Step {
	dice := rand.New(rand.NewPCG(seed, 1))
	pick := func(list []Step) Step {
		return list[dice.IntN(len(list))].of(dice.IntN(members + dice.IntN(2)))
	}
	var steps []Step
	if dice.IntN(8) > 0 {
		steps = append(steps, "settle")
	}
	for range 3 + dice.IntN(9) {
		list := [][]Step{walkEdits, walkFaults}[dice.IntN(2)]
		if moves && dice.IntN(3) == 0 {
			list = walkMoves
		}
		steps = append(steps, pick(list))
		for range []int{0, 1, 1, 1, 2, 3}[dice.IntN(6)] {
			steps = append(steps, pick(walkTimes))
		}
	}
	return append(steps, Step("recover").on(dice.IntN(6)))
}

var walkAdoption = Steps(`retire; retire; retire; run 2; run 3; run 5; revive; usurp 0; usurp 1; adopt 0; adopt 1; adopt; rename shop-ro; rename shop-read`)

// withAdoption mixes in what happens around an adoption. Half of the walks begin as the old workload goes.
func withAdoption(seed uint64, steps []Step) []Step {
	dice := rand.New(rand.NewPCG(seed, 2))
	mixed := []Step{steps[0]}
	if dice.IntN(2) == 0 {
		mixed = append(mixed, "retire", Step("run").on(1+dice.IntN(16)))
	}
	for _, step := range steps[1:] {
		if dice.IntN(2) == 0 {
			mixed = append(mixed, walkAdoption[dice.IntN(len(walkAdoption))])
		}
		mixed = append(mixed, step)
	}
	return mixed
}

var (
	walkPartitions = Steps(`sever #; sever #; sever #; isolate #; force #; run 8; run 12; mend`)
	walkUnattended = Steps(`wait; wait; wait; window; window off; restart; image 2; fill 85; fill 85; fill 100; limit 25Gi; limit 60Gi; limit; stall facts`)
)

// mixIn puts one of the extra steps before one in so many of a walk's.
func mixIn(extra []Step, oneIn int, seed uint64, members int, steps []Step) []Step {
	dice := rand.New(rand.NewPCG(seed, 3))
	mixed := []Step{steps[0]}
	for _, step := range steps[1:] {
		if dice.IntN(oneIn) == 0 {
			mixed = append(mixed, extra[dice.IntN(len(extra))].of(dice.IntN(members)))
		}
		mixed = append(mixed, step)
	}
	return mixed
}

var walkDisasters = Steps(`disaster; disaster; disaster; bootstrap resume; bootstrap resume; bootstrap resume; fail store; fail copy; settle; settle; run 5
	second /spare; second /spare; second /other; second; differential @hourly; differential; store disk; store disk; store bucket`)

// withDisasters mixes the loss of everything into a walk. Half of the walks have spec.bootstrap.resume from their start.
func withDisasters(seed uint64, steps []Step) []Step {
	dice := rand.New(rand.NewPCG(seed, 4))
	var mixed []Step
	if dice.IntN(2) == 0 {
		mixed = append(mixed, "bootstrap resume")
	}
	for i, step := range steps {
		if i > 0 && dice.IntN(3) == 0 {
			mixed = append(mixed, walkDisasters[dice.IntN(len(walkDisasters))])
		}
		mixed = append(mixed, step)
	}
	return mixed
}

// of puts a member's number in the place of a #.
func (s Step) of(member int) Step {
	return Step(strings.Replace(string(s), "#", strconv.Itoa(member), 1))
}

// Walker takes clusters of one profile on random walks. It is safe for concurrent use.
type Walker struct {
	profile Profile
	settled *Sim
}

// NewWalker returns a walker for a profile.
func NewWalker(profile Profile) *Walker {
	w := &Walker{profile: profile, settled: profile.start(nil)}
	w.settled.do("settle")
	return w
}

// Failure is a broken rule, with the steps that break it.
type Failure struct {
	Profile string
	Steps   []Step
	Err     error
}

func (f *Failure) Error() string {
	words := make([]string, len(f.Steps))
	for i, step := range f.Steps {
		words[i] = string(step)
	}
	return fmt.Sprintf("%v\n\t%s: %s", f.Err, f.Profile, strings.Join(words, "; "))
}

// Rule names the rule that was broken, without its particulars.
func (f *Failure) Rule() string { return particulars.ReplaceAllString(f.Err.Error(), "") }

var particulars = regexp.MustCompile(`[0-9]+|\{.*|".*`)

// Walk takes the walk of a seed, and returns what it had to excuse or what it broke.
func (w *Walker) Walk(seed uint64) (Excused, *Failure) {
	steps := draw(seed, int(w.settled.members()), w.profile.Moves)
	if w.profile.Inherited {
		steps = withAdoption(seed, steps)
	}
	if w.profile.Partitions {
		steps = mixIn(walkPartitions, 4, seed, int(w.settled.members()), steps)
	}
	if w.profile.Unattended {
		steps = slices.Insert(mixIn(walkUnattended, 2, seed, int(w.settled.members()), steps), 1, "window", "limit 40Gi")
	}
	if w.profile.Disasters {
		steps = withDisasters(seed, steps)
	}
	return w.take(steps)
}

func (w *Walker) take(steps []Step) (Excused, *Failure) {
	var s *Sim
	if len(steps) > 0 && steps[0] == "settle" {
		s = w.settled.fork()
		s.doAll(steps[1:])
	} else {
		s = w.profile.start(nil)
		s.doAll(steps)
	}
	if s.err != nil {
		return s.excused, &Failure{w.profile.Name, steps, s.err}
	}
	return s.excused, nil
}

// Shrink drops every step without which the same rule still breaks.
func (w *Walker) Shrink(failure *Failure) *Failure {
	for shorter := true; shorter; {
		shorter = false
		for i := len(failure.Steps) - 1; i >= 0; i-- {
			if _, other := w.take(slices.Delete(slices.Clone(failure.Steps), i, i+1)); other != nil && other.Rule() == failure.Rule() {
				failure, shorter = other, true
			}
		}
	}
	return failure
}
