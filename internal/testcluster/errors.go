package testcluster

import (
	"errors"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Must returns the result of a call that a test's setup relies on, and panics on its error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// WantErrorAt fails the test unless the first validation error in err is about the field at path.
func WantErrorAt(t *testing.T, err error, path string) {
	t.Helper()
	if first := new(field.Error); !errors.As(err, &first) || first.Field != path {
		t.Errorf("want an error at %s, got %v", path, err)
	}
}
