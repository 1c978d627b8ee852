// Package helm renders a Helm chart into objects for the component package, with
// Helm's own engine and without a cluster, a network or a release record.
//
// Load a chart once with [LoadFS] or [LoadArchive], and call [Chart.Render] on
// each reconcile. The objects are those of "helm template --include-crds
// --skip-tests", less the hooks that have no meaning without releases.
package helm

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/ignore"
)

// Chart is a chart's files. It never changes, so it is safe for concurrent use.
type Chart struct {
	files []archive.BufferedFile
}

// LoadFS reads the chart in the folder dir of files, obeying its .helmignore.
//
// Embed a chart with "//go:embed all:chart". Without "all:", Go leaves out
// files such as _helpers.tpl.
func LoadFS(files fs.FS, dir string) (*Chart, error) {
	root, err := fs.Sub(files, dir)
	if err != nil {
		return nil, fmt.Errorf("load chart: %w", err)
	}
	read, err := readFiles(root)
	if err != nil {
		return nil, fmt.Errorf("load chart %s: %w", dir, err)
	}
	return newChart(read)
}

// LoadArchive reads a chart as "helm package" writes it.
func LoadArchive(tgz io.Reader) (*Chart, error) {
	read, err := archive.LoadArchiveFiles(tgz)
	if err != nil {
		return nil, fmt.Errorf("load chart archive: %w", err)
	}
	return newChart(read)
}

func readFiles(root fs.FS) ([]*archive.BufferedFile, error) {
	patterns, err := fs.ReadFile(root, ignore.HelmIgnore)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	rules, err := ignore.Parse(bytes.NewReader(patterns))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", ignore.HelmIgnore, err)
	}
	rules.AddDefaults()
	var files []*archive.BufferedFile
	err = fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		ignored := rules.Ignore(name, info)
		if ignored && entry.IsDir() {
			return fs.SkipDir
		}
		if ignored || entry.IsDir() {
			return nil
		}
		data, err := fs.ReadFile(root, name)
		files = append(files, &archive.BufferedFile{Name: name, Data: bytes.TrimPrefix(data, []byte("\ufeff"))})
		return err
	})
	return files, err
}

func newChart(files []*archive.BufferedFile) (*Chart, error) {
	c := &Chart{}
	for _, file := range files {
		c.files = append(c.files, *file)
	}
	loaded, err := c.load()
	if err != nil {
		return nil, err
	}
	if loaded.Metadata.Type == "library" {
		return nil, fmt.Errorf("chart %s is a library, which cannot be installed", loaded.Name())
	}
	if err := checkDependencies(loaded); err != nil {
		return nil, err
	}
	return c, nil
}

// load parses the files afresh, because rendering changes the parsed chart.
func (c *Chart) load() (*chart.Chart, error) {
	files := make([]*archive.BufferedFile, len(c.files))
	for i, file := range c.files {
		files[i] = &file
	}
	loaded, err := loader.LoadFiles(files)
	if err != nil {
		return nil, fmt.Errorf("load chart: %w", err)
	}
	return loaded, nil
}

// checkDependencies refuses a missing subchart, which would render as nothing
// and have its objects pruned.
func checkDependencies(parent *chart.Chart) error {
	for _, dependency := range parent.Metadata.Dependencies {
		if !slices.ContainsFunc(parent.Dependencies(), func(sub *chart.Chart) bool { return sub.Name() == dependency.Name }) {
			return fmt.Errorf(`chart %s needs %s, which is not in its charts/ folder: run "helm dependency build"`, parent.Name(), dependency.Name)
		}
	}
	return nil
}
