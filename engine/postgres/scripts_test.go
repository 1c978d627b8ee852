package postgres_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/podwright/podwright/engine/postgres"
)

func TestOnlyARecentStandbySkipsTheArchive(t *testing.T) {
	for _, test := range []struct {
		reason, path string
		age          time.Duration
		skips        bool
	}{
		{"recovery on the standby", "pg_wal/RECOVERYXLOG", time.Second, true},
		{"on one that was the standby long ago", "pg_wal/RECOVERYXLOG", time.Hour, false},
		{"pg_rewind, which needs the file", "pg_wal/000000010000000000000001", time.Second, false},
	} {
		dir := t.TempDir()
		for name, text := range map[string]string{
			"wal.sh": mustEngine(t, shop(), postgres.Options{}).Scripts["wal.sh"], "lib.sh": "echo asks; exit 1",
			"is-standby": fmt.Sprintln(time.Now().Add(-test.age).Unix()),
		} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		get := exec.CommandContext(t.Context(), "bash", dir+"/wal.sh", "get", "000000010000000000000001", test.path)
		get.Env = []string{"PGPASSFILE=" + dir + "/pgpass"}
		if output, err := get.CombinedOutput(); err == nil || (len(output) == 0) != test.skips {
			t.Errorf("%s: got %q and %v", test.reason, output, err)
		}
	}
}

func TestBarmanSpoolsWhereItMayWrite(t *testing.T) {
	const script = `source scripts/barman-cloud.sh; run_dir=$0 usage_text=$1
barman-cloud-wal-restore() { echo "$usage_text"; }; barman() { echo "$*"; }; get_wal name path`
	for usage, option := range map[string]string{"[--no-partial]": "", "[--spool-dir SPOOL_DIR]": " --spool-dir=DIR/barman"} {
		dir := t.TempDir()
		output, err := exec.CommandContext(t.Context(), "bash", "-c", script, dir, usage).CombinedOutput()
		if got := strings.ReplaceAll(string(output), dir, "DIR"); err != nil || got != "wal-restore name path"+option+"\n" {
			t.Errorf("a tool with %s is run as %q: %v", usage, got, err)
		}
	}
}

// A line of a here-document or of a string could look like a comment. agent/tests/test_source.py checks the Python.
func TestScriptsMeanTheSameWithoutTheirComments(t *testing.T) {
	parsed := func(text string) string {
		output, err := exec.CommandContext(t.Context(), "bash", "-c", "script() {\n"+text+"}; declare -f script").CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		// The SQL in the scripts loses its indentation too.
		return regexp.MustCompile(`(?m)^ +`).ReplaceAllString(string(output), "")
	}
	shipped := mustEngine(t, shop(), postgres.Options{}).Scripts
	files, err := filepath.Glob("scripts/*.sh")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no scripts: %v", err)
	}
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		text := shipped[filepath.Base(file)]
		keepsItsLines := strings.Count(text, "\n") == strings.Count(string(source), "\n")
		keepsItsShebang := strings.HasPrefix(text, "#!") == strings.HasPrefix(string(source), "#!")
		if !keepsItsLines || !keepsItsShebang || parsed(text) != parsed(string(source)) {
			t.Errorf("%s is shipped as:\n%s", file, text)
		}
	}
}
