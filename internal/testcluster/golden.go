package testcluster

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/model"
)

// EachCase runs a golden case for each file that the pattern matches. A case is a folder with a small input,
// whose first line says what the case shows, and with one file for each object that is made of it.
func EachCase(t *testing.T, pattern string, check func(t *testing.T, folder string, input clusterfile.File)) {
	t.Helper()
	inputs, err := filepath.Glob(pattern)
	if err != nil || len(inputs) == 0 {
		t.Fatalf("%s matches %d cases: %v", pattern, len(inputs), err)
	}
	for _, input := range inputs {
		folder := filepath.Dir(input)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			data, err := os.ReadFile(input)
			if err != nil {
				t.Fatal(err)
			}
			check(t, folder, clusterfile.File{Name: input, Data: data})
		})
	}
}

// GoldenFiles runs cases whose result is the one file objects.yaml, since its order matters or its objects have no names.
func GoldenFiles[O any](t *testing.T, pattern string, build func(input clusterfile.File) ([]O, error)) {
	t.Helper()
	EachCase(t, pattern, func(t *testing.T, folder string, input clusterfile.File) {
		objects, err := build(input)
		if err != nil {
			t.Fatal(err)
		}
		golden.Objects(t, filepath.Join(folder, "objects.yaml"), objects)
	})
}

// GoldenFolders runs a case for each folder in dir, whose input is cluster.yaml. The stamps stay, since users' clusters
// hold them. Scripts are long, and their own tests run them.
func GoldenFolders[O any](t *testing.T, dir string, build func(*model.Cluster) ([]O, error)) {
	t.Helper()
	EachCase(t, filepath.Join(dir, "*", "cluster.yaml"), func(t *testing.T, folder string, input clusterfile.File) {
		GoldenFolder(t, folder, input, build)
	})
}

// GoldenFolder runs one such case.
func GoldenFolder[O any](t *testing.T, folder string, input clusterfile.File, build func(*model.Cluster) ([]O, error)) {
	t.Helper()
	documents, err := clusterfile.Load(input)
	if err != nil {
		t.Fatal(err)
	}
	cluster := documents[0].Cluster
	objects, err := build(cluster)
	if err != nil {
		t.Fatal(err)
	}
	golden.Folder(t, folder, objects, golden.Omit{Scripts: cluster.Engine.Scripts, Repeats: true})
}

// One returns the result of a generator that makes one object as a list.
func One[O any](object O, err error) ([]O, error) { return []O{object}, err }
