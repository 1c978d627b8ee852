package main

import (
	"strings"
	"testing"
)

func TestAFirstFileRendersAndWarnsOnlyOfItsPlaceholder(t *testing.T) {
	for engine, warnings := range map[string]int{"postgres": 1, "valkey": 0} {
		file := succeed(t, "", "init", engine, "no", "-n", "1234")
		got := succeed(t, file, "validate", "-")
		if strings.Count(got, "warning: ") != warnings || strings.Count(got, "placeholder") != warnings || !strings.HasSuffix(got, "cluster 1234/no is valid\n") {
			t.Errorf("%s: %s", engine, got)
		}
		names := succeed(t, file, "render", "-", "--workload", "statefulset", "-oname")
		for _, want := range []string{"statefulset.apps/no\n", "service/no-primary\n", "cronjob.batch/no-schedule\n"} {
			if !strings.Contains(names, want) {
				t.Errorf("%s lacks %s%s", engine, want, names)
			}
		}
	}
}
