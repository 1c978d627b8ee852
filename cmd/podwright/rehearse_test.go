package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/golden"
)

func retagged(t *testing.T) string {
	t.Helper()
	return strings.Replace(shop(t), ":17", ":17.1", 1)
}

func TestARehearsalReadsLikeATimeline(t *testing.T) {
	golden.Text(t, "testdata/rehearsal.txt", succeed(t, retagged(t), "rehearse", shopFile, "-"))
}

func TestTheKeysOfARehearsal(t *testing.T) {
	var got map[string]any
	if err := json.Unmarshal([]byte(succeed(t, retagged(t), "rehearse", shopFile, "-", "-ojson", "--primary", "shop-1")), &got); err != nil {
		t.Fatal(err)
	}
	if steps, _ := got["steps"].([]any); len(steps) == 0 {
		t.Error("there are no steps")
	}
	if clusters, _ := got["clusters"].([]any); len(clusters) != 1 {
		t.Errorf("the clusters are %v", clusters)
	}
	delete(got, "steps")
	delete(got, "clusters")
	want := map[string]any{
		"status": "Settled", "notes": []any{}, "restarts": []any{"shop-0", "shop-1"}, "stops": []any{}, "switchovers": 1.0,
		"deletedClaims": []any{}, "overwrittenClaims": []any{}, "drops": []any{}, "workload": "pods",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFailOnKeepsTheReport(t *testing.T) {
	smaller := strings.Replace(shop(t), "members: 2", "members: 1", 1)
	for _, c := range []struct{ reason, changed, met string }{
		{"no change", shop(t), ""},
		{"a tag", retagged(t), "restart,switchover"},
		{"fewer members", smaller, "stop"},
		{"fewer members and PVCs", smaller + "  claims: {whenScaled: Delete}\n", "delete,stop"},
		{"a dropped database", strings.Replace(shop(t), "postgres: {}", "postgres: {databases: [{name: search, drop: true}]}", 1), "delete"},
		{"a major version", strings.Replace(shop(t), ":17", ":18", 1), "restart,switchover,warning"},
		{"a paused rollout", retagged(t) + "  rollout: {paused: true}\n", "blocked"},
	} {
		status, stdout, stderr := call(c.changed, "rehearse", shopFile, "-", "--fail-on", "restart,delete", "--fail-on=stop,switchover,blocked,warning")
		_, met, _ := strings.Cut(strings.TrimSpace(stderr), "--fail-on ")
		if met != c.met || (status == 0) != (c.met == "") || status > 1 || !strings.Contains(stdout, "Switchovers:") {
			t.Errorf("%s: got status %d, %q and\n%s", c.reason, status, stderr, stdout)
		}
	}
	if status, stdout, _ := call(shop(t)+"  claims: {whenDeleted: Delete}\n", "rehearse", "-", "--deleting", "--fail-on", "delete"); status != 1 || !strings.Contains(stdout, "data-shop-1") {
		t.Errorf("a teardown: got status %d and\n%s", status, stdout)
	}
}

func TestRehearsingFolders(t *testing.T) {
	marked := strings.Replace(named(t, "blog"), "postgres: {}", "postgres: {databases: [{name: '<!-- a|b', drop: true}]}", 1)
	old := folderOf(t, map[string]string{"shop.yaml": shop(t), "more.yaml": named(t, "blog") + "---\n" + named(t, "wiki"), "mail.yaml": named(t, "mail")})
	changed := folderOf(t, map[string]string{
		"shop.yaml": strings.Replace(shop(t), "10Gi", "20Gi", 1), "blog.yaml": marked + "  config: {work_mem: 8MB}", "news.yaml": named(t, "news"), "moved/mail.yaml": named(t, "mail"),
	})
	for _, format := range []string{"text", "markdown", "json"} {
		status, stdout, stderr := call("", "rehearse", old, changed, "--workload=statefulset", "--primary=blog-1,shop-0", "--fail-on=blocked,warning", "-o", format)
		if status != 1 || !strings.HasSuffix(stderr, "--fail-on blocked\n") {
			t.Errorf("%s: got status %d and %q", format, status, stderr)
		}
		golden.Text(t, "testdata/folders."+format+".txt", stdout)
	}
}

func TestAnAddedClusterPassesTheGateAndARenamedOneDoesNot(t *testing.T) {
	one := folderOf(t, map[string]string{"shop.yaml": shop(t)})
	for _, workload := range []string{"pods", "statefulset"} {
		gate := func(old, changed string) (int, string, string) {
			return call("", "rehearse", old, changed, "--workload", workload, "--fail-on", "restart,switchover,delete,blocked,warning")
		}
		if status, stdout, stderr := gate(t.TempDir(), one); status != 0 || !strings.Contains(stdout, "store/shop is added") || !strings.Contains(stdout, "shop-1 starts") {
			t.Errorf("%s: got status %d, %q and\n%s", workload, status, stderr, stdout)
		}
		if status, _, stderr := gate(one, folderOf(t, map[string]string{"shop.yaml": named(t, "store")})); status != 1 || !strings.HasSuffix(stderr, "--fail-on delete\n") {
			t.Errorf("%s: got status %d and %q", workload, status, stderr)
		}
	}
}
