package repository_test

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"
)

func TestAProgramThatUsesTheLibraryStaysSmall(t *testing.T) {
	heavy := regexp.MustCompile(`client-go|controller-runtime|helm`)
	size := func(program string) float64 {
		binary := filepath.Join(t.TempDir(), program)
		// Named as a file, it is built with this module's requirements.
		build := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "testdata/programs/"+program+"/main.go")
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		info, err := buildinfo.ReadFile(binary)
		if err != nil || len(info.Deps) == 0 {
			t.Fatalf("%s lists no modules: %v", program, err)
		}
		for _, module := range info.Deps {
			if heavy.MatchString(module.Path) {
				t.Errorf("%s links %s", program, module.Path)
			}
		}
		file, err := os.Stat(binary)
		if err != nil {
			t.Fatal(err)
		}
		return float64(file.Size()) / 1e6
	}
	used, floor := size("root"), size("floor")
	t.Logf("%.1f MB against %.1f MB: %.2f times", used, floor, used/floor)
	if used > 1.55*floor {
		t.Error("want at most 1.55 times")
	}
}
