package driver

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"

	"github.com/podwright/podwright/plan"
)

func TestOnlyUpkeepSharesEventsAndNoTextIsLost(t *testing.T) {
	action := func(verb plan.Verb, kind, reason string) write {
		return write{Action: plan.Action{Verb: verb, Ref: plan.Ref{APIVersion: "v1", Kind: kind, Name: "a"}, Reason: reason}}
	}
	long := strings.Repeat("x", maxMessage-30)
	recorder := events.NewFakeRecorder(10)
	reporter{events: recorder, object: &corev1.ConfigMap{}}.actions([]write{
		action(plan.Apply, "Service", "new"), action(plan.Create, "Pod", "new"), action(plan.Patch, "Pod", "resized"),
		action(plan.Patch, "ConfigMap", "marked"), action(plan.Delete, "Service", "unused"), action(plan.Apply, "Secret", long),
	})
	close(recorder.Events)
	var got []string
	for event := range recorder.Events {
		got = append(got, strings.TrimPrefix(event, "Normal "))
	}
	if want := []string{
		"Apply apply Service a: new; patch ConfigMap a: marked", "Create create Pod a: new", "Patch patch Pod a: resized",
		"Delete delete Service a: unused", "Apply apply Secret a: " + long,
	}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
