package testcluster

import "fmt"

// Adding returns, as YAML, the overlays of a spec that add a value to each object of a kind.
func Adding(kind, path, value string) string {
	return fmt.Sprintf(`overlays: [{target: {kind: %s}, operations: [{op: add, path: %q, value: %s, createParents: true}]}]`, kind, path, value)
}

// SidecarWith returns, as YAML, the sidecars of a spec that has one with more fields.
func SidecarWith(fields string) string {
	return `sidecars: [{container: {name: x, image: x, ` + fields + `}}]`
}
