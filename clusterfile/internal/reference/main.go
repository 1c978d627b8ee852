// Command reference writes the cluster file's JSON Schema, its field reference and the table of tenants' bounds
// from the Go types and their comments. go generate runs it in the directory clusterfile.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"reflect"

	"github.com/podwright/podwright/clusterfile/internal/format"
)

func main() {
	schemaFile := flag.String("schema", "", "the JSON Schema to write")
	markdownFile := flag.String("markdown", "", "the field reference to write")
	specBoundsFile := flag.String("spec-bounds", "", "the Go table of the spec's bounds to write")
	postgresBoundsFile := flag.String("postgres-bounds", "", "the same for the options of PostgreSQL")
	flag.Parse()

	root := reflect.TypeFor[format.Cluster]()
	docs, err := readComments("..", ownStructs(root))
	if err != nil {
		log.Fatal(err)
	}
	schema, err := writeSchema(root, docs)
	if err != nil {
		log.Fatal(err)
	}
	specBounds, specErr := writeBounds(root, docs, "model", "tenant", "specBounds")
	postgresBounds, postgresErr := writeBounds(root, docs, "postgres", "postgres", "optionBounds")
	if err := errors.Join(specErr, postgresErr); err != nil {
		log.Fatal(err)
	}
	for name, text := range map[string][]byte{
		*schemaFile: schema, *markdownFile: writeMarkdown(root, docs), *specBoundsFile: specBounds, *postgresBoundsFile: postgresBounds,
	} {
		if err := os.WriteFile(name, text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
