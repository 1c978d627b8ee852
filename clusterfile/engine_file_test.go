package clusterfile_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
)

const sharedEngine = `name: store
primary: {by: Label, labeller: {command: [store, role]}}
ports: [{name: client, port: 7000}]
template: {spec: {containers: [{name: store, command: [store]}]}}
agentObjects: [{kind: Lease, name: $(PODWRIGHT_CLUSTER)-lock}]
rules: [{apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [$(PODWRIGHT_CLUSTER)-lock], verbs: [update]}]
`

// onEngine returns a cluster file that names a path, beside which there is only store.yaml.
func onEngine(name, path, engine string) clusterfile.File {
	return clusterfile.File{
		Name: name + ".yaml", Data: []byte("metadata: {name: " + name + "}\nspec: {image: store}\nengine:\n  file: " + path + "\n"),
		ReadEngine: func(path string) (clusterfile.File, error) {
			if path != "store.yaml" {
				return clusterfile.File{}, errors.New("no such file")
			}
			return clusterfile.File{Name: path, Data: []byte(engine)}, nil
		},
	}
}

func TestClustersShareAnEngineAndNotItsLock(t *testing.T) {
	both := onEngine("a", "store.yaml", sharedEngine)
	both.Data = append(append(both.Data, "---\n"...), onEngine("b", "store.yaml", sharedEngine).Data...)
	documents, err := clusterfile.Load(both, onEngine("c", "store.yaml", sharedEngine))
	if err != nil || len(documents) != 3 {
		t.Fatalf("got %d clusters and %v", len(documents), err)
	}
	for _, d := range documents {
		engine, want := d.Cluster.Engine, d.Cluster.Name+"-lock"
		if lock, right := engine.AgentObjects[0].Name, engine.Rules[0].ResourceNames[0]; lock != want || right != want {
			t.Errorf("got the lock %s and a right to %s, want %s", lock, right, want)
		}
	}
}

func TestAFaultOfASharedEngineIsSaidOnceWhereItIs(t *testing.T) {
	edited := func(old, with string) string { return strings.Replace(sharedEngine, old, with, 1) }
	for _, test := range []struct{ reason, engine, want string }{
		{"a misspelt field", edited("ports:", "prots:"), "store.yaml:3: prots"},
		{"an invalid value", edited("7000", "70000"), "store.yaml:3: ports[0].port"},
		{"a missing script", edited("command: [store]", "command: [/podwright/files/start.sh]"), "store.yaml:4: template.spec.containers[0].command[0]"},
		{"one lock for all", edited("$(PODWRIGHT_CLUSTER)-lock", "lock"), "store.yaml:5: agentObjects[0].name"},
		{"broken YAML", "name: [", "store.yaml:"},
		{"an empty file", "", "store.yaml: an engine's file holds one engine"},
		{"a cluster file", "engine: {file: store.yaml}", "store.yaml: an engine's file holds one engine"},
	} {
		_, err := clusterfile.Load(onEngine("a", "store.yaml", test.engine), onEngine("b", "store.yaml", test.engine))
		if err == nil || !strings.HasPrefix(err.Error(), test.want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%s: got %v, want only %s", test.reason, err, test.want)
		}
	}
}

func TestAnEngineThatCannotBeReadIsAFaultOfTheClusterFile(t *testing.T) {
	alone := onEngine("a", "store.yaml", sharedEngine)
	alone.ReadEngine = nil
	for want, file := range map[string]clusterfile.File{
		"no such file": onEngine("a", "other.yaml", ""), "is relative": onEngine("a", "/store.yaml", ""), "ends in": onEngine("a", "store", ""),
		"name the engine's file": onEngine("a", "", ""), "reads no other file": alone,
	} {
		if _, err := clusterfile.Load(file); err == nil || !strings.HasPrefix(err.Error(), "a.yaml:4: engine.file") || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALaterErrorIsLocatedInTheEnginesFile(t *testing.T) {
	documents, err := clusterfile.Load(onEngine("a", "store.yaml", strings.Replace(sharedEngine, "by: Label, labeller: {command: [store, role]}", "by: Caller", 1)))
	if err != nil {
		t.Fatal(err)
	}
	_, err = podwright.Render(documents[0].Cluster, podwright.Options{Workload: podwright.StatefulSet})
	if err = documents[0].Locate(err); err == nil || !strings.HasPrefix(err.Error(), "store.yaml:2: primary.by") {
		t.Errorf("got %v", err)
	}
}

func TestTwoClustersMayNotListOneObject(t *testing.T) {
	const engine = sharedEngine + "objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: dashboard}}]\n"
	first := onEngine("a", "store.yaml", engine)
	_, err := clusterfile.Load(first, onEngine("b", "store.yaml", engine))
	if want := `the cluster at a.yaml:1 also lists the "ConfigMap" named "dashboard"`; err == nil || !strings.HasPrefix(err.Error(), "b.yaml:1: ") || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a fault in b.yaml with %q", err, want)
	}
	elsewhere := onEngine("b", "store.yaml", engine)
	elsewhere.Data = []byte(strings.Replace(string(elsewhere.Data), "name: b", "name: b, namespace: other", 1))
	if _, err := clusterfile.Load(first, elsewhere, onEngine("c", "store.yaml", strings.Replace(engine, "dashboard", "another", 1))); err != nil {
		t.Errorf("another namespace and another name: %v", err)
	}
}
