package ledger_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"

	"example.com/ledger"
)

func cluster(name, image string) *model.Cluster {
	return &model.Cluster{Name: name, Namespace: "store", Spec: model.Spec{
		Image:   image,
		Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("10Gi")}},
	}}
}

func books() *model.Cluster {
	c := cluster("books", "registry.example/ledger:1")
	c.Spec.Config = map[string]string{"cache_size": "1GB", "log_level": "info"}
	c.Spec.Backup = &model.Backup{Repository: model.Location{Volume: &model.VolumeLocation{ClaimName: "backups"}}}
	return c
}

func shop() *model.Cluster { return cluster("shop", "registry.example/postgres-ha:17") }

func defaultPostgres(c *model.Cluster) (model.Engine, error) {
	return postgres.Engine(c, postgres.Options{})
}

func render(t *testing.T, c *model.Cluster, preset simulate.Preset) []plan.Object {
	t.Helper()
	var err error
	if c.Engine, err = preset(c); err != nil {
		t.Fatal(err)
	}
	objects, err := podwright.Render(c, podwright.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return objects
}

// Our own scripts stay in, since we want to review them.
func TestLedgerObjects(t *testing.T) {
	golden.Folder(t, "testdata/ledger", render(t, books(), ledger.Engine), golden.Omit{Stamps: true, Repeats: true})
}

// The rest keeps the guide's figures true. You need nothing like it.

func TestThePostgresFolderIsShort(t *testing.T) {
	files, err := filepath.Glob("testdata/postgres/*")
	if err != nil {
		t.Fatal(err)
	}
	lines := 0
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		lines += strings.Count(string(text), "\n")
	}
	if t.Logf("%d lines in %d files", lines, len(files)); lines == 0 || lines >= 700 {
		t.Error("want fewer than 700")
	}
}

type recorder struct{ strings.Builder }

func (*recorder) Helper() {}

func (r *recorder) Errorf(format string, args ...any) { fmt.Fprintf(r, format+"\n", args...) }

func TestAChangedTagIsReportedInAFewLines(t *testing.T) {
	t.Setenv("UPDATE_GOLDEN", "0")
	c := shop()
	c.Spec.Image += ".1"
	objects := render(t, c, defaultPostgres)
	var failure recorder
	golden.Folder(&failure, "testdata/postgres", objects, golden.Omit{Scripts: c.Engine.Scripts, Stamps: true, Repeats: true})
	const want = `golden folder testdata/postgres: differs (-file +got):
Pod shop-0, shop-1, shop-2: spec.containers[postgres].image
  - registry.example/postgres-ha:17
  + registry.example/postgres-ha:17.1
On a running cluster this costs a restart of shop-0, shop-1, shop-2.
If the change is meant, run the test with UPDATE_GOLDEN=1
`
	if failure.String() != want {
		t.Errorf("got\n%swant\n%s", failure.String(), want)
	}
}
