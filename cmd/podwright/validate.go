package main

import (
	"flag"
	"fmt"

	"github.com/podwright/podwright/model"
)

var validateCommand = command{
	name:    "validate",
	summary: "print every fault of cluster files",
	help: `Usage: podwright validate FILE...

Prints every fault to standard error, as file:line: field: message, and exits with 1 if there is
one. It accepts the clusters that only plan can bring about, such as one with a restore.

Examples:
  podwright validate clusters/*.yaml
  envsubst < template.yaml | podwright validate -
`,
	bind: func(*flag.FlagSet) action {
		return func(in *input, files []string) ([]byte, error) {
			documents, err := in.clusters(files)
			if err != nil {
				return nil, err
			}
			var out []byte
			for _, document := range documents {
				out = fmt.Appendf(out, "cluster %s/%s is valid\n", namespaceOf(document.Cluster), document.Cluster.Name)
			}
			return out, nil
		}
	},
}

func namespaceOf(cluster *model.Cluster) string {
	return model.Default(&model.Cluster{Namespace: cluster.Namespace}).Namespace
}
