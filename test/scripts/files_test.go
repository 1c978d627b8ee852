//go:build scripts

// Package scripts_test runs the presets' scripts on real servers, as processes on this machine. The hard
// cases need many restarts and restores and no Kubernetes, so here they take seconds each.
package scripts_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright/model"
)

// nobody runs the scripts in place of root, whom PostgreSQL refuses.
const nobody = 65534

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func need(t *testing.T, remedy string, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatalf("%s is not on PATH: install %s", program, remedy)
		}
	}
}

func shop() *model.Cluster {
	return &model.Cluster{Name: "shop", Namespace: "store", Spec: model.Spec{
		Image: "unused", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("2Gi")}},
	}}
}

// openDir returns a directory that any user can write to. Unlike t.TempDir, it leaves room for a socket's name.
func openDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "podwright")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.Chmod(dir, 0o777))
	return dir
}

// runScenarios runs a file of testdata, whose arguments are a directory with the engine's files and an
// empty one to work in. It inherits only PATH, so no tool finds the developer's own servers or keys.
func runScenarios(t *testing.T, name string, engine model.Engine, env ...string) {
	files, work := openDir(t), openDir(t)
	texts := maps.Clone(engine.Scripts)
	maps.Copy(texts, engine.Declarations)
	maps.Copy(texts, engine.Files)
	maps.Copy(texts, engine.LiveFiles)
	for name, text := range texts {
		must(t, os.WriteFile(filepath.Join(files, name), []byte(text), 0o755))
	}
	scenarios, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)

	bash := exec.Command("bash", "-c", string(scenarios), name, files, work)
	bash.Dir, bash.WaitDelay = work, time.Minute
	bash.Env = append(env, "PATH="+os.Getenv("PATH"), "HOME="+work)
	if os.Geteuid() == 0 {
		bash.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	output, err := bash.CombinedOutput()
	if t.Logf("%s", output); err != nil || !strings.HasSuffix(string(output), "passed\n") {
		t.Fatalf("the scenarios did not pass: %v", err)
	}
}
