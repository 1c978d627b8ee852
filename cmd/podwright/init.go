package main

import (
	"embed"
	"flag"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

//go:embed starters/*.yaml
var starters embed.FS

var initCommand = command{
	name:    "init",
	summary: "print a first cluster file",
	help: `Usage: podwright init postgres|valkey NAME [-n NAMESPACE]

Prints a cluster file for production: three members, TLS, a memory limit and scheduled backups.
For PostgreSQL, put your own bucket in it. Until then podwright validate warns of that line.

Flags:
  -n, --namespace NAME   the cluster's namespace; by default, default

Example:
  podwright init postgres shop -n store > shop.yaml
`,
	bind: func(flags *flag.FlagSet) action {
		namespace := flags.String("namespace", "default", "")
		flags.StringVar(namespace, "n", *namespace, "")
		return func(_ *input, operands []string) ([]byte, error) {
			if len(operands) != 2 {
				return nil, usageError("give the engine and the cluster's name, as in podwright init postgres shop")
			}
			starter, err := starters.ReadFile("starters/" + operands[0] + ".yaml")
			if err != nil {
				return nil, usagef("there is no engine %q: use postgres or valkey", operands[0])
			}
			for _, name := range []string{operands[1], *namespace} {
				// Such a name needs no quotes either, unless YAML takes it for nothing.
				if len(validation.IsDNS1123Label(name)) > 0 || name == "null" {
					return nil, usagef("%q will not do as a name: use up to 63 lower-case letters, digits and hyphens, as in shop-eu", name)
				}
			}
			return []byte(strings.NewReplacer("$NAMESPACE", *namespace, "$NAME", operands[1]).Replace(string(starter))), nil
		}
	},
}
