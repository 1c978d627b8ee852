package main

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/debug"
)

var versionCommand = command{
	name:    "version",
	summary: "print the version",
	help: `Usage: podwright version

Prints the versions of Podwright, of the Kubernetes types that cluster files are checked against,
and of Go.
`,
	bind: func(*flag.FlagSet) action {
		return func(_ *input, operands []string) ([]byte, error) {
			if len(operands) > 0 {
				return nil, usageError("it takes no file")
			}
			own, api := "(devel)", "(unknown)"
			if info, ok := debug.ReadBuildInfo(); ok {
				if info.Main.Version != "" {
					own = info.Main.Version
				}
				for _, module := range info.Deps {
					if module.Path == "k8s.io/api" {
						api = module.Version
					}
				}
			}
			return fmt.Appendf(nil, "podwright %s\nk8s.io/api %s\n%s %s/%s\n", own, api, runtime.Version(), runtime.GOOS, runtime.GOARCH), nil
		}
	},
}
