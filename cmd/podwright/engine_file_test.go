package main

import (
	"strings"
	"testing"
)

func TestAnEnginesFileIsFoundFromEachClusterFile(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"store.yaml":  "{name: store, primary: {by: Caller}, ports: [{name: a, port: 1}], template: {spec: {containers: [{name: a}]}}}",
		"a.yaml":      "{metadata: {name: a}, spec: {image: store}, engine: {file: store.yaml}}",
		"team/b.yaml": "{metadata: {name: b}, spec: {image: store}, engine: {file: ../store.yaml}}",
	})
	if got, want := succeed(t, "", "validate", dir), "cluster default/a is valid\ncluster default/b is valid\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheMongoDBExampleIsValidAndNeedsPlans(t *testing.T) {
	const example = "../../examples/mongodb"
	succeed(t, "", "validate", example)
	if status, stdout, stderr := call("", "render", example); status != 1 || stdout != "" || !strings.Contains(stderr, "podwright plan") {
		t.Errorf("got status %d and %q", status, stderr)
	}
}

func TestAnEnginesFileIsNeitherAClusterNorReadForStandardInput(t *testing.T) {
	for want, args := range map[string][]string{
		"this is an engine":            {"validate", "../../examples/mongodb/mongodb.yaml"},
		"standard input has no folder": {"validate", "-"},
	} {
		status, _, stderr := call("{metadata: {name: a}, spec: {image: a}, engine: {file: ../../examples/mongodb/mongodb.yaml}}", args...)
		if status != 1 || !strings.Contains(stderr, want) || strings.Count(stderr, "\n") != 1 {
			t.Errorf("got status %d and %q, want only %q", status, stderr, want)
		}
	}
}
