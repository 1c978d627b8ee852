// Package simulate runs [podwright.Next] on a Kubernetes cluster that exists only in memory, so that a test
// can take a database through its life with nothing but Go. It works for any engine.
//
// It tests the plans, and not the engine's scripts. No container runs: the simulator takes every member to
// start, every agent to elect and every task to do as the engine contract says, unless it is told to fail.
//
// The simulator knows what each disk holds. A test fails as soon as a plan loses a row, stops two members
// at once, deletes a PVC unasked, or is Settled while something is broken.
//
// [New] gives a simulation to steer, [Check] steers one through a whole life and at random, and [Rehearse]
// tells what one change does. The wording of a transcript, and the number of plans that a change takes,
// are not stable.
package simulate

import (
	"errors"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// MissingImage is an image that cannot be pulled. Every other can.
const MissingImage = sim.BadImage

// T is the part of [testing.TB] that this package uses. Fatalf must not return.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Preset makes a cluster's engine, at the start and after each change, as an operator does on each turn.
// With a nil Preset the cluster keeps the engine that it has.
type Preset func(*model.Cluster) (model.Engine, error)

func profileOf(cluster *model.Cluster, preset Preset) (sim.Profile, error) {
	switch {
	case cluster == nil:
		return sim.Profile{}, field.Required(field.NewPath("cluster"), "pass the cluster to simulate")
	case preset == nil && cluster.Engine.MadeFor != "":
		return sim.Profile{}, errors.New("a preset made this cluster's engine, and must make it again after each change: pass it as the Preset")
	case preset == nil:
		preset = func(c *model.Cluster) (model.Engine, error) { return c.Engine, nil }
	}
	return sim.Profile{Name: "create", Cluster: inNamespace(cluster), Engine: sim.Preset(preset), Furnished: true}, nil
}

// inNamespace returns a copy that names its namespace, since the simulated agent writes objects there.
func inNamespace(cluster *model.Cluster) *model.Cluster {
	c := cluster.DeepCopy()
	c.Namespace = model.Default(cluster).Namespace
	return c
}

// workable refuses what the simulator would pass over, since it takes every member to start and to set its label.
func workable(cluster *model.Cluster) error {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return err
	}
	return invalid.Error(build.Unworkable(c))
}

func open(cluster *model.Cluster, preset Preset) (*sim.Sim, error) {
	profile, err := profileOf(cluster, preset)
	if err != nil {
		return nil, err
	}
	s, err := sim.Open(profile)
	if err != nil {
		return nil, err
	}
	return s, workable(s.Cluster)
}

// Simulation is one database cluster with its operator. Time passes only in [Simulation.Step] and
// [Simulation.Settle]. It is not safe for concurrent use.
type Simulation struct {
	t   T
	sim *sim.Sim
}

// New returns a simulation of a copy of cluster, of which nothing exists yet. The cluster needs a volume
// for its data, and can have up to 100 members.
func New(t T, cluster *model.Cluster, preset Preset) *Simulation {
	t.Helper()
	s, err := open(cluster, preset)
	if err != nil {
		t.Fatalf("simulate: %v", err)
	}
	return &Simulation{t, s}
}

// Step makes one plan, runs its actions, and lets Kubernetes and the database take one step. It returns that plan.
func (s *Simulation) Step() podwright.Result {
	s.t.Helper()
	s.sim.Do("run 1")
	return s.result()
}

// Settle takes steps until nothing moves any more, and returns the last plan. That is Blocked if a person
// must step in, and Progressing if it waits for something that is broken, such as a dead node.
func (s *Simulation) Settle() podwright.Result {
	s.t.Helper()
	s.sim.Settle(nil)
	return s.result()
}

func (s *Simulation) result() podwright.Result {
	s.t.Helper()
	if err := s.sim.Err(); err != nil {
		s.t.Fatalf("simulate: %v\n%s", err, s.sim.Text())
	}
	// The simulated server holds the plan's own objects.
	result := s.sim.Result
	result.Actions = slices.Clone(result.Actions)
	for i, action := range result.Actions {
		if action.Object != nil {
			result.Actions[i].Object = action.Object.DeepCopyObject().(plan.Object)
		}
	}
	return result
}

// Change edits the cluster, under a title in the transcript. An invalid cluster fails the test.
func (s *Simulation) Change(title string, edit func(*model.Cluster)) {
	s.t.Helper()
	err := s.sim.Change(title, edit)
	if err == nil {
		err = workable(s.sim.Cluster)
	}
	if err != nil {
		s.t.Fatalf("simulate: %s: %v", title, err)
	}
}

// Delete begins the cluster's teardown.
func (s *Simulation) Delete() {
	s.t.Helper()
	s.must("delete", "the cluster is deleted already")
}

// Recreate makes a deleted cluster again, with no saved state, over whatever is left of it.
func (s *Simulation) Recreate() {
	s.t.Helper()
	s.must("remake", "the cluster has not been deleted")
}

// Evict deletes a member's Pod, as a drain does.
func (s *Simulation) Evict(pod string) {
	s.t.Helper()
	s.must(s.on("evict", pod), pod+" does not run")
}

// KillNode kills the node of a member's Pod, until [Simulation.Mend]. The Pod stays, unready, and no new one for that member starts.
func (s *Simulation) KillNode(pod string) {
	s.t.Helper()
	s.must(s.on("die", pod), "the node of "+pod+" is dead already")
}

// DeletePVCs deletes a member's Pod and the PVCs with its data.
func (s *Simulation) DeletePVCs(pod string) {
	s.t.Helper()
	s.must(s.on("wipe", pod), pod+" has no PVCs")
}

// FailJobs makes every Job of a task fail, until [Simulation.Mend].
func (s *Simulation) FailJobs(task model.TaskName) {
	s.t.Helper()
	if _, has := s.sim.Cluster.Engine.Tasks[task]; !has {
		s.t.Fatalf("simulate: the engine has no task %q", task)
	}
	s.sim.Do(sim.Step("fail " + task))
}

// Mend brings dead nodes back, and lets new Jobs succeed. A Job that has failed stays so.
func (s *Simulation) Mend() { s.sim.Do("mend") }

// Recover mends everything, and does what each Blocked note says, as a user would, until the cluster runs.
// It fails the test unless every member then holds every row.
func (s *Simulation) Recover() podwright.Result {
	s.t.Helper()
	s.sim.Do("recover 0")
	return s.result()
}

func (s *Simulation) on(verb, pod string) sim.Step {
	s.t.Helper()
	number, ok := naming.MemberOf(s.sim.Cluster.Name, pod)
	if !ok || s.sim.Pod(pod) == nil {
		s.t.Fatalf("simulate: no member has a Pod %q", pod)
	}
	return sim.Step(verb + " " + strconv.Itoa(int(number)))
}

func (s *Simulation) must(step sim.Step, otherwise string) {
	s.t.Helper()
	if !s.sim.Do(step) {
		s.t.Fatalf("simulate: %s", otherwise)
	}
}

// Objects returns copies of the objects that exist, by kind and name.
func (s *Simulation) Objects() []plan.Object {
	var objects []plan.Object
	for _, kind := range slices.Sorted(slices.Values(s.sim.Kinds())) {
		for _, obj := range s.sim.List(kind) {
			objects = append(objects, obj.DeepCopyObject().(plan.Object))
		}
	}
	return objects
}

// Transcript returns each change and fault so far, and each plan that differed from the one before, for golden.Text.
func (s *Simulation) Transcript() string { return s.sim.Text() }
