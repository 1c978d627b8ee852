// Package process_test times the command as a whole process.
package process_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

const cluster = `---
apiVersion: podwright.dev/v1
kind: Cluster
metadata: {name: shop%d, namespace: store}
engine: {postgres: {}}
spec:
  members: %d
  image: registry.example/postgres-ha:17
  volumes: [{name: data, size: 10Gi}, {name: wal, size: 2Gi}]
  sidecars: [{container: {name: metrics, image: registry.example/exporter:1}}]
  backup:
    repository: {s3: {bucket: backups, secretName: s3}}
    schedule: "0 3 * * *"
`

// BenchmarkAgainstHelm reports how many times faster podwright render prints about 1,500 objects than
// helm template prints the same ones, from a chart that holds them as plain files.
func BenchmarkAgainstHelm(b *testing.B) {
	podwright := filepath.Join(b.TempDir(), "podwright")
	run(b, "go", "build", "-C", "../..", "-o", podwright, "./cmd/podwright")
	for _, shape := range []struct{ clusters, members int }{{1, 497}, {83, 3}} {
		var text []byte
		for i := range shape.clusters {
			text = fmt.Appendf(text, cluster, i, shape.members)
		}
		file, chart := filepath.Join(b.TempDir(), "clusters.yaml"), b.TempDir()
		write(b, file, text)
		objects := bytes.Split(run(b, podwright, "render", file), []byte("\n---\n"))
		write(b, filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: same, version: 1.0.0}"))
		for i, object := range objects {
			write(b, filepath.Join(chart, "templates", fmt.Sprint(i, ".yaml")), bytes.ReplaceAll(object, []byte("{{"), []byte(`{{"{{"}}`)))
		}
		if printed := bytes.Count(run(b, "helm", "template", chart), []byte("\n# Source: ")); printed != len(objects) {
			b.Fatalf("helm printed %d of %d objects", printed, len(objects))
		}
		for _, format := range []string{"yaml", "json"} {
			b.Run(fmt.Sprintf("%dx%d/%s", shape.clusters, shape.members, format), func(b *testing.B) {
				var helm time.Duration
				for b.Loop() {
					run(b, podwright, "render", "-o", format, file)
					b.StopTimer()
					began := time.Now()
					run(b, "helm", "template", chart)
					helm += time.Since(began)
					b.StartTimer()
				}
				b.ReportMetric(float64(len(objects)), "objects")
				b.ReportMetric(float64(helm)/float64(b.Elapsed()), "x-faster")
			})
		}
	}
}

func run(b *testing.B, program string, args ...string) []byte {
	b.Helper()
	command := exec.CommandContext(b.Context(), program, args...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		b.Fatalf("%s: %v", program, err)
	}
	return output
}

func write(b *testing.B, name string, data []byte) {
	b.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o750); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(name, data, 0o600); err != nil {
		b.Fatal(err)
	}
}
