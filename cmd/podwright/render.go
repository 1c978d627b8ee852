package main

import (
	"errors"
	"flag"
	"fmt"
	"strings"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/manifest"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

var renderCommand = command{
	name:    "render",
	summary: "print the objects of running clusters",
	help: `Usage: podwright render FILE... [-o yaml|json|name] [--workload pods|statefulset] [--observed FILE]
                        [--output-dir DIR]

Prints the objects of each cluster, in the order in which to apply them. It refuses a cluster
that takes steps in sequence, such as a restore: see podwright help plan.

Flags:
  -o, --output FORMAT   yaml (the default), json for a v1 List, or name for one line on each object
  --workload KIND       pods (the default), or statefulset. Choose statefulset if you run no
                        operator, since nothing else replaces an evicted Pod
  --observed FILE       what kubectl get services -o yaml prints. Only an engine whose agent
                        writes Endpoints needs it, for the leader Service's address
  --output-dir DIR      write one YAML file for each object there, and remove the files that an
                        earlier run wrote for objects which these clusters do not have. With
                        /dev/null as the only FILE, it removes all of those

Examples:
  podwright render cluster.yaml --workload statefulset | kubectl apply --server-side -f -
  podwright render -o json shop.yaml blog.yaml > objects.json
  podwright render shop.yaml blog.yaml --workload statefulset --output-dir deploy
`,
	bind: func(flags *flag.FlagSet) action {
		output, workload, observedFile := outputFlag(flags, "yaml", "json", "name"), workloadFlag(flags), fileFlag(flags, "observed")
		dir := fileFlag(flags, "output-dir")
		return func(in *input, files []string) ([]byte, error) {
			if *dir != "" && *output != "yaml" {
				return nil, usageError("--output-dir writes YAML, where a comment says who wrote each file: leave -o out")
			}
			if *dir != "" && len(files) == 1 && isNull(files[0]) {
				return writeFolder(*dir, nil)
			}
			documents, loadErr := in.clusters(files)
			seen, observedErr := in.observed(*observedFile, everyService)
			if err := errors.Join(loadErr, observedErr); err != nil {
				return nil, err
			}
			objects, err := render(documents, podwright.Workload(*workload), seen)
			if err != nil {
				return nil, err
			}
			if *dir != "" {
				return writeFolder(*dir, objects)
			}
			switch *output {
			case "json":
				return nil, manifest.WriteJSON(in.stdout, objects)
			case "name":
				return objectNames(objects), nil
			}
			return nil, manifest.WriteYAML(in.stdout, objects)
		}
	},
}

// objectNames lists objects as kubectl does.
func objectNames(objects []plan.Object) []byte {
	var out []byte
	for _, object := range objects {
		out = fmt.Appendf(out, "%s/%s\n", strings.ToLower(plan.RefOf(object).GroupKind().String()), object.GetName())
	}
	return out
}

func render(documents []clusterfile.Document, workload podwright.Workload, seen observed) ([]plan.Object, error) {
	var all, objects []plan.Object
	var errs []error
	for _, document := range documents {
		leader, err := seen.leaderService(document.Cluster)
		if err == nil {
			objects, err = podwright.Render(document.Cluster, podwright.Options{Workload: workload, LeaderService: leader})
		}
		if err != nil && leader == nil && document.Cluster.Engine.Primary.By == model.ByEndpoints {
			err = errors.Join(err, fmt.Errorf("this engine needs the live Service %s in --observed: podwright plan gives the objects to create first",
				naming.Scope(document.Cluster.Name)))
		}
		all, errs = append(all, objects...), append(errs, document.Locate(err))
	}
	return all, errors.Join(errs...)
}
