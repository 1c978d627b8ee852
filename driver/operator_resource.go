package driver

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/quantity"
)

// storedResource is one resource as the server has it, and as far as Go can read it. Writes go through the
// untyped form, since the server answers each with the whole resource.
type storedResource[R client.Object] struct {
	untyped *unstructured.Unstructured
	typed   R
	// unreadable is the fault of a spec that typed has only in part.
	unreadable error
}

// read fails only if not even the metadata can be read. A status that cannot is dropped, which loses no data.
func read[R client.Object](untyped *unstructured.Unstructured) (*storedResource[R], error) {
	r := &storedResource[R]{untyped: untyped}
	var err error
	for _, without := range [][]string{nil, {"status"}, {"spec"}, {"spec", "status"}} {
		fields := maps.Clone(untyped.Object)
		for _, name := range without {
			delete(fields, name)
		}
		before := err
		if r.typed, r.unreadable, err = decodeResource[R](fields); err != nil {
			continue
		}
		if fields["spec"] == nil && before != nil {
			r.unreadable = field.Invalid(field.NewPath("spec"), field.OmitValueType{}, before.Error())
		}
		return r, nil
	}
	return nil, err
}

// decodeResource leaves out the quantities that it returns as a fault.
func decodeResource[R client.Object](fields map[string]any) (resource R, fieldErr, err error) {
	if resource, err = newResource[R](); err != nil {
		return resource, nil, err
	}
	fields = runtime.DeepCopyJSON(fields)
	fieldErr = invalid.Error(quantity.DropBad(fields, reflect.TypeFor[R]()))
	text, err := json.Marshal(fields)
	if err == nil {
		err = utiljson.Unmarshal(text, resource)
	}
	return resource, fieldErr, err
}

// saveStatus writes only a change, and fails with a conflict if the resource is out of date. Saved is the Status in typed.
func (r *storedResource[R]) saveStatus(ctx context.Context, c client.Client, saved, status *Status) error {
	if equality.Semantic.DeepEqual(saved, status) {
		return nil
	}
	before := *saved
	*saved = *status.DeepCopy()
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(r.typed)
	if err == nil {
		r.untyped.Object["status"] = fields["status"]
		err = c.Status().Update(ctx, r.untyped)
	}
	if err != nil {
		*saved = before
	}
	r.typed.SetResourceVersion(r.untyped.GetResourceVersion())
	return err
}

// setFinalizer makes a change such as controllerutil.AddFinalizer.
func (r *storedResource[R]) setFinalizer(ctx context.Context, c client.Client, name string, change func(client.Object, string) bool) error {
	if name == "" || !change(r.typed, name) {
		return nil
	}
	before := r.untyped.DeepCopy()
	r.untyped.SetFinalizers(r.typed.GetFinalizers())
	err := c.Patch(ctx, r.untyped, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	r.typed.SetResourceVersion(r.untyped.GetResourceVersion())
	return client.IgnoreNotFound(err)
}
