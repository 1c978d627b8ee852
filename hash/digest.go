// Package hash computes digests that depend on a value's meaning alone.
//
//	digest, err := hash.Of(&pod.Spec) // The same for cpu: 3 and cpu: 3000m.
//
// A changed digest restarts a database, so it must survive an upgrade of
// k8s.io/api, which adds fields, moves them and changes their omitempty tags.
// The rules of version v1 are fixed:
//
//   - A struct is walked by JSON field name, whatever the order of its fields.
//     Fields that encoding/json ignores are ignored.
//   - Nil pointers, empty collections and zero non-pointer fields are left out.
//   - Whatever stands behind a pointer is kept, such as emptyDir: {} or a
//     pointer to false, and so is every list element and every entry of a typed map.
//   - In an untyped map, such as an Unstructured, null and [] are left out.
//     Other zeros and {} are kept, since they may stand for a pointer.
//   - Map keys are sorted. Lists never are.
//   - Numbers and quantities count by value: 3000m is 3, and 1Gi is 1073741824.
//   - Any other type with a JSON or text form of its own counts as that form.
//
// A typed object and its Unstructured form have different digests, and a
// quantity in an Unstructured is only a string.
package hash

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"reflect"
	"strings"
)

const (
	version    = "v1-"
	sumSize    = 16
	digestSize = len(version) + 2*sumSize

	// bufferSize holds the encoding of a usual PodSpec on the stack.
	bufferSize = 6 << 10
)

// Digest is a version prefix and the first 128 bits of a SHA-256 sum in
// lowercase hex. It is valid as a label value.
type Digest string

// Known reports whether d is a well-formed digest of the version that this
// package computes. Comparing it with a digest of another version means nothing.
func (d Digest) Known() bool {
	if len(d) != digestSize || d[:len(version)] != version {
		return false
	}
	for _, c := range []byte(d[len(version):]) {
		if (c < '0' || c > '9') && (c < 'a' || c > 'f') {
			return false
		}
	}
	return true
}

// Hex returns d without its version prefix.
func (d Digest) Hex() string {
	return string(d[strings.IndexByte(string(d), '-')+1:])
}

// Of returns the digest of value. A pointer has the digest of what it points to.
// Channels, functions, complex numbers and cycles are errors.
func Of[T any](value T) (Digest, error) { return digestOf(reflect.ValueOf(value)) }

func digestOf(v reflect.Value) (Digest, error) {
	if !v.IsValid() {
		return sum([]byte{markNull}), nil
	}
	var buffer [bufferSize]byte
	encoded, err := appendValue(buffer[:0], layoutOf(v.Type()), v, 0)
	if err != nil {
		return "", fmt.Errorf("cannot digest %s: %w", v.Type(), err)
	}
	return sum(encoded), nil
}

// Strings returns the digest of a list of strings. Each part is framed, so
// ("ab", "c") differs from ("a", "bc").
func Strings(parts ...string) Digest {
	var buffer [bufferSize]byte
	encoded := append(buffer[:0], markList)
	for _, part := range parts {
		encoded = appendString(encoded, part)
	}
	return sum(append(encoded, markEnd))
}

// Field is the digest of one field of a struct.
type Field struct {
	// Name is the field's name in JSON.
	Name string
	// Digest is what [Of] returns for the field's value.
	Digest Digest
}

// Fields returns a digest for each field of a struct, or of a pointer to one,
// sorted by name. The fields that [Of] leaves out are left out here too.
func Fields[T any](value T) ([]Field, error) {
	return fieldsOf(reflect.Indirect(reflect.ValueOf(value)))
}

func fieldsOf(v reflect.Value) ([]Field, error) {
	if !v.IsValid() {
		return nil, errors.New("cannot digest the fields of nil: pass a struct")
	}
	l := layoutOf(v.Type())
	if l.err != nil {
		return nil, fmt.Errorf("cannot digest %s: %w", v.Type(), l.err)
	}
	if l.form != formStruct {
		return nil, fmt.Errorf("cannot digest the fields of %s: pass a struct with plain JSON fields", v.Type())
	}
	var buffer [bufferSize]byte
	result := make([]Field, 0, min(len(l.fields), 16))
	for i := range l.fields {
		f := &l.fields[i]
		value, set := f.in(v)
		if !set {
			continue
		}
		encoded, err := appendValue(buffer[:0], f.layout, value, 0)
		if err != nil {
			return nil, fmt.Errorf("cannot digest %s: %w", v.Type(), inField(f.name, err))
		}
		if !f.omits(encoded) {
			result = append(result, Field{Name: f.name, Digest: sum(encoded)})
		}
	}
	return result, nil
}

func sum(encoded []byte) Digest {
	full := sha256.Sum256(encoded)
	var text [digestSize]byte
	copy(text[:], version)
	hex.Encode(text[len(version):], full[:sumSize])
	return Digest(text[:])
}
