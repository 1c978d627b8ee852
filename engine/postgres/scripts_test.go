package postgres_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/podwright/podwright/engine/postgres"
)

func TestScriptsLeaveRoomInTheConfigMap(t *testing.T) {
	scripts := mustEngine(t, shop(), postgres.Options{}).Scripts
	text, err := json.Marshal(scripts)
	if err != nil {
		t.Fatal(err)
	}
	// Client-side apply keeps this text in an annotation, where the settings need the rest of the 256 KiB.
	if t.Logf("%d bytes as JSON", len(text)); len(text) > 210<<10 {
		t.Error("want at most 210 KiB")
	}
	for name := range scripts {
		if strings.HasPrefix(name, "test_") {
			t.Errorf("%s is shipped", name)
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
		return string(output)
	}
	shipped := mustEngine(t, shop(), postgres.Options{Pooler: &postgres.Pooler{}}).Scripts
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
