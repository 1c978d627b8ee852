// Command reference writes the cluster file's JSON Schema and field reference from the Go types and
// their comments. go generate runs it in the directory clusterfile.
package main

import (
	"flag"
	"log"
	"os"
	"reflect"

	"github.com/podwright/podwright/clusterfile/internal/format"
)

func main() {
	schemaFile := flag.String("schema", "", "the JSON Schema to write")
	markdownFile := flag.String("markdown", "", "the field reference to write")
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
	for name, text := range map[string][]byte{*schemaFile: schema, *markdownFile: writeMarkdown(root, docs)} {
		if err := os.WriteFile(name, text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
