package hash

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Every encoded value begins with a mark, and either has a length or ends with
// markEnd, so no two values share an encoding. Changing any of this changes
// every digest and needs a new version.
const (
	markNull     = 'n'
	markTrue     = 't'
	markFalse    = 'f'
	markInt      = 'i' // then a varint
	markUint     = 'u' // then a uvarint above the largest int64
	markFloat    = 'd' // then the eight bytes of a number that is no integer
	markString   = 's' // then a length and the bytes
	markQuantity = 'q' // then the significant digits as a string, and a power of ten
	markList     = '[' // then values
	markMap      = '<' // then keys and values
	markStruct   = '{' // then tags and values
	markEnd      = '.'
)

// isZero reports whether encoded is the encoding of some type's zero value.
func isZero(encoded []byte) bool {
	switch encoded[0] {
	case markNull, markFalse:
		return true
	case markInt, markString:
		return encoded[1] == 0
	case markStruct:
		return encoded[1] == markEnd
	default:
		return false
	}
}

func appendString[S ~string | ~[]byte](out []byte, s S) []byte {
	return append(binary.AppendUvarint(append(out, markString), uint64(len(s))), s...)
}

func appendBool(out []byte, b bool) []byte {
	if b {
		return append(out, markTrue)
	}
	return append(out, markFalse)
}

func appendInt(out []byte, n int64) []byte {
	return binary.AppendVarint(append(out, markInt), n)
}

func appendUint(out []byte, n uint64) []byte {
	if n <= math.MaxInt64 {
		return appendInt(out, int64(n))
	}
	return binary.AppendUvarint(append(out, markUint), n)
}

// appendFloat writes a whole number as an integer, since JSON decoders
// disagree on whether 3 is an int64 or a float64.
func appendFloat(out []byte, f float64) []byte {
	if f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return appendInt(out, int64(f))
	}
	return binary.BigEndian.AppendUint64(append(out, markFloat), math.Float64bits(f))
}

func appendNumber(out []byte, text string) ([]byte, error) {
	if text == "" {
		return appendInt(out, 0), nil
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return appendInt(out, n), nil
	}
	if n, err := strconv.ParseUint(text, 10, 64); err == nil {
		return appendUint(out, n), nil
	}
	f, err := strconv.ParseFloat(text, 64)
	return appendFloat(out, f), err
}

func appendIntOrString(out []byte, v intstr.IntOrString) []byte {
	if v.Type == intstr.String {
		return appendString(out, v.StrVal)
	}
	return appendInt(out, int64(v.IntVal))
}

// appendQuantity writes q by value. Its own String keeps the user's choice of
// suffix, so that 1Gi and 1073741824 would differ.
func appendQuantity(out []byte, q resource.Quantity) []byte {
	if q.IsZero() {
		return appendInt(out, 0)
	}
	var buffer [24]byte
	digits, exponent := q.AsCanonicalBytes(buffer[:0])
	significant := bytes.TrimRight(digits, "0")
	out = appendString(append(out, markQuantity), significant)
	return binary.AppendVarint(out, int64(exponent)+int64(len(digits)-len(significant)))
}

// marshaled returns the JSON form of v, decoded, so that the spacing and the
// order of keys in raw JSON do not count.
func marshaled(v reflect.Value) (plain any, err error) {
	// This runs the caller's code. A struct that embeds a nil *metav1.Time, for
	// one, has a MarshalJSON that panics.
	defer func() {
		if cause := recover(); cause != nil {
			plain, err = nil, fmt.Errorf("marshalling %s: %v", v.Type(), cause)
		}
	}()
	// A method on the pointer needs an address, and may write through it.
	pointer := reflect.New(v.Type())
	pointer.Elem().Set(v)
	text, err := json.Marshal(pointer.Interface())
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&plain)
	return plain, err
}
