package clusterfile_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/internal/manifest"
)

// FuzzLoad holds that any bytes give either clusters that can be printed, or faults with a place.
func FuzzLoad(f *testing.F) {
	for _, text := range examples(f) {
		f.Add(text)
	}
	for _, text := range []string{
		"", minimal, custom, "\xFF\xFE{\x00}\x00", "a: &a [*a]", "spec: &a {<<: [*a]}", "%YAML 1.2\n--- !!map\n? [a]\n: |+\n b\n",
		`{"kind":"List","items":[{"metadata":{"name":"\ud83d\ude00"},"engine":{"postgres":null},"spec":{"members":1e3}}]}`,
		minimal + "  overlays: [{target: {kind: Service}, operations: [{op: add, path: /spec/ports/-, value: {name: a, port: '1', targetPort: 010}}]}]\n",
		minimal + "  pod: {resources: {limits: {cpu: 1e3}}, volumes: [{name: a, secret: {secretName: a, defaultMode: 0640}}]}\n",
		minimal + "  sidecars: [{container: {name: a, image: a, livenessProbe: {tcpSocket: {port: a}}}, inheritEnv: y}]\n",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := load(text)
		if (err == nil) == (len(documents) == 0) {
			t.Fatalf("got %d clusters and error %v", len(documents), err)
		}
		if _, again := load(text); fmt.Sprint(again) != fmt.Sprint(err) {
			t.Fatalf("got %v, and then %v", err, again)
		}
		for _, err := range decode.Flatten(err) {
			if fault := new(clusterfile.Fault); !errors.As(err, &fault) || fault.File != "f" || fault.Line < 0 || fault.Line > len(text)+1 {
				t.Fatalf("the fault has no place in the file: %v", err)
			}
		}
		for _, d := range documents {
			// Render may refuse what needs an operator.
			if objects, err := podwright.Render(d.Cluster, podwright.Options{}); err == nil {
				if _, err := manifest.YAML(objects); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
