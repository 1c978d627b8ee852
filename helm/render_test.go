package helm_test

import (
	"fmt"
	"os"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/podwright/podwright/helm"
	"github.com/podwright/podwright/plan"
)

func stack(t *testing.T) *helm.Chart {
	t.Helper()
	chart, err := helm.LoadFS(os.DirFS("testdata"), "stack")
	if err != nil {
		t.Fatal(err)
	}
	return chart
}

func options() helm.Options {
	return helm.Options{Name: "shop", Namespace: "store", KubeVersion: "v1.34.2", Values: map[string]any{"password": "given"}}
}

// summary returns the names of a release's objects, with a star on those that are create-only.
func summary(release helm.Release) string {
	var names []string
	for _, obj := range release.Objects {
		name := plan.RefOf(obj).Kind + "/" + obj.GetName()
		for _, rule := range release.Policies {
			if rule.Kind+"/"+rule.Name == name {
				name += "*"
			}
		}
		names = append(names, strings.TrimPrefix(name, "CustomResourceDefinition/"))
	}
	return strings.Join(names, " ")
}

func TestRender(t *testing.T) {
	const crds, hooks = "widgets.example.com* shards.example.com* ", " Job/migrate Job/seed*"
	chart := stack(t)
	for _, tc := range []struct {
		reason string
		change func(*helm.Options)
		want   string
	}{
		{"an unused random default does no harm", func(*helm.Options) {}, crds + "Secret/shop-stack ConfigMap/shop-stack Service/shop-cache" + hooks},
		{"a condition drops a subchart with its CRDs", func(o *helm.Options) { o.Values["cache"] = map[string]bool{"enabled": false} },
			"widgets.example.com* Secret/shop-stack ConfigMap/shop-stack" + hooks},
		{"two aliases bring their CRD once", func(o *helm.Options) { o.Values["tags"] = map[string]any{"extras": true} },
			crds + "Secret/shop-stack ConfigMap/shop-stack Service/shop-cache Service/shop-sessions" + hooks},
		{"a random object may be created once", func(o *helm.Options) { o.Values, o.KeepFirstRandom = nil, true },
			crds + "Secret/shop-stack* ConfigMap/shop-stack Service/shop-cache" + hooks},
	} {
		o := options()
		tc.change(&o)
		release, err := chart.Render(o)
		if got := summary(release); err != nil || got != tc.want {
			t.Errorf("%s: got %s, %v\nwant %s", tc.reason, got, err, tc.want)
		}
		if got := fmt.Sprint(release.SkippedHooks); got != "[Job convert Job wipe]" {
			t.Errorf("%s: skipped %s", tc.reason, got)
		}
	}
}

func TestRenderRefuses(t *testing.T) {
	chart := stack(t)
	for want, spoil := range map[string]func(*helm.Options){
		"Secret shop-stack differs on each render": func(o *helm.Options) { o.Values = nil },
		"/replicas":       func(o *helm.Options) { o.Values["replicas"] = "many" },
		"/service/port":   func(o *helm.Options) { o.Values["cache"] = map[string]any{"service": map[string]int{"port": 70000}} },
		"values: Invalid": func(o *helm.Options) { o.Values["f"] = func() {} },
		"the chart needs": func(o *helm.Options) { o.KubeVersion = "1.29.0" },
		"kubeVersion":     func(o *helm.Options) { o.KubeVersion = "" },
		"name: Invalid":   func(o *helm.Options) { o.Name = "Shop" },
	} {
		o := options()
		spoil(&o)
		if release, err := chart.Render(o); err == nil || !strings.Contains(err.Error(), want) || release.Objects != nil {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChartsThatCannotWork(t *testing.T) {
	const header, object = "apiVersion: v2\nname: c\nversion: 1.0.0\n", "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: "
	for _, tc := range []struct{ reason, metadata, template, schema, want string }{
		{reason: "a missing subchart", metadata: "dependencies: [{name: d, version: 1.0.0}]", want: "needs d"},
		{reason: "a library", metadata: "type: library", want: "library"},
		{reason: "the clock, however coarse", template: object + "a\ndata: {year: '{{ now | date \"2006\" }}'}", want: "differs on each render"},
		{reason: "a random name", template: object + "a{{ randNumeric 20 }}", want: "different name"},
		{reason: "an object without a name", template: object, want: "c/templates/t.yaml"},
		{reason: "a schema that must be fetched", schema: `{"$ref": "http://127.0.0.1:1/schema.json"}`, want: "not supported"},
	} {
		files := fstest.MapFS{"Chart.yaml": {Data: []byte(header + tc.metadata)}, "templates/t.yaml": {Data: []byte(tc.template)}}
		if tc.schema != "" {
			files["values.schema.json"] = &fstest.MapFile{Data: []byte(tc.schema)}
		}
		chart, err := helm.LoadFS(files, ".")
		if err == nil {
			_, err = chart.Render(options())
		}
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", tc.reason, err, tc.want)
		}
	}
	if _, err := helm.LoadArchive(strings.NewReader("not an archive")); err == nil {
		t.Error("text passed for an archive")
	}
}

func TestConcurrentRendersAgreeAndLeaveTheValuesAlone(t *testing.T) {
	chart, shared := stack(t), options()
	var group sync.WaitGroup
	releases := make([]helm.Release, 4)
	for i := range releases {
		group.Go(func() { releases[i], _ = chart.Render(shared) })
	}
	group.Wait()
	for _, release := range releases {
		if len(release.Objects) == 0 || !reflect.DeepEqual(release, releases[0]) {
			t.Errorf("got %v and %v", release, releases[0])
		}
	}
	if !reflect.DeepEqual(shared, options()) {
		t.Errorf("the options became %v", shared)
	}
}
