package sim

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// transcript is the readable record of a run: each edit, and each plan that differs from the one before.
// A nil one records nothing.
type transcript struct {
	strings.Builder
	spec     map[string]json.RawMessage
	lastPlan string
}

func (t *transcript) text() string {
	if t == nil {
		return ""
	}
	return t.String()
}

func (t *transcript) heading(title string) {
	if t == nil {
		return
	}
	if t.Len() > 0 {
		t.WriteString("\n")
	}
	fmt.Fprintf(t, "== %s\n", title)
	t.lastPlan = ""
}

// event records something that no plan says.
func (t *transcript) event(format string, args ...any) {
	if t != nil {
		fmt.Fprintf(t, "* "+format+"\n", args...)
	}
}

// edit records the keys of the spec that have changed.
func (t *transcript) edit(title string, spec *model.Spec) {
	if t.heading(title); t == nil {
		return
	}
	var now map[string]json.RawMessage
	encoded, err := json.Marshal(spec)
	if err = errors.Join(err, json.Unmarshal(encoded, &now)); err != nil {
		t.event("%v", err)
	}
	for _, key := range slices.Sorted(maps.Keys(t.spec)) {
		if now[key] == nil {
			fmt.Fprintf(t, "spec.%s is removed\n", key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if !slices.Equal(now[key], t.spec[key]) {
			fmt.Fprintf(t, "spec.%s: %s\n", key, now[key])
		}
	}
	t.spec = now
}

func (t *transcript) plan(p plan.Plan, domain string) {
	if t == nil {
		return
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n", p.Status)
	for _, action := range p.Actions {
		fmt.Fprintf(&text, "  %s %s %s%s: %s\n", strings.ToLower(string(action.Verb)), action.Ref.Kind, action.Ref.Name, annotationsOf(action, domain), action.Reason)
	}
	for _, note := range p.Notes {
		fmt.Fprintf(&text, "  (%s) %s\n", note.Reason, note.Message)
	}
	if text.String() != t.lastPlan {
		t.lastPlan = text.String()
		t.WriteString(t.lastPlan)
	}
}

// maxAnnotation is the longest value that is worth reading.
const maxAnnotation = 30

// annotationsOf returns what an action writes on a PVC, as in " [data=filled -request]".
func annotationsOf(action plan.Action, domain string) string {
	if action.Ref.Kind != pvcKind {
		return ""
	}
	var patch objectPatch
	if action.Object != nil {
		patch.Metadata.Annotations = map[string]*string{}
		for key, value := range action.Object.GetAnnotations() {
			patch.Metadata.Annotations[key] = &value
		}
	} else if json.Unmarshal(action.Patch, &patch) != nil {
		return ""
	}
	var annotations []string
	for _, key := range slices.Sorted(maps.Keys(patch.Metadata.Annotations)) {
		name, isOurs := strings.CutPrefix(key, domain+"/")
		if !isOurs {
			continue
		}
		if value := patch.Metadata.Annotations[key]; value != nil && len(*value) > maxAnnotation {
			annotations = append(annotations, name)
		} else if value != nil {
			annotations = append(annotations, name+"="+*value)
		} else {
			annotations = append(annotations, "-"+name)
		}
	}
	if len(annotations) == 0 {
		return ""
	}
	return " [" + strings.Join(annotations, " ") + "]"
}
