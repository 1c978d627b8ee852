package sim

import (
	"reflect"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// Step is one thing that happens: a verb, and perhaps a word or two. The verbs are those of editSteps
// and faultSteps, where a number names a member, and these:
//
//	run N       N rounds, in each of which the operator takes a turn and then the world moves on
//	settle      rounds until nothing moves any more
//	until TEXT  rounds until a plan's text has TEXT in it
//	turn        the operator takes a turn
//	tick N      the world moves on, while the operator is down
//	crash N     the operator crashes after N actions
//	stale N     it plans from a view that is N writes old
//	old KIND N  it plans from a view in which only that kind is N writes old
//	wait        an hour passes, in which nothing moves
//	fill N      the data grows to N percent of the first member's PVC, until the faults are mended
//	clockless   the operator passes no time from now on
//	race        the world moves on between its observation and its actions
//	recover     the faults are mended, and the user follows each remedy until the plan is Settled
type Step string

func (s Step) on(number int) Step { return s + " " + Step(strconv.Itoa(number)) }

// Steps splits a list of steps at its semicolons and line ends.
func Steps(list string) []Step {
	var steps []Step
	for step := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ';' || r == '\n' }) {
		if step = strings.TrimSpace(step); step != "" {
			steps = append(steps, Step(step))
		}
	}
	return steps
}

// do takes a step, and reports whether it could.
func (s *Sim) do(step Step) bool {
	verb, word, _ := strings.Cut(string(step), " ")
	if change, ok := editSteps[verb]; ok {
		return s.change(step, func(c *model.Cluster) { change(s, c, word) })
	}
	if befall, ok := faultSteps[verb]; ok {
		if n := number(word); n != nil {
			word = s.member(int(*n))
		}
		s.transcript.heading(string(step))
		return befall(s, word)
	}
	s.pass(verb, word)
	return true
}

func (s *Sim) change(step Step, change func(*model.Cluster)) bool {
	was, deleting := s.Cluster, s.Deleting
	changed := s.edit(change) && (deleting != s.Deleting || was.Environment != s.Cluster.Environment || !reflect.DeepEqual(&was.Names, &s.Cluster.Names) || !reflect.DeepEqual(&was.Spec, &s.Cluster.Spec))
	if changed {
		s.transcript.edit(string(step), &s.Cluster.Spec)
		s.earlier = append(s.earlier, was)
		if s.mayStopAll() || was.Spec.Members != nil && *was.Spec.Members != s.members() {
			clear(s.evicted)
			clear(s.seenReady)
		}
	}
	return changed
}

// pass lets time pass.
func (s *Sim) pass(verb, word string) {
	n := int(ptr.Deref(number(word), 1))
	switch verb {
	case "run":
		s.settle(func() bool { n--; return n == 0 })
	case "settle":
		s.settle(nil)
	case "until":
		reached := func() bool { return strings.Contains(s.Result.Text(), word) }
		if s.settle(reached); !reached() {
			s.Failf("no plan said %q", word)
		}
	case "tick":
		for range n {
			s.tick()
		}
	case "turn", "crash", "race":
		s.catchUp()
		s.reconcileOnce(mishap{crashes: verb == "crash", after: n, races: verb == "race"})
	case "stale":
		s.cursors[allKinds] = max(s.cursors[allKinds], s.head()-n)
		s.transcript.event("the operator's view is %d writes old", s.head()-s.cursors[allKinds])
		s.reconcileOnce(mishap{})
	case "old":
		kind, writes, _ := strings.Cut(word, " ")
		s.catchUp()
		s.transcript.event("the operator's view of each %s is %s writes old", kind, writes)
		s.setBack = map[string]int{kind: int(*number(writes))}
		s.reconcileOnce(mishap{})
		s.setBack = nil
	case "fill":
		s.transcript.event("the data grows to %d%% of the first PVC", n)
		s.fill(int64(n))
	case "clockless":
		s.clockless = true
	case "wait":
		s.transcript.event("an hour passes")
		s.noticeDeadNodes()
		s.now = s.now.Add(time.Hour)
	case "recover":
		s.recover(n)
	default:
		s.Failf("there is no step %q", verb)
	}
}

// Profile is a kind of cluster to begin with.
type Profile struct {
	Name    string
	Cluster *model.Cluster
	Engine  Preset
	// Furnished supplies the PVCs and the storage driver that the cluster takes for granted.
	Furnished bool
	// Inherited has another operator run the database at first, on the PVCs that the first volume names.
	Inherited bool
	// Moves adds upgrades and changes of role to its walks.
	Moves bool
	// Partitions adds nodes that are cut off and go on running.
	Partitions bool
	// Unattended adds a window, and data that grows.
	Unattended bool
	// BindsAtOnce gives it storage that binds a PVC before any Pod uses it.
	BindsAtOnce bool
	// PlansTwice makes each plan from the model as well as from the compiled one, and requires them to be equal.
	PlansTwice bool
	// Disasters gives it members that create no database beside a used archive, and walks in which everything is lost.
	Disasters bool
}

func (p Profile) start(t *transcript) *Sim {
	s := newSim(p.Cluster, p.Engine)
	s.plansTwice, s.guardsArchive = p.PlansTwice, p.Disasters
	if s.transcript, s.bindsAtOnce = t, p.BindsAtOnce; p.Furnished {
		s.furnishedFor = &model.Cluster{}
	} else if p.Cluster.Spec.Volumes[0].StorageClassName != nil {
		s.InstallCSI()
	}
	if p.Inherited {
		s.inherit()
	}
	t.edit(p.Name, &s.Cluster.Spec)
	return s
}

func (s *Sim) doAll(steps []Step) {
	for _, step := range steps {
		if s.err == nil {
			s.do(step)
		}
	}
}

// Replay takes a new cluster through steps. It returns the outcome, a transcript and the first broken rule.
func Replay(profile Profile, steps []Step) (*Sim, string, error) {
	s := profile.start(&transcript{})
	s.doAll(steps)
	return s, s.transcript.text(), s.err
}

// Excused counts the losses so far that no plan could prevent.
func (s *Sim) Excused() Excused { return s.excused }
