package decode

import (
	"errors"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// maxErrors is the most faults that are listed for one file.
const maxErrors = 1000

// Error is something wrong at one place in a file.
type Error struct {
	// File is the name that the caller gave.
	File string
	// Line counts from 1. It is 0 for a fault of the whole file.
	Line int
	// Err is a *field.Error if the fault has a field.
	Err error
}

// Error returns the fault as compilers print theirs: file:line: message.
func (f *Error) Error() string {
	where := f.File
	if f.Line > 0 {
		where += ":" + strconv.Itoa(f.Line)
	}
	return fmt.Sprintf("%s: %v", where, f.Err)
}

// Unwrap returns Err.
func (f *Error) Unwrap() error { return f.Err }

func errorf(line int, format string, args ...any) *Error {
	return &Error{Line: line, Err: fmt.Errorf(format, args...)}
}

// Join is errors.Join without the repeats of a fault that stopped a file, which each of its documents returns.
func Join(errs ...error) error {
	var all []error
	seen := map[*Error]bool{}
	for _, err := range Flatten(errors.Join(errs...)) {
		var fieldErr *Error
		if errors.As(err, &fieldErr) && seen[fieldErr] {
			continue
		}
		seen[fieldErr] = true
		all = append(all, err)
	}
	return errors.Join(all...)
}

// Flatten returns the errors that were joined into err.
func Flatten(err error) []error {
	switch err := err.(type) { //nolint:errorlint // A wrapper that adds words to a message must stay.
	case nil:
		return nil
	case interface{ Unwrap() []error }:
		var all []error
		for _, inner := range err.Unwrap() {
			all = append(all, Flatten(inner)...)
		}
		return all
	}
	return []error{err}
}

// shorten cuts text that would drown its message.
func shorten(text string) string {
	end := 320 // longer than any name or label key
	if len(text) <= end {
		return text
	}
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "..."
}
