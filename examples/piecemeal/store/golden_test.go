package store

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/plan"
)

// goldenCase is the file input.yaml.
type goldenCase struct {
	Spec Spec `json:"spec"`
	// Running is the count of the StatefulSet, whose members are ready.
	Running int32 `json:"running"`
	// Reconciles is the number that come first. What they create then exists.
	Reconciles int `json:"reconciles"`
}

// Each folder in testdata holds a store and what exists, and what the next reconcile does about it.
func TestGolden(t *testing.T) {
	inputs, err := filepath.Glob("testdata/*/input.yaml")
	if err != nil || len(inputs) == 0 {
		t.Fatalf("found %d cases: %v", len(inputs), err)
	}
	for _, input := range inputs {
		folder := filepath.Dir(input)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			var c goldenCase
			text, err := os.ReadFile(input)
			if err == nil {
				err = yaml.UnmarshalStrict(text, &c)
			}
			if err != nil {
				t.Fatal(err)
			}
			s := &Store{ObjectMeta: metav1.ObjectMeta{Name: "shop", Namespace: "store", UID: "shop-uid"}, Spec: c.Spec}
			live := runningWith(s, c.Running)
			var actions []plan.Action
			for range c.Reconciles + 1 {
				live.add(actions)
				if s.Status, actions, err = s.next(live); err != nil {
					t.Fatal(err)
				}
			}
			// The Services and the StatefulSet are applied in every reconcile, and would bury what differs.
			replicas := 0
			actions = slices.DeleteFunc(actions, func(action plan.Action) bool {
				if set, ok := action.Object.(*appsv1.StatefulSet); ok {
					replicas = int(*set.Spec.Replicas)
				}
				return action.Verb == plan.Apply
			})
			golden.Value(t, filepath.Join(folder, "next.yaml"), struct {
				Status   Status        `json:"status"`
				Actions  []plan.Action `json:"actions"`
				Replicas int           `json:"replicas,omitempty"`
			}{s.Status, actions, replicas})
		})
	}
}

func runningWith(s *Store, members int32) existing {
	live := existing{sets: []appsv1.StatefulSet{*s.statefulSet(members)}}
	for i := range members {
		claim, name := s.firstClaim(), s.Name+"-"+string('0'+i)
		claim.Name = "pg-data-" + name
		live.claims.Items = append(live.claims.Items, claim)
		live.pods.Items = append(live.pods.Items, corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: s.Namespace},
			Status:     corev1.PodStatus{Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}},
		})
	}
	return live
}

func (live *existing) add(actions []plan.Action) {
	for _, action := range actions {
		switch obj := action.Object.(type) {
		case *corev1.PersistentVolumeClaim:
			live.claims.Items = append(live.claims.Items, *obj)
		case *batchv1.Job:
			live.jobs.Items = append(live.jobs.Items, *obj)
		}
	}
}
