package golden_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"maps"
	"strings"
	"testing"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

var (
	seeds = flag.Uint64("seeds", 1, "how often to change each field")
	oneIn = flag.Int("one-in", 6, "which share of the changes to compare, beside any that changes a script")
)

func TestTheDocumentedTestFailsWheneverTheObjectsDiffer(t *testing.T) {
	for seed := range *seeds {
		requireEachChangeNoticed(t, testcluster.FullPostgres(), seed)
		requireEachChangeNoticed(t, testcluster.FullValkey(), seed)
	}
}

func requireEachChangeNoticed[O any](t *testing.T, in testcluster.Input[O], seed uint64) {
	options := podwright.Options{Workload: []podwright.Workload{podwright.Pods, podwright.StatefulSet}[seed%2], LeaderService: testcluster.Leader()}
	dir, old := t.TempDir(), testcluster.Must(in.Cluster())
	was := render(t, old, options.Workload)
	failure(t, "1", func(r golden.T) { golden.Folder(r, dir, was, brief(old)) })
	text, differing := testcluster.Must(json.Marshal(was)), 0
	for path, variant := range in.Variants(seed) {
		changed := testcluster.Must(variant.Cluster())
		now, err := podwright.Render(changed, options)
		if err != nil || bytes.Equal(text, testcluster.Must(json.Marshal(now))) {
			continue
		}
		if differing++; differing%*oneIn != 0 && maps.Equal(old.Engine.Scripts, changed.Engine.Scripts) {
			continue
		}
		if failure(t, "0", func(r golden.T) { golden.Folder(r, dir, now, brief(changed)) }) == "" {
			t.Errorf("seed %d: a change of %s passes", seed, path)
		}
	}
	if t.Logf("seed %d: %d changes", seed, differing); differing < 50 {
		t.Error("want at least 50 changes")
	}
}

func TestAScriptThatAnOverlayRemovesIsNoticed(t *testing.T) {
	dir, in := t.TempDir(), testcluster.FullPostgres()
	check := func(r golden.T) {
		c := testcluster.Must(in.Cluster())
		golden.Folder(r, dir, render(t, c, ""), brief(c))
	}
	failure(t, "1", check)
	in.Spec.Overlays = []model.Overlay{{
		Target: model.OverlayTarget{Kind: "ConfigMap", Name: "shop-files"}, Operations: []model.OverlayOperation{{Op: "remove", Path: "/data/wal.sh"}},
	}}
	if got := failure(t, "0", check); !strings.Contains(got, "data[wal.sh]") {
		t.Errorf("got %q", got)
	}
}
