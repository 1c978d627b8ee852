package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const listHeader = "apiVersion: config.kubernetes.io/v1\nkind: ResourceList\n"

func indented(text string) string { return "\n    " + strings.ReplaceAll(text, "\n", "\n    ") + "\n" }

func TestFunctionGivesWhatRenderDoes(t *testing.T) {
	cluster := indented(shop(t))
	want := items(t, succeed(t, "", "render", shopFile, "-o", "json"))
	for _, c := range []struct{ reason, args, list string }{
		{"from its config, with no arguments", "", "items: []\nfunctionConfig:" + cluster},
		{"from an item", "fn", "items:\n-" + cluster},
		{"once, where the config is an item too", "fn", "items:\n-" + cluster + "functionConfig:" + cluster},
		{"from a file", "fn " + shopFile, "items: [&a {apiVersion: a/v1, kind: A}]\nfunctionConfig: *a"},
	} {
		if diff := cmp.Diff(want, items(t, succeed(t, listHeader+c.list, strings.Fields(c.args)...))); diff != "" {
			t.Errorf("%s: %.1000s", c.reason, diff)
		}
	}
}

func TestFunctionPassesOtherItemsOnAsWritten(t *testing.T) {
	const list = listHeader + "items:\n- kind: Pod # ours\n  mode: 0640\n  word: 'on'\n"
	if got := succeed(t, list); got != list {
		t.Errorf("got\n%s", got)
	}
	if got := items(t, succeed(t, listHeader)); len(got) > 0 {
		t.Errorf("an empty list became %v", got)
	}
}

func TestFunctionFaults(t *testing.T) {
	for _, c := range []struct{ reason, list, want string }{
		{"lines of a rewritten copy would mislead", "functionConfig:" + indented(shop(t)+"  member: 1"), "cluster store/shop: spec.member: "},
		{"generating nothing is no success", "functionConfig: {apiVersion: a/v1, kind: Cluster}", "<stdin>: there is no cluster"},
	} {
		if status, stdout, stderr := call(listHeader + c.list); status != exitInput || stdout != "" || !strings.HasPrefix(stderr, c.want) {
			t.Errorf("%s: status %d, %s", c.reason, status, stderr)
		}
	}
}
