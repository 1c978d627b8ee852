// Package invalid turns a list of field errors into one error.
package invalid

import (
	"errors"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Error returns nil for an empty list, and otherwise an error that prints one fault on each line
// and from which errors.As reaches a *field.Error. ErrorList.ToAggregate does not unwrap.
func Error(list field.ErrorList) error {
	errs := make([]error, len(list))
	for i, err := range list {
		errs[i] = err
	}
	return errors.Join(errs...)
}

// Fields returns every field error inside err, in order.
func Fields(err error) field.ErrorList {
	switch err := err.(type) { //nolint:errorlint // This is the walk that errors.As stops after one match.
	case *field.Error:
		return field.ErrorList{err}
	case interface{ Unwrap() error }:
		return Fields(err.Unwrap())
	case interface{ Unwrap() []error }:
		var list field.ErrorList
		for _, inner := range err.Unwrap() {
			list = append(list, Fields(inner)...)
		}
		return list
	}
	return nil
}
