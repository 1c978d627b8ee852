//go:build api

// Package gitops_test runs examples/gitops as a repository of its own. It needs Git and a shell, and no API server.
package gitops_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/envsubst"
	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

type repository struct {
	*testing.T
	dir string
}

func (r repository) try(script string) (string, error) {
	cmd := exec.CommandContext(r.Context(), "sh", "-ec", script)
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (r repository) run(script string) string {
	r.Helper()
	out, err := r.try(script)
	if err != nil {
		r.Fatalf("%s: %v\n%s", script, err, out)
	}
	return out
}

func (r repository) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func TestTheExampleRepository(t *testing.T) {
	bin, r := t.TempDir(), repository{t, t.TempDir()}
	t.Setenv("BIN", bin)
	repository{t, "../../.."}.run(`go build -o "$BIN" ./cmd/podwright`)
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r.check(os.CopyFS(r.dir, os.DirFS("../../../examples/gitops")))
	r.run("git init && git config user.name test && git config user.email test@example.com && git add README.md && git commit -m first")

	if report := r.run("./render.sh && ./check.sh HEAD && git add . && git commit -m clusters"); strings.Count(report, "| added |") != 2 {
		t.Errorf("the first change should add two clusters:\n%s", report)
	}
	r.requireSecrets()
	r.requireUnchangedByFlux()

	const (
		render = " && ./render.sh"
		// commit makes the change so far the base, and revert then proposes the files as they were.
		commit = " && git add . && git commit -m base"
		revert = " && git checkout start -- ."

		major        = "sed -i s/pg17/pg18/ clusters/shop.yaml" + render
		olderRelease = "sed -i 's/terminationGracePeriodSeconds: .*/&0/' deploy/*_statefulset_shop.yaml" + commit + render
		removeAll    = "git rm clusters/*.yaml" + render
	)
	r.run("git tag start")
	for _, c := range []struct {
		reason, change, says string
		passes               bool
	}{
		{"no change", "true", "| store/shop | unchanged |", true},
		{"a schedule", "sed -i 's/0 3 /0 4 /' clusters/shop.yaml" + render, "CronJob shop-schedule is written", true},
		{"a new cluster", "podwright init valkey queue -n store >clusters/queue.yaml" + render, "| store/queue | added |", true},
		{"a forgotten render", "sed -i 's/0 3 /0 4 /' clusters/shop.yaml", "deploy/ was out of date", false},
		{"a setting", "sed -i 's/shared_buffers/work_mem/' clusters/shop.yaml" + render, "| shop-2, shop-1, shop-0 |", false},
		{"a restart that is accepted", "export ACCEPT_DISRUPTION=true && sed -i 's/shared_buffers/work_mem/' clusters/shop.yaml" + render, "| shop-2,", true},
		{"a size", "sed -i s/10Gi/20Gi/ clusters/shop.yaml" + render, "fails on: blocked", false},
		{"a dropped database", `sed -i 's/extensions: .pg_trgm./drop: true/' clusters/shop.yaml` + render, "| database search |", false},
		{"a removed cluster", "rm clusters/cache.yaml" + render, "| store/cache | removed |", false},
		{"a major version that is only called disruptive", "export ACCEPT_DISRUPTION=true && " + major, "fails on: warning", false},
		{"a major version with only its warning accepted", "export ACCEPT_WARNINGS=true && " + major, "fails on: restart", false},
		{"a major version with both labels", "export ACCEPT_DISRUPTION=true ACCEPT_WARNINGS=true && " + major, "may be another major", true},
		{"fewer backups", "sed -i 's/keep: 14/keep: 1/' clusters/shop.yaml" + render, "fails on: warning", false},
		{"another release's template", olderRelease, "- deploy/2_store_statefulset_shop.yaml", false},
		{"that template, accepted", "export ACCEPT_DISRUPTION=true && " + olderRelease, "Members may restart", true},
		{"a base with another folder", "git mv clusters databases" + commit + revert, "has deploy/ but no clusters/", false},
		{"a renamed folder", "git mv clusters databases", "cannot be read", false},
		{"a folder that is not exported", "echo 'clusters export-ignore' >.gitattributes" + commit, "| store/shop | unchanged |", true},
		{"the example in a subfolder", "mkdir sub && git mv clusters deploy *.sh sub" + commit + " && cd sub", "| store/shop | unchanged |", true},
		{"the last cluster", removeAll, "| store/shop | removed |", false},
		{"the last cluster, accepted", "export ACCEPT_DISRUPTION=true && " + removeAll, "| store/shop | removed |", true},
		{"no clusters on either side", removeAll + commit, "There are no clusters", true},
		{"a first cluster again", removeAll + commit + revert, "| store/shop | added |", true},
		{"a base that was never fetched", "./check.sh origin/main", "fatal", false},
	} {
		if report, err := r.try(c.change + " && ./check.sh HEAD"); (err == nil) != c.passes || !strings.Contains(report, c.says) {
			t.Errorf("%s: got %v, want %q in\n%s", c.reason, err, c.says, report)
		}
		r.run("git reset --hard start && git clean -fd")
	}
	if worktrees := r.run("git worktree list"); strings.Count(worktrees, "\n") != 1 {
		t.Errorf("the check leaves checkouts behind:\n%s", worktrees)
	}
}

func (r repository) requireSecrets() {
	var needed []struct {
		Namespace, Name string
		Keys            []string
	}
	r.check(json.Unmarshal([]byte(r.run("podwright secrets clusters -o json")), &needed))
	want, got := map[string][]string{}, map[string][]string{}
	for _, secret := range needed {
		want[secret.Namespace+"/"+secret.Name] = secret.Keys
	}
	for document := range strings.SplitSeq(r.run("cat secrets/store.yaml"), "\n---\n") {
		var external struct {
			Metadata metav1.ObjectMeta
			Spec     struct{ Data []struct{ SecretKey string } }
		}
		r.check(yaml.Unmarshal([]byte(document), &external))
		name := external.Metadata.Namespace + "/" + external.Metadata.Name
		for _, entry := range external.Spec.Data {
			got[name] = append(got[name], entry.SecretKey)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("-what the clusters need +the ExternalSecrets:\n%s", diff)
	}
}

// requireUnchangedByFlux does as postBuild does in its strict mode, also to a cluster with a pool and metrics.
func (r repository) requireUnchangedByFlux() {
	more := r.TempDir()
	r.Setenv("MORE", more)
	repository{r.T, "../../.."}.run(`podwright render examples/postgres/application.yaml examples/mariadb examples/valkey --output-dir "$MORE"`)
	for _, dir := range []string{filepath.Join(r.dir, "deploy"), more} {
		files, err := os.ReadDir(dir)
		r.check(err)
		shielded := 0
		for _, file := range files {
			text, err := os.ReadFile(filepath.Join(dir, file.Name()))
			r.check(err)
			var object metav1.PartialObjectMetadata
			r.check(yaml.Unmarshal(text, &object))
			after, err := envsubst.Eval(string(text), func(string) (string, bool) { return "", false })
			switch {
			case err == nil && after == string(text):
			case object.Annotations["kustomize.toolkit.fluxcd.io/substitute"] == "disabled":
				shielded++
			default:
				r.Errorf("Flux would change %s: %v", file.Name(), err)
			}
		}
		if shielded == 0 {
			r.Errorf("no object in %s needs its annotation, so the substitution has not been tried", dir)
		}
	}
}
