package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podwright/podwright/internal/decode"
)

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return name != "-" && err == nil && info.IsDir()
}

// clusterFilesIn returns the names of the cluster files in a folder and below it, in order.
func (in *input) clusterFilesIn(folder string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(relative string, entry fs.DirEntry, err error) error {
		name := filepath.Join(folder, filepath.FromSlash(relative))
		if err != nil {
			return unreadable(name, err)
		}
		hidden := relative != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden, entry.IsDir():
		case isFolder(name):
			return fmt.Errorf("%s: a link to a folder is not followed: name that folder itself, and remove the link", name)
		case slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(relative))) && !in.holdsSomethingElse(name):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// holdsSomethingElse reports whether a file is plainly no cluster file, such as a Kustomization or an engine. A file that
// is empty, broken or misspelt is taken for one and refused. If it were passed over, its cluster would count as removed.
func (in *input) holdsSomethingElse(name string) bool {
	documents, _, err := in.documents(name)
	return err == nil && len(documents) > 0 && !slices.ContainsFunc(documents, mayBeCluster)
}

func mayBeCluster(document *decode.Document) bool {
	if document.Child("engine") != nil {
		return true
	}
	version := document.Text("apiVersion")
	if version != "" && !strings.HasPrefix(version, "podwright.") {
		return false
	}
	return document.Text("kind") == "Cluster" || document.Child("spec") != nil || document.Child("metadata") != nil
}
