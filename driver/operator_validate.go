package driver

import (
	"cmp"
	"context"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
)

// Webhook returns a validating admission webhook that answers as ValidateCreate and ValidateUpdate do. Prefer it to
// controller-runtime's WithValidator, which decodes a resource first: a quantity such as 1e-1000000000 then takes
// minutes and gigabytes, and a stored resource that does not decode can no longer be corrected.
func (o Operator[R]) Webhook() *admission.Webhook {
	return admission.WithValidator[*unstructured.Unstructured](runtime.NewScheme(), untypedValidator[R]{o})
}

type untypedValidator[R client.Object] struct{ Operator[R] }

func (v untypedValidator[R]) ValidateCreate(ctx context.Context, untyped *unstructured.Unstructured) (admission.Warnings, error) {
	created, err := read[R](untyped)
	if err != nil {
		return nil, err
	}
	if created.unreadable != nil {
		return nil, created.unreadable
	}
	return v.Operator.ValidateCreate(ctx, created.typed)
}

func (v untypedValidator[R]) ValidateUpdate(_ context.Context, before, after *unstructured.Unstructured) (admission.Warnings, error) {
	if reflect.DeepEqual(before.Object["spec"], after.Object["spec"]) {
		return nil, nil
	}
	old, oldErr := read[R](before)
	updated, err := read[R](after)
	if err := cmp.Or(oldErr, err); err != nil {
		return nil, err
	}
	if updated.unreadable != nil {
		return nil, updated.unreadable
	}
	return v.admitChange(old, updated.typed)
}

func (untypedValidator[R]) ValidateDelete(context.Context, *unstructured.Unstructured) (admission.Warnings, error) {
	return nil, nil
}

// ValidateCreate refuses a resource whose spec the operator would not act on. It warns of fields that have no effect.
func (o Operator[R]) ValidateCreate(_ context.Context, resource R) (admission.Warnings, error) {
	_, warnings, err := o.admit(resource)
	return warnings, err
}

// ValidateUpdate also refuses a change to what identifies the cluster or its data. It lets any update
// through that leaves the spec alone, so that an invalid resource can still lose its finalizer.
func (o Operator[R]) ValidateUpdate(_ context.Context, old, updated R) (admission.Warnings, error) {
	if specOf(old) == specOf(updated) {
		return nil, nil
	}
	return o.admitChange(&storedResource[R]{typed: old}, updated)
}

// ValidateDelete refuses nothing.
func (Operator[R]) ValidateDelete(context.Context, R) (admission.Warnings, error) { return nil, nil }

func (o Operator[R]) admitChange(old *storedResource[R], updated R) (admission.Warnings, error) {
	now, warnings, err := o.admit(updated)
	if err != nil {
		return nil, err
	}
	o = o.encrypting(now.Environment.Encrypt)
	was := o.model(old.typed, nil, nil)
	if was.fieldErr != nil || old.unreadable != nil {
		// An invalid spec was never acted on.
		var usable bool
		if was, usable = o.recorded(old.typed, nil, nil); !usable {
			return warnings, nil
		}
	}
	return warnings, model.ValidateUpdate(was.cluster, now, nil).ToAggregate()
}

func (o Operator[R]) admit(resource R) (*model.Cluster, admission.Warnings, error) {
	cluster, err := o.Cluster(resource)
	if err != nil {
		return nil, nil, err
	}
	var warnings admission.Warnings
	if unmatched := podwright.Validate(cluster); unmatched != nil {
		warnings = strings.Split(unmatched.Error(), "\n")
	}
	notes, err := podwright.Warnings(cluster)
	for _, note := range notes {
		warnings = append(warnings, note.Field+": "+note.Message)
	}
	return cluster, warnings, err
}
