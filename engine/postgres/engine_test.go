package postgres_test

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/model"
)

func shop() *model.Cluster {
	return &model.Cluster{Name: "shop", Namespace: "store", Spec: model.Spec{
		Image:   "registry.example/postgres-ha:17",
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("12Gi")}},
	}}
}

func mustEngine(t *testing.T, cluster *model.Cluster, options postgres.Options) model.Engine {
	t.Helper()
	engine, err := postgres.Engine(cluster, options)
	if err != nil {
		t.Fatal(err)
	}
	return engine
}

// requireFault checks that the preset reports one fault, at a path and with a remedy, and returns nothing.
func requireFault(t *testing.T, cluster *model.Cluster, options postgres.Options, path, remedy string) {
	t.Helper()
	engine, err := postgres.Engine(cluster, options)
	if faults := invalid.Fields(err); len(faults) != 1 || faults[0].Field != path || !strings.Contains(faults[0].Detail, remedy) {
		t.Errorf("got %v, want one fault at %s that says %q", err, path, remedy)
	}
	if diff := cmp.Diff(model.Engine{}, engine); diff != "" {
		t.Errorf("an error came with a result:\n%s", diff)
	}
}

func TestEngineDefaults(t *testing.T) {
	engine := mustEngine(t, shop(), postgres.Options{})
	engine.MadeFor, engine.Scripts, engine.OptionalScripts = "", nil, nil
	golden.Value(t, "testdata/default.yaml", engine)
}

func TestEngineIsPure(t *testing.T) {
	input := func() (*model.Cluster, postgres.Options) {
		cluster := shop()
		cluster.Spec.Config = map[string]string{"Work_Mem": "8MB", "shared_buffers": "1GB"}
		return cluster, postgres.Options{
			Synchronous: &postgres.Synchronous{}, HBA: []string{"host all all all reject"}, MaxFailoverLag: ptr.To(resource.MustParse("2Mi")),
		}
	}
	cluster, options := input()
	first, second := mustEngine(t, cluster, options), mustEngine(t, cluster, options)
	wantCluster, wantOptions := input()
	if diff := cmp.Diff(first, second) + cmp.Diff(wantCluster, cluster) + cmp.Diff(wantOptions, options); diff != "" {
		t.Error(diff)
	}
}

func TestEngineNeedsACluster(t *testing.T) {
	var fault *field.Error
	if _, err := postgres.Engine(nil, postgres.Options{}); !errors.As(err, &fault) {
		t.Errorf("got %v, want a field error", err)
	}
	// The core says what an empty cluster lacks.
	mustEngine(t, &model.Cluster{}, postgres.Options{})
}

func TestEngineIsRefusedForAChangedCluster(t *testing.T) {
	cluster := shop()
	cluster.Engine = mustEngine(t, cluster, postgres.Options{})
	if _, err := podwright.Render(cluster, podwright.Options{}); err != nil {
		t.Fatal(err)
	}
	cluster.Spec.Config = map[string]string{"work_mem": "8MB"}
	if _, err := podwright.Render(cluster, podwright.Options{}); err == nil {
		t.Error("a stale engine was rendered")
	}
}

func TestEngineShipsEveryScriptThatItNames(t *testing.T) {
	engine := mustEngine(t, shop(), postgres.Options{Roles: []postgres.Role{{Name: "web"}}})
	main := engine.Template.Spec.Containers[0]
	texts := slices.Concat(main.Command, slices.Collect(maps.Values(engine.Files)), slices.Collect(maps.Values(engine.Scripts)))
	for _, task := range engine.Tasks {
		texts = append(texts, task.Container.Command...)
	}
	named := regexp.MustCompile(`(?:/podwright/files/|\$files/|\bagent |FILES / ")([\w-]+\.(?:sh|py|json|conf))`).FindAllStringSubmatch(strings.Join(texts, "\n"), -1)
	if len(named) < 10 {
		t.Fatalf("found only %d references", len(named))
	}
	for _, match := range named {
		if name := match[1]; engine.Scripts[name]+engine.Declarations[name]+engine.Files[name]+engine.LiveFiles[name] == "" {
			t.Errorf("%s is named but not shipped", name)
		}
	}
}

func TestEngineChanges(t *testing.T) {
	setting := func(name, value string) func(*model.Spec, *postgres.Options) {
		return func(spec *model.Spec, _ *postgres.Options) { spec.Config = map[string]string{name: value} }
	}
	tests := map[string]struct {
		change           func(*model.Spec, *postgres.Options)
		restarts, reload bool
	}{
		"a reloadable setting":           {setting("work_mem", "8MB"), false, true},
		"a setting read at start":        {setting("MAX_connections", "200"), true, true},
		"a default spelt out":            {setting("max_connections", "100"), false, false},
		"an unknown extension's setting": {setting("cron.database_name", "app"), true, true},
		"a known extension's setting":    {setting("auto_explain.log_min_duration", "1s"), false, true},
		"synchronous replication":        {func(_ *model.Spec, o *postgres.Options) { o.Synchronous = &postgres.Synchronous{} }, false, true},
		"an HBA line":                    {func(_ *model.Spec, o *postgres.Options) { o.HBA = []string{"host app app all md5"} }, false, true},
		"a shorter wait":                 {func(_ *model.Spec, o *postgres.Options) { o.Timings.LoopWaitSeconds = 5 }, false, true},
		"a restricted superuser":         {func(_ *model.Spec, o *postgres.Options) { o.RestrictSuperuser = true }, true, false},
		"a named primary":                {func(s *model.Spec, _ *postgres.Options) { s.Primary = ptr.To[int32](1) }, false, false},
		"the port":                       {func(_ *model.Spec, o *postgres.Options) { o.Port = 6432 }, true, false},
		"scaling to 28 members":          {func(s *model.Spec, _ *postgres.Options) { s.Members = ptr.To[int32](28) }, false, false},
		"outgrowing the WAL senders":     {func(s *model.Spec, _ *postgres.Options) { s.Members = ptr.To[int32](29) }, true, true},
		"a grown volume":                 {func(s *model.Spec, _ *postgres.Options) { s.Volumes[0].Size = resource.MustParse("1Ti") }, false, true},
	}
	before := mustEngine(t, shop(), postgres.Options{})
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			cluster, options := shop(), postgres.Options{}
			test.change(&cluster.Spec, &options)
			after := mustEngine(t, cluster, options)
			restarts := !cmp.Equal(before.Files, after.Files) || !cmp.Equal(before.Template, after.Template)
			if reload := !cmp.Equal(before.LiveFiles, after.LiveFiles); restarts != test.restarts || reload != test.reload {
				t.Errorf("restarts: %t, reloads: %t; want %t and %t", restarts, reload, test.restarts, test.reload)
			}
		})
	}
}
