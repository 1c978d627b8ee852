package main

import (
	"errors"
	"flag"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/model"
)

var validateCommand = command{
	name:    "validate",
	summary: "print every fault of cluster files",
	help: `Usage: podwright validate FILE... [-o text|json]

Prints every fault to standard error, as file:line: field: message, and exits with 1 if there is
one. Once all files are valid, it warns of settings that do nothing or cannot work together.
It accepts the clusters that only plan can bring about, such as one with a restore.

Flags:
  -o, --output FORMAT   text (the default), or json for editors and CI, which is printed whether
                        or not the files are valid

Examples:
  podwright validate clusters
  podwright validate clusters -o json | jq '.errors + .warnings'
  envsubst < template.yaml | podwright validate -
`,
	bind: func(flags *flag.FlagSet) action {
		output := outputFlag(flags, "text", "json")
		return func(in *input, files []string) ([]byte, error) {
			documents, loadErr := in.clusters(files)
			if loadErr != nil && (*output == "text" || errors.As(loadErr, new(usageError))) {
				return nil, loadErr
			}
			v, err := validationOf(documents, loadErr)
			if err != nil || *output == "text" {
				return v.text(), err
			}
			out, err := encode(v, *output)
			if err == nil && !v.Valid {
				err = verdict("podwright validate: the files are not valid")
			}
			return out, err
		}
	},
}

// validity is what validate prints. Its lists encode as [] when empty.
type validity struct {
	Valid    bool          `json:"valid"`
	Clusters []clusterName `json:"clusters"`
	Errors   []problem     `json:"errors"`
	Warnings []problem     `json:"warnings"`
}

type clusterName struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func nameOf(cluster *model.Cluster) clusterName {
	return clusterName{namespaceOf(cluster), cluster.Name}
}

func (n clusterName) String() string { return n.Namespace + "/" + n.Name }

type problem struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Field   string `json:"field,omitempty"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

func problemOf(err error) problem {
	p := problem{Reason: "Unreadable", Message: err.Error()}
	if fault := new(clusterfile.Fault); errors.As(err, &fault) {
		p.File, p.Line, p.Message = fault.File, fault.Line, fault.Err.Error()
	}
	if fieldErr := new(field.Error); errors.As(err, &fieldErr) {
		p.Field, p.Reason, p.Message = fieldErr.Field, string(fieldErr.Type), fieldErr.ErrorBody()
	}
	return p
}

func validationOf(documents []clusterfile.Document, loadErr error) (validity, error) {
	v := validity{Valid: loadErr == nil, Clusters: []clusterName{}, Errors: []problem{}, Warnings: []problem{}}
	for _, err := range decode.Flatten(loadErr) {
		v.Errors = append(v.Errors, problemOf(err))
	}
	for _, document := range documents {
		notes, err := podwright.Warnings(document.Cluster)
		if err != nil {
			return v, document.Locate(err)
		}
		for _, note := range notes {
			p := problemOf(document.Locate(&field.Error{Type: field.ErrorTypeForbidden, Field: note.Field}))
			p.Reason, p.Message = note.Reason, note.Message
			v.Warnings = append(v.Warnings, p)
		}
		v.Clusters = append(v.Clusters, nameOf(document.Cluster))
	}
	return v, nil
}

func (v validity) text() []byte {
	var out []byte
	for _, p := range v.Warnings {
		out = fmt.Appendf(out, "%s:%d: warning: %s: %s\n", p.File, p.Line, p.Field, p.Message)
	}
	for _, name := range v.Clusters {
		out = fmt.Appendf(out, "cluster %s is valid\n", name)
	}
	return out
}

func namespaceOf(cluster *model.Cluster) string {
	return model.Default(&model.Cluster{Namespace: cluster.Namespace}).Namespace
}
