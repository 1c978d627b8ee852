package clusterfile

import _ "embed" // for the schema

//go:embed cluster.schema.json
var schema string

// Schema returns the JSON Schema of a cluster file, which has each field's description.
func Schema() string { return schema }
