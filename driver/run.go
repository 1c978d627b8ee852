package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/plan"
)

// Run runs actions in order, and stops at the first that fails, unless the server
// has refused an optional one. The error wraps [ErrStale] if a precondition failed,
// a name was taken or an object had gone. The actions are not changed.
func (d *Driver) Run(ctx context.Context, actions ...plan.Action) error {
	_, err := d.runAll(ctx, actions)
	return err
}

// write is an action that has succeeded.
type write struct {
	plan.Action
	// stored is the server's answer to an Apply or a Patch.
	stored *unstructured.Unstructured
}

// runAll returns the actions that succeeded, and the first error, since a later one may follow from it.
func (d *Driver) runAll(ctx context.Context, actions []plan.Action) (done []write, first error) {
	for _, action := range actions {
		stored, err := d.run(ctx, action)
		if err == nil {
			done = append(done, write{action, stored})
			continue
		}
		first = cmp.Or(first, fmt.Errorf("%s: %w", action, err))
		if !action.Optional || errors.Is(err, ErrStale) {
			break
		}
	}
	return done, first
}

func (d *Driver) run(ctx context.Context, action plan.Action) (stored *unstructured.Unstructured, err error) {
	switch action.Verb {
	case plan.Apply:
		stored, err = d.apply(ctx, action)
	case plan.Create:
		err = d.create(ctx, action.Object)
	case plan.Patch:
		stored, err = d.patch(ctx, action)
	case plan.Delete:
		if err := d.tryReplacement(ctx, action); err != nil {
			return nil, fmt.Errorf("nothing was deleted, because its replacement failed a dry run: %w", err)
		}
		err = d.delete(ctx, action)
	default:
		return nil, fmt.Errorf("unknown verb %q", action.Verb)
	}
	if isStale(action, err) {
		return nil, fmt.Errorf("%w: %w", ErrStale, err)
	}
	return stored, err
}

func isStale(action plan.Action, err error) bool {
	if apierrors.IsNotFound(err) {
		// For a new object, what is not found is its namespace or its kind.
		return action.Verb == plan.Delete || action.Verb == plan.Patch || action.Ref.UID != ""
	}
	// A patch that names the wrong UID is taken for an attempt to change it.
	var status apierrors.APIStatus
	if apierrors.IsInvalid(err) && errors.As(err, &status) && status.Status().Details != nil {
		return slices.ContainsFunc(status.Status().Details.Causes, func(c metav1.StatusCause) bool { return c.Field == "metadata.uid" })
	}
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

func (d *Driver) apply(ctx context.Context, action plan.Action) (*unstructured.Unstructured, error) {
	obj, err := body(action.Object)
	if err != nil {
		return nil, err
	}
	obj.SetUID(action.Ref.UID)
	obj.SetResourceVersion(action.Ref.ResourceVersion)
	return obj, d.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj), d.manager(), client.ForceOwnership)
}

func (d *Driver) create(ctx context.Context, object plan.Object, options ...client.CreateOption) error {
	obj, err := body(object)
	if err != nil {
		return err
	}
	// An apply refuses a misspelt field, so its dry run must too.
	return d.Client.Create(ctx, obj, append(options, d.manager(), client.FieldValidation(metav1.FieldValidationStrict))...)
}

// body returns a copy for the client to overwrite with the server's answer.
func body(object plan.Object) (*unstructured.Unstructured, error) {
	ref := plan.RefOf(object)
	if ref.Kind == "" {
		return nil, errors.New("the action has no object")
	}
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object.DeepCopyObject())
	if err != nil {
		return nil, err
	}
	delete(fields, "status")
	obj := &unstructured.Unstructured{Object: fields}
	obj.SetGroupVersionKind(schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind))
	return obj, nil
}

func (d *Driver) patch(ctx context.Context, action plan.Action) (*unstructured.Unstructured, error) {
	patchType := cmp.Or(action.PatchType, types.MergePatchType)
	data, err := withPreconditions(patchType, action.Patch, action.Ref)
	if err != nil {
		return nil, fmt.Errorf("read the patch: %w", err)
	}
	obj, patch := target(action.Ref), client.RawPatch(patchType, data)
	if action.Subresource != "" {
		return obj, d.Client.SubResource(action.Subresource).Patch(ctx, obj, patch, d.manager())
	}
	return obj, d.Client.Patch(ctx, obj, patch, d.manager())
}

// withPreconditions writes them into the patch, which has no other place for them.
func withPreconditions(patchType types.PatchType, patch []byte, ref plan.Ref) ([]byte, error) {
	var operations []any
	preconditions := map[string]string{}
	for _, p := range [][2]string{{"uid", string(ref.UID)}, {"resourceVersion", ref.ResourceVersion}} {
		if name, value := p[0], p[1]; value != "" {
			preconditions[name] = value
			// A failed "test" could not be told from a malformed patch.
			operations = append(operations, map[string]string{"op": "replace", "path": "/metadata/" + name, "value": value})
		}
	}
	if len(preconditions) == 0 {
		return patch, nil
	}
	if patchType == types.JSONPatchType {
		var own []json.RawMessage
		if err := json.Unmarshal(patch, &own); err != nil {
			return nil, err
		}
		for _, operation := range own {
			operations = append(operations, operation)
		}
		return json.Marshal(operations)
	}
	var fields map[string]any
	if err := kjson.Unmarshal(patch, &fields); err != nil {
		return nil, err
	}
	if fields == nil {
		return nil, errors.New("a merge patch is a JSON object")
	}
	for name, value := range preconditions {
		if err := unstructured.SetNestedField(fields, value, "metadata", name); err != nil {
			return nil, err
		}
	}
	return json.Marshal(fields)
}

func (d *Driver) delete(ctx context.Context, action plan.Action) error {
	ref, propagation := action.Ref, metav1.DeletePropagationBackground
	if ref.GroupKind() == (schema.GroupKind{Group: "batch", Kind: "Job"}) {
		propagation = metav1.DeletePropagationForeground
	}
	var preconditions client.Preconditions
	if ref.UID != "" {
		preconditions.UID = &ref.UID
	}
	if ref.ResourceVersion != "" {
		preconditions.ResourceVersion = &ref.ResourceVersion
	}
	return d.Client.Delete(ctx, target(ref), preconditions, client.PropagationPolicy(cmp.Or(action.Propagation, propagation)))
}

func target(ref plan.Ref) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetAPIVersion(ref.APIVersion)
	obj.SetKind(ref.Kind)
	obj.SetNamespace(ref.Namespace)
	obj.SetName(ref.Name)
	return obj
}
