package main

import (
	"errors"
	"flag"
	"fmt"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/internal/manifest"
	"github.com/podwright/podwright/plan"
)

var functionCommand = command{
	name:    "fn",
	summary: "run as a KRM function, for Kustomize",
	help: `Usage: podwright fn [FILE...] [--workload pods|statefulset] < resource-list.yaml

Reads a ResourceList and adds the objects of clusters to it: those in the files, the one that is
its functionConfig, and those among its items, which it removes. Podwright does the same when it
gets standard input and no arguments.

Flags:
  --workload KIND   pods (the default), or statefulset

Example: list a cluster file under generators in kustomization.yaml, give it this annotation,
and run kustomize build --enable-alpha-plugins --enable-exec.

  metadata:
    annotations:
      config.kubernetes.io/function: |
        exec: {path: podwright, args: [fn, --workload, statefulset]}

Kustomize rewrites a generator's unquoted numbers and dates, so that 1.10 arrives as 1.1. Quote
them, or name the cluster file in args, under a generator of any other apiVersion.
`,
	bind: func(flags *flag.FlagSet) action {
		workload := workloadFlag(flags)
		return func(in *input, names []string) ([]byte, error) {
			lists, file, err := in.documents("-")
			if err != nil {
				return nil, err
			}
			if len(lists) != 1 || lists[0].Text("kind") != "ResourceList" {
				return nil, fmt.Errorf("%s: a KRM function reads one ResourceList: for a cluster file, run podwright render -", file.Name)
			}
			kept, embedded, err := splitResourceList(lists[0])
			if err != nil {
				return nil, err
			}
			if len(names)+len(embedded) == 0 && lists[0].Child("functionConfig") != nil && len(kept) == 0 {
				return nil, fmt.Errorf("%s: there is no cluster: give the functionConfig apiVersion podwright.dev/v1 and kind Cluster, or name a cluster file", file.Name)
			}
			for i := range embedded {
				// Kustomize runs a function in the folder of its kustomization.
				embedded[i].ReadEngine = in.enginesIn(".")
			}
			files, readErr := in.clusterFiles(names)
			documents, err := clusterfile.Load(append(files, embedded...)...)
			if err = errors.Join(readErr, err); err != nil {
				return nil, withoutLines(err, embedded)
			}
			objects, err := render(documents, podwright.Workload(*workload), observed{})
			if err != nil {
				return nil, withoutLines(err, embedded)
			}
			return resourceList(kept, objects)
		}
	},
}

func resourceList(kept [][]byte, objects []plan.Object) ([]byte, error) {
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
func splitResourceList(list *decode.Document) (kept [][]byte, clusters []clusterfile.File, err error) {
	var resources, config []*decode.Document
	if child := list.Child("functionConfig"); child != nil {
		config = child.Items()
	}
	if child := list.Child("items"); child != nil {
		// Kustomize lists a generator's config among the items too.
		resources = slices.DeleteFunc(child.Items(), func(item *decode.Document) bool {
			return len(config) == 1 && identity(item) == identity(config[0])
		})
	}
	for i, resource := range slices.Concat(resources, config) {
		text, err := yaml.Marshal(resource.Node())
		switch {
		case err != nil:
			return nil, nil, err
		case strings.HasPrefix(resource.Text("apiVersion"), "podwright.dev/"):
			clusters = append(clusters, clusterfile.File{Name: originOf(resource), Data: text})
		case i < len(resources):
			kept = append(kept, text)
		}
	}
	return kept, clusters, list.Err()
}

func identity(resource *decode.Document) [4]string {
	id := [4]string{resource.Text("apiVersion"), resource.Text("kind")}
	if metadata := resource.Child("metadata"); metadata != nil {
		id[2], id[3] = metadata.Text("namespace"), metadata.Text("name")
	}
	return id
}

// originOf stands for a file's name, which Kustomize does not pass on.
func originOf(resource *decode.Document) string {
	id := identity(resource)
	return strings.TrimSpace("cluster " + path.Join(id[2], id[3]))
}

// withoutLines drops the lines that count in the caller's rewritten copy, and so match no file.
func withoutLines(err error, embedded []clusterfile.File) error {
	for _, err := range decode.Flatten(err) {
		var fieldErr *clusterfile.Fault
		if errors.As(err, &fieldErr) && slices.ContainsFunc(embedded, func(f clusterfile.File) bool { return f.Name == fieldErr.File }) {
			fieldErr.Line = 0
		}
	}
	return err
}
