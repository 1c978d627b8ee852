package component

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/quantity"
	"github.com/podwright/podwright/plan"
)

// immutableChange returns the path of a field that an apply would have to change and cannot.
func (m marks) immutableChange(w wanted, live plan.Object, liveFields map[string]any) (string, error) {
	if field, err := converge.Immutable(live, w.obj); err != nil || field != "" {
		return field, err
	}
	return m.templateChange(w.ref, liveFields, w.obj.Object), nil
}

func (m marks) templateChange(ref plan.Ref, live, desired map[string]any) string {
	path, _ := templateOf(ref)
	if path == "" {
		return ""
	}
	// A live template is full of defaults, so only its digest shows a removal.
	difference := converge.Difference(path, at(live, path), at(desired, path))
	recorded := hash.Digest(text(live, "metadata", "annotations", m.frozen))
	switch {
	case recorded == hash.Digest(text(desired, "metadata", "annotations", m.frozen)):
		return ""
	case difference == "" && recorded.Known():
		return path
	}
	return difference
}

func at(fields map[string]any, path string) any {
	return nested(fields, strings.Split(path, ".")...)
}

// templateOf returns the path and Go type of a kind's immutable template.
func templateOf(ref plan.Ref) (string, reflect.Type) {
	switch ref.GroupKind().String() {
	case "Job.batch":
		return "spec.template", reflect.TypeFor[corev1.PodTemplateSpec]()
	case "Pod":
		return "spec", reflect.TypeFor[corev1.PodSpec]()
	case "StatefulSet.apps":
		return "spec.volumeClaimTemplates", reflect.TypeFor[[]corev1.PersistentVolumeClaim]()
	}
	return "", nil
}

// freeze records the digest of an object's immutable template. The digest is of
// the typed form, in which 1Gi and 1024Mi are the same.
func (m marks) freeze(fields map[string]any, ref plan.Ref) error {
	path, goType := templateOf(ref)
	if path == "" {
		return nil
	}
	typed := reflect.New(goType).Interface()
	encoded, err := json.Marshal(at(fields, path))
	if err == nil {
		err = quantity.Unmarshal(encoded, typed)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	digest, err := hash.Of(typed)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	child(child(fields, "metadata"), "annotations")[m.frozen] = string(digest)
	return nil
}

// recreation returns how to delete an object so that its data stays, or why that cannot be done.
func recreation(ref plan.Ref, live, desired map[string]any) (_ metav1.DeletionPropagation, blocker string) {
	switch kind := ref.GroupKind(); kind.String() {
	case "StatefulSet.apps":
		if adoptsPods(live, desired) {
			return metav1.DeletePropagationOrphan, ""
		}
		if text(live, "spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted") == "Delete" {
			return "", "recreating it would delete its PVCs; first set persistentVolumeClaimRetentionPolicy.whenDeleted to Retain, without this change"
		}
		return metav1.DeletePropagationForeground, ""
	case "Deployment.apps", "DaemonSet.apps", "ReplicaSet.apps", "Job.batch":
		// The old Pods let go of their volumes and ports before the new ones start.
		return metav1.DeletePropagationForeground, ""
	default:
		if converge.Kept(kind.Group, kind.Kind) {
			return "", "recreating it would lose its data; undo the change"
		}
	}
	return metav1.DeletePropagationBackground, ""
}

// adoptsPods reports whether a new StatefulSet can take over the running Pods
// of the old one. Those that it cannot use would hold their names for ever.
func adoptsPods(live, desired map[string]any) bool {
	have, want := at(live, "spec.selector"), at(desired, "spec.selector")
	return converge.Difference("spec.selector", have, want) == "" &&
		text(live, "spec", "serviceName") == text(desired, "spec", "serviceName") &&
		slices.Equal(claimNames(live), claimNames(desired))
}

func claimNames(statefulSet map[string]any) []string {
	templates, _ := at(statefulSet, "spec.volumeClaimTemplates").([]any)
	names := make([]string, len(templates))
	for i, template := range templates {
		fields, _ := template.(map[string]any)
		names[i] = text(fields, "metadata", "name")
	}
	slices.Sort(names)
	return names
}
