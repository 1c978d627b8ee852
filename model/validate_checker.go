package model

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/validate"
)

// checker adds to the general checks those that know the model.
type checker struct {
	validate.Checker
	// domain is the label domain, or empty where it is not known.
	domain string
	// roleLabel is that of names, if it is known and set.
	roleLabel string
	// ownTasks says that tasks need not be an engine's.
	ownTasks bool
}

func checkerUnder(path *field.Path) checker { return checker{Checker: validate.Checker{Root: path}} }

func checkerAt(path *field.Path, fallback string) checker {
	if path == nil {
		path = field.NewPath(fallback)
	}
	return checkerUnder(path)
}
