package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestExplain(t *testing.T) {
	for path, want := range map[string]string{
		"":                                 "  spec <model.Spec> -required-\n",
		"spec.members":                     "FIELD: spec.members <integer>\n\nDESCRIPTION:\n    `members` is the number of database servers",
		"spec.config[cron.database_name]":  "<map of text>",
		"metadata.labels":                  "ignored",
		"spec.claims.whenScaled":           "ONE OF: Retain, Delete\n",
		"spec.pod.tolerations.key":         "kubectl explain",
		"spec.overlays.operations.value":   "<any value>",
		"engine.custom.tasks[backup]":      "  retries <integer>\n",
		"engine.postgres.roles[0].drop":    "drops the role once",
		"engine.postgres.roles.attributes": "<list of text>\nONE OF: createdb",
	} {
		if got := succeed(t, "", "explain", path); !strings.Contains(got, want) {
			t.Errorf("%q: want %q in\n%s", path, want, got)
		}
	}
}

func TestASavedSchemaIsNotTakenForAClusterFile(t *testing.T) {
	text := succeed(t, "", "schema")
	if !json.Valid([]byte(text)) || !strings.Contains(text, "json-schema.org") {
		t.Fatalf("got %.100s", text)
	}
	succeed(t, "", "validate", folderOf(t, map[string]string{"cluster.schema.json": text, "shop.yaml": shop(t)}))
}
