package drift

import (
	"slices"
	"testing"
)

func TestResizeOnlyWhereItIsSafe(t *testing.T) {
	const cpuOnly = `{"spec":{"containers":[{"name":"db","resources":{"requests":{"cpu":"600m"}}}]}}`
	noLimits := `, limits: {cpu: "1", memory: 2Gi} => `
	for _, c := range []struct {
		reason                 string
		both, admitted, wanted []string
		patch                  string // empty for Recreate
	}{
		{reason: "a request", wanted: []string{"500m => 600m"}, patch: cpuOnly},
		{reason: "a higher memory limit", wanted: []string{"2Gi => 3Gi"}, patch: `{"spec":{"containers":[{"name":"db","resources":{"limits":{"memory":"3Gi"}}}]}}`},
		{
			reason: "a native sidecar, whose request follows its limit", wanted: []string{"100m => 50m"},
			patch: `{"spec":{"initContainers":[{"name":"side","resources":{"limits":{"cpu":"50m"},"requests":{"cpu":"50m"}}}]}}`,
		},
		{
			reason: "a namespace's default limit stays", both: []string{noLimits}, wanted: []string{"500m => 600m"},
			admitted: []string{`1Gi} => 1Gi}, limits: {cpu: 700m}`}, patch: cpuOnly,
		},
		{
			reason: "a request above a namespace's default limit", both: []string{noLimits}, wanted: []string{"500m => 800m"},
			admitted: []string{`1Gi} => 1Gi}, limits: {cpu: 700m}`},
		},
		{reason: "a lower memory limit", wanted: []string{"2Gi => 1500Mi"}},
		{reason: "a new memory limit", both: []string{noLimits}, wanted: []string{`1Gi} => 1Gi}, limits: {memory: 9Gi}`}},
		{reason: "a removed limit", wanted: []string{`cpu: "1",  => `}},
		{reason: "a limit of zero", both: []string{"500m => 0"}, wanted: []string{`cpu: "1" => cpu: 0`}},
		{reason: "another resource", wanted: []string{"2Gi => 2Gi, ephemeral-storage: 1Gi"}},
		{reason: "an ordinary init container", wanted: []string{"10m => 20m"}},
		{reason: "another change beside it", wanted: []string{"500m => 600m", "[a] => [b]"}},
		{reason: "a restart beside it", wanted: []string{"500m => 600m", "r1 => r2"}},
		{reason: "a new QoS class", both: []string{"requests: {cpu: 10m} => limits: {cpu: 10m, memory: 9Mi}", "1Gi => 2Gi"}, wanted: []string{"500m => 1"}},
		{
			reason: "the kubelet would restart the container", wanted: []string{"500m => 600m"},
			both: []string{"args: => resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}], args:"},
		},
		{reason: "a variable holds the amount", both: []string{"value: a => valueFrom: {resourceFieldRef: {resource: limits.memory}}"}, wanted: []string{"2Gi => 3Gi"}},
		{
			reason: "a variable holds another amount", both: []string{"value: a => valueFrom: {resourceFieldRef: {resource: limits.memory}}"},
			wanted: []string{"500m => 600m"}, patch: cpuOnly,
		},
		{reason: "the Pod has resources of its own", both: []string{"spec: => spec:\n  resources: {limits: {cpu: 4}}"}, wanted: []string{"500m => 600m"}},
		{reason: "Windows", both: []string{"spec: => spec:\n  os: {name: windows}"}, wanted: []string{"500m => 600m"}},
		{reason: "a webhook renamed the container", admitted: []string{"name: db => name: x"}, wanted: []string{"500m => 600m"}},
	} {
		live := stamp(t, parse(t, c.both...))
		live.Spec = parse(t, slices.Concat(c.both, c.admitted)...).Spec
		desired := parse(t, slices.Concat(c.both, c.wanted)...)
		want := Resize
		if c.patch == "" {
			want = Recreate
		}
		if got := compare(t, live, desired); got.Kind != want || string(got.ResizePatch) != c.patch {
			t.Errorf("%s: got %s with %s", c.reason, got.summary(), got.ResizePatch)
		}
		if got, err := Compare(live, desired, keys, false); err != nil || got.Kind != Recreate || got.MetadataPatch != nil {
			t.Errorf("%s, on a cluster that cannot resize: got %s, %v", c.reason, got.summary(), err)
		}
	}
}

func TestAResizeSurvivesACrashAndARevert(t *testing.T) {
	for _, c := range []struct {
		reason, change  string
		sent, canResize bool
		want            Kind
	}{
		{"CPU goes back in place", "500m => 600m", true, true, Resize},
		{"memory cannot", "2Gi => 3Gi", true, true, Recreate},
		{"memory that never grew need not", "2Gi => 3Gi", false, true, Resize},
		{"a mark alone restarts nothing", "2Gi => 3Gi", false, false, Metadata},
	} {
		original, changed := stamp(t, parse(t)), stamp(t, parse(t, c.change))
		live := original.DeepCopy()
		send(t, live, compare(t, live, changed).MetadataPatch)
		if c.sent {
			live.Spec = changed.Spec
		}
		if again := compare(t, live, changed); again.Kind != Resize || again.MetadataPatch != nil {
			t.Errorf("%s: without the revert, got %s with %s", c.reason, again.summary(), again.MetadataPatch)
		}

		got, err := Compare(live, original, keys, c.canResize)
		if err != nil || got.Kind != c.want {
			t.Fatalf("%s: got %s, %v", c.reason, got.summary(), err)
		}
		if got.Kind != Recreate {
			send(t, live, slices.Concat(got.MetadataPatch, got.ResizedPatch))
			if after := compare(t, live, original); after.Kind != None {
				t.Errorf("%s: once recorded, got %s", c.reason, after.summary())
			}
		}
	}
}
