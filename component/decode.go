package component

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/plan"
)

// Decode reads a stream of YAML documents or JSON values, as kubectl does, into
// Unstructured objects of any kind. It unpacks Lists and skips empty documents.
// Each object needs an apiVersion, a kind and a name.
func Decode(manifest []byte) ([]plan.Object, error) {
	manifest = bytes.TrimPrefix(manifest, []byte("\ufeff"))
	if !bytes.HasSuffix(manifest, []byte("\n")) {
		// The reader drops an unfinished last line that exactly fills its buffer.
		manifest = append(slices.Clip(manifest), '\n')
	}
	decoder := yaml.NewYAMLOrJSONDecoder(bytes.NewReader(manifest), 4096)
	var d decoded
	for i := 0; ; i++ {
		path := field.NewPath("documents").Index(i)
		var raw json.RawMessage
		var document any
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && len(raw) > 0 {
			// This reads whole numbers as int64, which Unstructured expects.
			err = kjson.Unmarshal(raw, &document)
		}
		if err != nil {
			d.fieldErrs = append(d.fieldErrs, field.Invalid(path, field.OmitValueType{}, err.Error()))
			break
		}
		if document != nil {
			d.add(document, path)
		}
	}
	if err := invalid.Error(d.fieldErrs); err != nil {
		return nil, err
	}
	return d.objects, nil
}

type decoded struct {
	objects   []plan.Object
	fieldErrs field.ErrorList
}

func (d *decoded) add(document any, path *field.Path) {
	fields, ok := document.(map[string]any)
	if !ok {
		d.fieldErrs = append(d.fieldErrs, field.Invalid(path, field.OmitValueType{}, "must be an object with apiVersion, kind and metadata"))
		return
	}
	// A custom kind's name may end in List too, but such an object has a name of its own.
	kind, isList := strings.CutSuffix(text(fields, "kind"), "List")
	if !isList || kind != "" && text(fields, "metadata", "name") != "" {
		d.fieldErrs = append(d.fieldErrs, validateObject(fields, path)...)
		d.objects = append(d.objects, &unstructured.Unstructured{Object: fields})
		return
	}
	value, present := fields["items"]
	items, ok := value.([]any)
	if !present || !ok && value != nil {
		d.fieldErrs = append(d.fieldErrs, field.Required(path.Child("items"), "a List holds a list of objects"))
	}
	for i, item := range items {
		// The API server leaves the type out of a PodList's items.
		if inner, ok := item.(map[string]any); ok && kind != "" && inner["kind"] == nil && inner["apiVersion"] == nil {
			inner["apiVersion"], inner["kind"] = fields["apiVersion"], kind
		}
		d.add(item, path.Child("items").Index(i))
	}
}

// validateObject checks what Unstructured's getters would otherwise read as empty.
func validateObject(fields map[string]any, path *field.Path) field.ErrorList {
	var fieldErrs field.ErrorList
	metadata := path.Child("metadata")
	if version, err := schema.ParseGroupVersion(text(fields, "apiVersion")); err != nil || version.Version == "" {
		fieldErrs = append(fieldErrs, field.Required(path.Child("apiVersion"), "give a version such as v1 or apps/v1"))
	}
	if text(fields, "kind") == "" {
		fieldErrs = append(fieldErrs, field.Required(path.Child("kind"), "give a kind such as ConfigMap"))
	}
	if name := text(fields, "metadata", "name"); name == "" {
		fieldErrs = append(fieldErrs, field.Required(metadata.Child("name"), "give a name as a string; an object with a generated name could not be found again"))
	} else if name == "." || name == ".." || strings.ContainsAny(name, "/%") {
		fieldErrs = append(fieldErrs, field.Invalid(metadata.Child("name"), name, `a name is not "." or "..", and has no "/" or "%"`))
	}
	if namespace := nested(fields, "metadata", "namespace"); !isText(namespace) {
		fieldErrs = append(fieldErrs, field.Invalid(metadata.Child("namespace"), namespace, "must be a string: put it in quotes"))
	}
	for _, name := range []string{"labels", "annotations"} {
		fieldErrs = append(fieldErrs, validateTexts(nested(fields, "metadata", name), metadata.Child(name))...)
	}
	return fieldErrs
}

func validateTexts(value any, path *field.Path) field.ErrorList {
	texts, ok := value.(map[string]any)
	if !ok && value != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, "must be a map of strings")}
	}
	var fieldErrs field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		if !isText(texts[key]) {
			fieldErrs = append(fieldErrs, field.Invalid(path.Key(key), field.OmitValueType{}, "must be a string: put it in quotes"))
		}
	}
	return fieldErrs
}

// isText also accepts null, which the API server reads as an empty string.
func isText(value any) bool {
	_, ok := value.(string)
	return ok || value == nil
}
