package overlay_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/overlay"
	"github.com/podwright/podwright/plan"
)

func TestTargets(t *testing.T) {
	for target, want := range map[string]bool{
		`{}`:                                     true,
		`{group: core, kind: Pod, name: shop-0}`: true,
		`{group: batch}`:                         false,
		`{kind: Service}`:                        false,
		`{kind: Pod, name: shop}`:                false,
		`{labelSelector: {}}`:                    true,
		`{labelSelector: {matchLabels: {tier: db}}}`:                                 true,
		`{labelSelector: {matchExpressions: [{key: tier, operator: DoesNotExist}]}}`: false,
	} {
		set := compile(t, `[{target: `+target+`, operations: [{op: add, path: /spec/hostname, value: h}]}]`)
		got, err := overlay.Apply(set, pod())
		if err != nil || set.Matches(pod()) != want || (got.Spec.Hostname == "h") != want || (len(set.Unmatched(pod())) == 0) != want {
			t.Errorf("%s: want a match to be %t; got %v and %v", target, want, got, err)
		}
	}
}

func TestSelectorsSeeTheLabelsThatEarlierLayersLeave(t *testing.T) {
	set := compile(t, `[
		{operations: [{op: replace, path: /metadata/labels/tier, value: cache}]},
		{target: {labelSelector: {matchLabels: {tier: db}}}, operations: [{op: add, path: /spec/hostname, value: db}]},
		{target: {labelSelector: {matchLabels: {tier: cache}}}, operations: [{op: add, path: /spec/subdomain, value: cache}]}]`,
		overlay.Func{Target: model.OverlayTarget{Kind: "Job"}, Change: func(plan.Object) error { return nil }})
	got, err := overlay.Apply(set, pod())
	if err != nil || got.Spec.Hostname != "" || got.Spec.Subdomain != "cache" {
		t.Error(got, err)
	}
	if unmatched := set.Unmatched(pod()); !slices.Equal(unmatched, []int{1, 3}) {
		t.Errorf("unmatched layers are %v", unmatched)
	}
}

func TestCompileRefusesBadLayers(t *testing.T) {
	const remove = `operations: [{op: remove, path: /a}]`
	for _, c := range []struct{ layer, path, want string }{
		{``, "operations", "at least one"},
		{`target: {group: apps/v1}, ` + remove, "target.group", "without a version"},
		{`target: {labelSelector: {matchLabels: {a: "b c"}}}, ` + remove, "target.labelSelector.matchLabels", "b c"},
		{`operations: [{op: move, path: /a}]`, "operations[0].op", "supported values"},
		{`operations: [{op: remove, path: spec.a}]`, "operations[0].path", "JSON Pointer"},
		{`operations: [{op: remove, path: /a//b}]`, "operations[0].path", "empty segment"},
		{`operations: [{op: remove, path: /a~}]`, "operations[0].path", "~0"},
		{`operations: [{op: remove, path: ` + strings.Repeat("/a", 129) + `}]`, "operations[0].path", "at most 128"},
		{`operations: [{op: add, path: /a}]`, "operations[0].value", "give a value"},
		{`operations: [{op: add, path: /a, value: null}]`, "operations[0].value", "use remove"},
		{`operations: [{op: remove, path: /a, value: 1}]`, "operations[0].value", "no value"},
		{`operations: [{op: remove, path: /a, createParents: true}]`, "operations[0].createParents", "only add"},
	} {
		_, err := overlay.Compile(parse[[]model.Overlay](t, `[{`+c.layer+`}]`), specPath)
		wantFault(t, err, "spec.overlays[0]."+c.path, c.want)
	}
	for value, want := range map[string]string{`text`: "use JSON", `{"a":1,"a":2}`: "duplicate field"} {
		operation := model.OverlayOperation{Op: model.OverlayAdd, Path: "/a", Value: []byte(value)}
		_, err := overlay.Compile([]model.Overlay{{Operations: []model.OverlayOperation{operation}}}, specPath)
		wantFault(t, err, "spec.overlays[0].operations[0].value", want)
	}
	_, err := overlay.Compile(nil, nil, overlay.Func{})
	wantFault(t, err, "funcs[0].change", "give a function")
}
