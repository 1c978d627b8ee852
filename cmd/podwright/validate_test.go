package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAWarningHasItsLine(t *testing.T) {
	got := succeed(t, shop(t)+"  config:\n    huge_pages: on\n", "validate", "-")
	if !strings.HasPrefix(got, "<stdin>:13: warning: spec.config[huge_pages]: the Pod has no limit") || !strings.HasSuffix(got, "is valid\n") {
		t.Error(got)
	}
}

func TestValidatePrintsJSONWhetherOrNotTheFilesAreValid(t *testing.T) {
	const valid = `"valid": true, "clusters": [{"namespace": "store", "name": "shop"}], "errors": []`
	for _, c := range []struct {
		file, more, want string
		status           int
	}{
		{"-", "", `{` + valid + `, "warnings": []}`, 0},
		{"-", "  config: {archive_timeout: 60}", `{` + valid + `, "warnings": [{"file": "<stdin>", "line": 12, "field": "spec.config[archive_timeout]",
			"reason": "NoEffect", "message": "nothing is archived: set spec.backup, or remove this"}]}`, 0},
		{"-", "  config: {port: 1}", `{"valid": false, "clusters": [], "warnings": [], "errors": [{"file": "<stdin>", "line": 12, "field": "spec.config[port]",
			"reason": "FieldValueForbidden", "message": "Forbidden: set engine.postgres.port, which the Services follow"}]}`, 1},
		{"missing.yaml", "", `{"valid": false, "clusters": [], "warnings": [], "errors": [{"file": "missing.yaml",
			"reason": "Unreadable", "message": "cannot be read: no such file or directory"}]}`, 1},
	} {
		status, stdout, _ := call(shop(t)+c.more, "validate", c.file, "-o", "json")
		var got, want map[string]any
		if json.Unmarshal([]byte(stdout), &got) != nil || json.Unmarshal([]byte(c.want), &want) != nil || status != c.status || !cmp.Equal(want, got) {
			t.Errorf("%q: got status %d and\n%s", c.more, status, stdout)
		}
	}
}
