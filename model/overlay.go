package model

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/validate"
)

// Overlay is one layer of changes to generated objects. Layers apply in order.
type Overlay struct {
	// +optional

	// Target chooses the objects to change. An empty target chooses all.
	Target OverlayTarget `json:"target,omitempty,omitzero"`

	// +kubebuilder:validation:MinItems=1
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=256

	// Operations apply in order.
	Operations []OverlayOperation `json:"operations"`
}

// OverlayTarget chooses the objects that match every field that is set.
type OverlayTarget struct {
	// +optional
	// +kubebuilder:validation:MaxLength=253

	// Group is an API group without a version, such as batch. The core group
	// is spelt core.
	Group string `json:"group,omitempty"`

	// +optional
	// +kubebuilder:validation:MaxLength=253

	// Kind is a kind, such as Service.
	Kind string `json:"kind,omitempty"`

	// +optional
	// +kubebuilder:validation:MaxLength=253

	// Name is an object's exact name.
	Name string `json:"name,omitempty"`

	// +optional

	// LabelSelector is matched against the labels that an object has after the
	// earlier layers.
	LabelSelector *metav1.LabelSelector `json:"labelSelector,omitempty"`
}

// +kubebuilder:validation:Enum=add;replace;remove

// OverlayOp is what an operation does.
type OverlayOp string

const (
	// OverlayAdd sets a field, or inserts an item into a list.
	OverlayAdd OverlayOp = "add"
	// OverlayReplace sets a field or a list item that must exist.
	OverlayReplace OverlayOp = "replace"
	// OverlayRemove removes a field or a list item that must exist.
	OverlayRemove OverlayOp = "remove"
)

// OverlayOperation is one change, spelt as in JSON Patch (RFC 6902).
type OverlayOperation struct {
	// Op is add, replace or remove.
	Op OverlayOp `json:"op"`

	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=4096
	// +kubebuilder:validation:Pattern=`^(/[^/]+)+$`

	// Path is a JSON Pointer, in which ~1 stands for / and ~0 for ~. In a list,
	// a segment is an index, - for the end, or key=value for the item that has
	// that field, as in /spec/containers/name=database/image.
	Path string `json:"path"`

	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields

	// Value is any JSON value but null. Add and replace need one.
	Value json.RawMessage `json:"value,omitempty"`

	// +optional

	// CreateParents lets add create the objects and lists that are missing on
	// the way to Path.
	CreateParents bool `json:"createParents,omitempty"`
}

// ValidateOverlays returns the faults that show without an object to change.
func ValidateOverlays(overlays []Overlay, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, overlay := range overlays {
		layer := path.Index(i)
		errs = append(errs, overlay.Target.validate(layer.Child("target"))...)
		if len(overlay.Operations) == 0 {
			errs = append(errs, field.Required(layer.Child("operations"), "list at least one operation"))
		}
		for j, operation := range overlay.Operations {
			errs = append(errs, operation.validate(layer.Child("operations").Index(j))...)
		}
	}
	return errs
}

func (t OverlayTarget) validate(path *field.Path) field.ErrorList {
	var errs field.ErrorList
	if strings.Contains(t.Group, "/") || t.Group == "v1" {
		errs = append(errs, field.Invalid(path.Child("group"), t.Group, "use a group without a version, such as batch or core"))
	}
	selectorErrs := metavalidation.ValidateLabelSelector(t.LabelSelector, metavalidation.LabelSelectorValidationOptions{}, path.Child("labelSelector"))
	return append(errs, validate.Sorted(selectorErrs)...)
}

var overlayBadEscape = regexp.MustCompile(`~([^01]|$)`)

func (o OverlayOperation) validate(path *field.Path) field.ErrorList {
	var errs field.ErrorList
	switch {
	case !strings.HasPrefix(o.Path, "/"):
		errs = append(errs, field.Invalid(path.Child("path"), o.Path, "use a JSON Pointer such as /spec/containers/name=database/image"))
	case strings.HasSuffix(o.Path, "/") || strings.Contains(o.Path, "//"):
		errs = append(errs, field.Invalid(path.Child("path"), o.Path, "remove the empty segment"))
	case overlayBadEscape.MatchString(o.Path):
		errs = append(errs, field.Invalid(path.Child("path"), o.Path, "write ~0 for ~ and ~1 for /"))
	}

	// The API server drops a null from a custom resource, so null means absent.
	value := bytes.TrimSpace(o.Value)
	hasValue := len(value) > 0 && string(value) != "null"
	switch o.Op {
	case OverlayAdd, OverlayReplace:
		if !hasValue {
			errs = append(errs, field.Required(path.Child("value"), "give a value, or use remove to clear a field"))
		} else if !json.Valid(value) {
			errs = append(errs, field.Invalid(path.Child("value"), string(value), "use JSON, in which a string has quotes"))
		}
	case OverlayRemove:
		if hasValue {
			errs = append(errs, field.Forbidden(path.Child("value"), "remove takes no value"))
		}
	default:
		errs = append(errs, field.NotSupported(path.Child("op"), o.Op, []OverlayOp{OverlayAdd, OverlayReplace, OverlayRemove}))
	}
	if o.CreateParents && o.Op != OverlayAdd {
		errs = append(errs, field.Forbidden(path.Child("createParents"), "only add creates parents"))
	}
	return errs
}
