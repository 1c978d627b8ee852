package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// items reads a List or a ResourceList as kubectl would.
func items(t *testing.T, text string) []map[string]any {
	t.Helper()
	var list struct{ Items []map[string]any }
	if err := yaml.Unmarshal([]byte(text), &list); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return list.Items
}

func names(objects []map[string]any, kind string) string {
	var found []string
	for _, object := range objects {
		if u := (unstructured.Unstructured{Object: object}); u.GetKind() == kind {
			found = append(found, u.GetName())
		}
	}
	return strings.Join(found, " ")
}

func TestYAMLAndJSONHoldTheSameObjects(t *testing.T) {
	var fromYAML []map[string]any
	for document := range strings.SplitSeq(succeed(t, "", "render", shopFile), "\n---\n") {
		var object map[string]any
		if err := yaml.Unmarshal([]byte(document+"\n"), &object); err != nil {
			t.Fatal(err)
		}
		fromYAML = append(fromYAML, object)
	}
	if diff := cmp.Diff(fromYAML, items(t, succeed(t, "", "render", shopFile, "-o", "json"))); diff != "" || names(fromYAML, "Pod") != "shop-0 shop-1" {
		t.Errorf("the Pods are %q; %s", names(fromYAML, "Pod"), diff)
	}
}

func TestFlagsStandAnywhere(t *testing.T) {
	other := strings.Replace(shop(t), "name: shop", "name: blog", 1)
	for _, args := range []string{
		"render -o json --workload statefulset F -",
		"render F - --output=json --workload=StatefulSet",
		"render F -ojson - -workload statefulset",
		"render -o=json --workload statefulset -- F -",
	} {
		objects := items(t, succeed(t, other, strings.Fields(strings.Replace(args, "F", shopFile, 1))...))
		if got := names(objects, "StatefulSet") + names(objects, "Pod"); got != "shop blog" {
			t.Errorf("%s: got %q", args, got)
		}
	}
}

func TestEndpointsModeTakesTheObservedLeaderService(t *testing.T) {
	file := write(t, strings.Replace(shop(t), "postgres: {}", "postgres: {useEndpoints: true}", 1))
	if status, _, stderr := call("", "render", file); status != exitInput || !strings.Contains(stderr, "--observed") {
		t.Errorf("without it: status %d, %s", status, stderr)
	}
	got := succeed(t, "{apiVersion: v1, kind: Service, metadata: {name: shop-ha}, spec: {clusterIP: 192.0.2.10, clusterIPs: [192.0.2.10]}}",
		"render", file, "--observed", "-")
	if !strings.Contains(got, "kind: EndpointSlice") || !strings.Contains(got, "192.0.2.10") {
		t.Errorf("no EndpointSlice holds the address:\n%s", got)
	}
}
