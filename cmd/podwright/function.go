package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/internal/manifest"
)

var functionCommand = command{
	name:    "fn",
	summary: "run as a KRM function, for Kustomize",
	help: `Usage: podwright fn [--workload pods|statefulset] < resource-list.yaml

Reads a ResourceList, adds the objects of the cluster that is its functionConfig, and replaces
each cluster among its items with that cluster's objects. Podwright does the same when it gets
standard input and no arguments.

Flags:
  --workload KIND   pods (the default), or statefulset

Example: list a cluster file under generators in kustomization.yaml, give it this annotation,
and run kustomize build --enable-alpha-plugins --enable-exec.

  metadata:
    annotations:
      config.kubernetes.io/function: |
        exec: {path: podwright, args: [fn, --workload, statefulset]}
`,
	bind: func(flags *flag.FlagSet) action {
		workload := workloadFlag(flags)
		return func(in *input, operands []string) ([]byte, error) {
			if len(operands) > 0 {
				return nil, usageError("it reads standard input, and takes no file")
			}
			documents, file, err := in.documents("-")
			if err != nil {
				return nil, err
			}
			if len(documents) != 1 || documents[0].Text("kind") != "ResourceList" {
				return nil, fmt.Errorf("%s: a KRM function reads one ResourceList: for a cluster file, run podwright render -", file.Name)
			}
			return function(documents[0], podwright.Workload(*workload))
		}
	},
}

func function(list *decode.Document, workload podwright.Workload) ([]byte, error) {
	kept, files, err := splitResourceList(list)
	if err != nil {
		return nil, err
	}
	documents, err := clusterfile.Load(files...)
	if err != nil {
		return nil, withoutLines(err)
	}
	objects, err := render(documents, workload, nil)
	if err != nil {
		return nil, withoutLines(err)
	}
	for _, object := range objects {
		text, err := manifest.Document(object)
		if err != nil {
			return nil, err
		}
		kept = append(kept, text)
	}
	out := []byte("apiVersion: config.kubernetes.io/v1\nkind: ResourceList\nitems:\n")
	if len(kept) == 0 {
		return append(out, "  []\n"...), nil
	}
	for _, item := range kept {
		indent := "- "
		for line := range strings.Lines(string(item)) {
			out, indent = append(append(out, indent...), line...), "  "
		}
	}
	return out, nil
}

// splitResourceList returns the items to pass on, with their comments and quotes, and the clusters.
func splitResourceList(list *decode.Document) (kept [][]byte, files []clusterfile.File, err error) {
	var resources []*decode.Document
	if items := list.Child("items"); items != nil {
		resources = items.Items()
	}
	items := len(resources)
	if config := list.Child("functionConfig"); config != nil {
		resources = append(resources, config.Items()...)
	}
	for i, resource := range resources {
		text, err := yaml.Marshal(resource.Node())
		if err != nil {
			return nil, nil, err
		}
		switch ours := strings.HasPrefix(resource.Text("apiVersion"), "podwright.dev/"); {
		case ours, i >= items && resource.Child("spec") != nil:
			files = append(files, clusterfile.File{Name: originOf(resource), Data: text})
		case i < items:
			kept = append(kept, text)
		}
	}
	return kept, files, list.Err()
}

// originOf names a resource by the file that it came from, if the caller has recorded that.
func originOf(resource *decode.Document) string {
	var path, name string
	if metadata := resource.Child("metadata"); metadata != nil {
		name = metadata.Text("name")
		if annotations := metadata.Child("annotations"); annotations != nil {
			path = cmp.Or(annotations.Text("internal.config.kubernetes.io/path"), annotations.Text("config.kubernetes.io/path"))
		}
	}
	return cmp.Or(path, strings.TrimSpace("cluster "+name))
}

// withoutLines drops lines that count in the caller's rewritten copy, and so match no file.
func withoutLines(err error) error {
	for _, err := range decode.Flatten(err) {
		if fault := new(clusterfile.Fault); errors.As(err, &fault) {
			fault.Line = 0
		}
	}
	return err
}
