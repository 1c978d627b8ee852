package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/podwright/podwright/internal/testcluster"
)

// asCommand makes the test's binary run as the command, so that a benchmark can measure a whole process.
const asCommand = "PODWRIGHT_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	m.Run()
}

// writeRepeated writes a numbered item many times. It holds little, since a child's peak memory starts at its parent's.
func writeRepeated(b *testing.B, path, head, item string, count int, tail string) {
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	text := bufio.NewWriter(file)
	fmt.Fprint(text, head)
	for i := range count {
		fmt.Fprintf(text, item, i)
	}
	fmt.Fprint(text, tail)
	if err := text.Flush(); err != nil {
		b.Fatal(err)
	}
}

func BenchmarkCommand(b *testing.B) {
	const (
		cluster = "---\nmetadata: {name: shop%d, namespace: store}\nengine: {postgres: {}}\nspec: {image: 'db:17', volumes: [{name: data, size: 10Gi}]}\n"
		inYAML  = "- apiVersion: v1\n  data:\n    key: value\n  kind: ConfigMap\n  metadata:\n    labels:\n      app: other\n    name: other-%d\n    namespace: store\n"
		inJSON  = `{"apiVersion": "v1", "data": {"key": "value"}, "kind": "ConfigMap", "metadata": {"labels": {"app": "other"}, "name": "other-%d", "namespace": "store"}},`
	)
	dir := b.TempDir()
	for _, count := range []int{1, 20, 500} {
		writeRepeated(b, filepath.Join(dir, fmt.Sprint(count)), "", cluster, count, "")
		writeRepeated(b, filepath.Join(dir, fmt.Sprint(count, "-new")), "", strings.Replace(cluster, "db:17", "db:17.1", 1), count, "")
	}
	writeRepeated(b, filepath.Join(dir, "100000.yaml"), "apiVersion: v1\nitems:\n", inYAML, 100_000, "kind: List\n")
	writeRepeated(b, filepath.Join(dir, "100000.json"), `{"apiVersion": "v1", "items": [`, inJSON, 99_999, strings.TrimSuffix(fmt.Sprintf(inJSON, -1), ",")+`], "kind": "List"}`)
	for _, arguments := range []string{
		"init postgres shop", "explain spec.backup", "schema",
		"validate 1", "validate 500", "validate 500 -o json", "secrets 500", "render 1", "render 500", "render 500 -o json", "render 500 -o name",
		"plan 1", "plan 1 --observed 100000.yaml", "plan 1 --observed 100000.json",
		"rehearse 1 1-new", "rehearse 20 20-new", "rehearse 20 20-new --workload statefulset",
	} {
		b.Run(arguments, func(b *testing.B) { benchProcess(b, dir, strings.Fields(arguments)...) })
	}
}

// BenchmarkFeatures times the first plan of a new cluster.
func BenchmarkFeatures(b *testing.B) {
	for _, feature := range testcluster.Features() {
		b.Run(feature.Name, func(b *testing.B) {
			dir := b.TempDir()
			file := fmt.Appendf(nil, `{"metadata": {"name": "shop", "namespace": "store"}, "engine": {"postgres": %s}, "spec": %s}`,
				testcluster.Must(json.Marshal(feature.Options)), testcluster.Must(json.Marshal(feature.Spec)))
			if err := os.WriteFile(filepath.Join(dir, "shop.json"), file, 0o600); err != nil {
				b.Fatal(err)
			}
			benchProcess(b, dir, "plan", "shop.json")
		})
	}
}

// benchProcess also reports CPU time and peak memory, which depend little on what else the machine does.
func benchProcess(b *testing.B, dir string, arguments ...string) {
	self := testcluster.Must(os.Executable())
	var cpu time.Duration
	var peakKiB int64
	for b.Loop() {
		var complaint strings.Builder
		command := exec.CommandContext(b.Context(), self, arguments...)
		command.Dir, command.Env, command.Stderr = dir, []string{asCommand + "=true"}, &complaint
		if err := command.Run(); err != nil {
			b.Fatalf("%v: %s", err, &complaint)
		}
		cpu += command.ProcessState.UserTime() + command.ProcessState.SystemTime()
		peakKiB = max(peakKiB, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	}
	b.ReportMetric(cpu.Seconds()*1000/float64(b.N), "cpu-ms")
	b.ReportMetric(float64(peakKiB)*1024/1e6, "peak-MB")
}
