package plan_test

import (
	"encoding/json"
	"testing"

	"github.com/podwright/podwright/plan"
)

func TestNewTakesTheWorstStatus(t *testing.T) {
	remark, wait, block := plan.Note{Status: plan.Settled}, plan.Note{Status: plan.Progressing}, plan.Note{Status: plan.Blocked}
	for _, tc := range []struct {
		reason  string
		actions []plan.Action
		notes   []plan.Note
		want    plan.Status
	}{
		{"a remark leaves a plan settled", nil, []plan.Note{remark}, plan.Settled},
		{"an action is progress", []plan.Action{{}}, []plan.Note{remark}, plan.Progressing},
		{"so is waiting", nil, []plan.Note{wait, remark}, plan.Progressing},
		{"a block outweighs what follows it", []plan.Action{{}}, []plan.Note{block, wait}, plan.Blocked},
	} {
		if got := plan.New(tc.actions, tc.notes).Status; got != tc.want {
			t.Errorf("%s: got %s, want %s", tc.reason, got, tc.want)
		}
	}
}

func TestPlanKeepsItsJSONThroughARoundTrip(t *testing.T) {
	for _, want := range []string{
		`{"status":"Settled","notes":[],"actions":[]}`,
		`{"status":"Progressing","notes":[{"status":"Settled","reason":"R","message":"m","field":"f"}],"actions":[` +
			`{"verb":"Apply","ref":{"apiVersion":"v1","kind":"Service","name":"a"},"reason":"r","object":{"apiVersion":"v1","kind":"Service"}},` +
			`{"verb":"Patch","ref":{"apiVersion":"v1","kind":"Pod","name":"a"},"reason":"r","patch":{"spec":{}},"subresource":"resize"},` +
			`{"verb":"Delete","ref":{"apiVersion":"v1","kind":"Pod","name":"a","uid":"1"},"reason":"r","replacement":{"apiVersion":"v1","kind":"Pod"}}]}`,
	} {
		var p plan.Plan
		if err := json.Unmarshal([]byte(want), &p); err != nil {
			t.Fatal(err)
		}
		if got, err := json.Marshal(plan.New(p.Actions, p.Notes)); err != nil || string(got) != want {
			t.Errorf("got %s, %v\nwant %s", got, err, want)
		}
	}
}
