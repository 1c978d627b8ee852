package overlay

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	strictjson "sigs.k8s.io/json"

	"github.com/podwright/podwright/internal/quantity"
	"github.com/podwright/podwright/plan"
)

// toDocument returns obj as plain JSON values that share no memory with it.
func toDocument(obj plan.Object) (map[string]any, error) {
	var source any = obj
	if untyped, ok := obj.(runtime.Unstructured); ok {
		source = untyped.UnstructuredContent()
	}
	doc := map[string]any{}
	if err := convert(source, &doc); err != nil {
		return nil, fmt.Errorf("reading %s: %w", identify(obj), err)
	}
	return doc, nil
}

// fromDocument returns doc as a new object of the same type as like.
func fromDocument(like plan.Object, doc map[string]any) (plan.Object, error) {
	obj := reflect.New(reflect.TypeOf(like).Elem()).Interface().(plan.Object)
	untyped, ok := obj.(runtime.Unstructured)
	if !ok {
		if fieldErrs := quantity.DropBad(doc, reflect.TypeOf(obj)); len(fieldErrs) > 0 {
			return nil, errors.New(fieldErrs[0].Error())
		}
		return obj, convert(doc, obj)
	}
	untyped.SetUnstructuredContent(doc)
	// Metadata is the one part whose schema is known. Unchecked, a label whose
	// value is a number would hide all the labels from GetLabels.
	var header struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
	}
	return obj, convert(map[string]any{"metadata": doc["metadata"]}, &header)
}

func clone(obj plan.Object) (plan.Object, error) {
	if _, ok := obj.(runtime.Unstructured); ok {
		// DeepCopy panics on the int or []string that Go literals often hold.
		doc, err := toDocument(obj)
		if err != nil {
			return nil, err
		}
		copied, err := fromDocument(obj, doc)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", identify(obj), err)
		}
		return copied, nil
	}
	copied, ok := obj.DeepCopyObject().(plan.Object)
	if !ok {
		return nil, fmt.Errorf("a copy of %T has no metadata: give the type its own DeepCopyObject", obj)
	}
	return copied, nil
}

func convert(source, target any) error {
	text, err := json.Marshal(source)
	if err != nil {
		return err
	}
	return decode(text, target)
}

// decode reads JSON as the API server does in strict mode: names are case
// sensitive, and an unknown or repeated field is an error.
func decode(text []byte, target any) error {
	fieldErrs, err := strictjson.UnmarshalStrict(text, target)
	if err == nil && len(fieldErrs) > 0 {
		return fieldErrs[0]
	}
	return err
}
