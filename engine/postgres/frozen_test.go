package postgres_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A resumed cluster stays its archive's owner only while the scripts read these files as they were written.
func TestAResumedClusterKnowsItsFrozenArchive(t *testing.T) {
	frozen, err := os.ReadFile("../../testdata/frozen/archive.txt")
	dir := t.TempDir()
	if err != nil || os.Mkdir(filepath.Join(dir, "data"), 0o700) != nil {
		t.Fatal("cannot set the files up:", err)
	}
	for line := range strings.Lines(string(frozen)) {
		name, text, _ := strings.Cut(line, ": ")
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const script = `POD_NAMESPACE=store PODWRIGHT_CLUSTER=shop data_dir=$0/data run_dir=$0
source scripts/owner.sh
file_of() { sed -n "s/^$1 = \"\(.*\)\"$/\1/p" agent/store.py; }
control() { echo 7300000000000000001; }
ask_archive() { cat "$0/$(file_of OWNER)"; }
owns_archive && test -f "$0/$(file_of HEARTBEAT)"`
	if output, err := exec.CommandContext(t.Context(), "bash", "-c", script, dir).CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, output)
	}
}
