package podwright_test

import (
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// outcome is all that the package makes of a model.
type outcome struct {
	Pods, Set []plan.Object
	Secrets   []podwright.Secret
	Queries   []plan.Query
	// Plans are for no objects, for the rendered ones, for a teardown and for an invalid spec.
	Plans  [4]podwright.Result
	Errors []string
}

// outcomeOf uses the compiled model if the input has one.
func outcomeOf(input podwright.Input, running []plan.Object) outcome {
	var o outcome
	note := func(err error) {
		if err != nil {
			o.Errors = append(o.Errors, err.Error())
		}
	}
	var err error
	render := input.Compiled.Render
	if o.Secrets = input.Compiled.Secrets(); input.Compiled == nil {
		render = func(options podwright.Options) ([]plan.Object, error) {
			return podwright.Render(input.Cluster, options)
		}
		o.Secrets, err = podwright.Secrets(input.Cluster)
		note(err)
	}
	o.Pods, err = render(podwright.Options{LeaderService: testcluster.Leader()})
	note(err)
	o.Set, err = render(podwright.Options{Workload: podwright.StatefulSet})
	note(err)
	for i, objects := range [][]plan.Object{nil, running, running, running} {
		if input.Deleting = i == 2; i == 3 {
			input.Invalid = "a typo"
		}
		queries, err := podwright.Queries(input)
		note(err)
		o.Queries, input.Observed = append(o.Queries, queries...), plan.Observe(queries, objects)
		o.Plans[i], err = podwright.Next(input)
		note(err)
	}
	return o
}

// scribble overwrites every string and empties every map that a value reaches.
func scribble(value any) {
	testcluster.WalkValue(reflect.ValueOf(value), nil, func(v reflect.Value, _ []string) {
		switch {
		case v.Kind() == reflect.String && v.CanSet():
			v.SetString("scribbled")
		case v.Kind() == reflect.Map && v.CanInterface():
			v.Clear()
		}
	})
}

// Several goroutines share each Compiled from its first use on, and spoil all that they get. The race detector sees any write to it.
func TestCompiledGivesWhatTheModelGives(t *testing.T) {
	clusters := []*model.Cluster{}
	for _, variant := range variants {
		clusters = append(clusters, realistic(3, variant.change))
	}
	for seed := range 30 {
		clusters = append(clusters, testcluster.Random(uint64(seed)))
	}
	for i, cluster := range clusters {
		running, _ := podwright.Render(cluster, podwright.Options{LeaderService: testcluster.Leader()})
		testcluster.SetRunning(cluster, running)
		want := outcomeOf(podwright.Input{Cluster: cluster}, running)
		compiled, err := podwright.Compile(cluster)
		if err != nil {
			t.Fatalf("cluster %d: %v", i, err)
		}
		scribble(cluster)
		scribble(compiled.Cluster())
		var users sync.WaitGroup
		for range 3 {
			users.Add(1)
			go func() {
				defer users.Done()
				for range 2 {
					got := outcomeOf(podwright.Input{Compiled: compiled}, running)
					if !reflect.DeepEqual(want, got) {
						t.Errorf("cluster %d (-model +compiled):\n%s", i, cmp.Diff(want, got))
					}
					scribble(&got)
				}
			}()
		}
		users.Wait()
	}
}

func TestCompileFindsFaultsThatShowOnlyInObjects(t *testing.T) {
	for want, change := range map[string]func(*model.Cluster){
		"spec.image": func(c *model.Cluster) { c.Spec.Image = "" },
		"spec.overlays[0]": func(c *model.Cluster) {
			c.Spec.Overlays = []model.Overlay{{
				Target: model.OverlayTarget{Kind: "Job"}, Operations: []model.OverlayOperation{{Op: model.OverlayAdd, Path: "/spec/misspelt", Value: []byte("1")}},
			}}
		},
		"hostPath": func(c *model.Cluster) {
			c.Environment.Tenant = &model.Tenant{Secrets: []string{"*"}}
			c.Spec.Pod.Volumes = []corev1.Volume{{Name: "node", VolumeSource: corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/"}}}}
		},
	} {
		if compiled, err := podwright.Compile(realistic(3, change)); compiled != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

func TestACompiledModelNeverStandsInForAnother(t *testing.T) {
	cluster := realistic(3)
	compiled := testcluster.Must(podwright.Compile(cluster))
	if _, err := podwright.Queries(podwright.Input{Cluster: cluster, Compiled: compiled}); err != nil {
		t.Error(err)
	}
	cluster.Engine.Scripts["start.sh"] += "\n"
	for reason, input := range map[string]podwright.Input{
		"the model has changed since": {Cluster: cluster, Compiled: compiled},
		"Compile did not make it":     {Compiled: &podwright.Compiled{}},
	} {
		if _, err := podwright.Queries(input); err == nil || !strings.HasPrefix(err.Error(), "compiled: ") || input.Compiled.Matches(cluster) {
			t.Errorf("%s: got %v", reason, err)
		}
	}
}
