package naming_test

import (
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/podwright/podwright/naming"
)

// These keys are stored in users' clusters, and selectors cannot change.
func TestKeysAndSelectorsAreFrozen(t *testing.T) {
	k := naming.KeysFor("")
	for got, want := range map[string]string{
		k.Cluster: "cluster", k.Component: "component", k.Member: "member", k.Volume: "volume", k.Role: "role", k.Task: "task",
		k.Digest: "digest", k.Parts: "parts", k.Owned: "owned", k.Restart: "restart", k.Settings: "settings",
	} {
		if got != "podwright.dev/"+want {
			t.Errorf("got %q, want podwright.dev/%s", got, want)
		}
	}
	k = naming.KeysFor("db.example")
	got := []map[string]string{k.ClusterSelector("shop"), k.MemberSelector("shop"), k.RoleSelector("shop", "primary")}
	want := []map[string]string{
		{"db.example/cluster": "shop"},
		{"db.example/cluster": "shop", "db.example/component": "member"},
		{"db.example/cluster": "shop", "db.example/component": "member", "db.example/role": "primary"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestHasKnowsEveryKeyAndNoOther(t *testing.T) {
	k := naming.KeysFor("db.example")
	seen := map[string]bool{}
	fields := reflect.ValueOf(k)
	for i := range fields.NumField() {
		name, key := fields.Type().Field(i).Name, fields.Field(i).String()
		if k.Has(key) != (name != "Domain") || seen[key] {
			t.Errorf("Keys.%s is %q: give it its own key, and list it in Has", name, key)
		}
		seen[key] = true
	}
	for _, key := range []string{"", "role", "db.example/scope", "podwright.dev/role"} {
		if k.Has(key) {
			t.Errorf("has %q", key)
		}
	}
}
