package build

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// UnmatchedOverlays reports the layers that target none of the objects, nor any that the cluster
// has at other times or in the other workload.
func UnmatchedOverlays(c *resolve.Resolved, objects []plan.Object) field.ErrorList {
	if len(c.Unmatched(objects)) == 0 {
		return nil
	}
	var errs field.ErrorList
	for _, layer := range c.Unmatched(slices.Concat(objects, standIns(c))) {
		errs = append(errs, field.Invalid(field.NewPath("spec", "overlays").Index(layer).Child("target"),
			field.OmitValueType{}, "matches none of the cluster's objects: check its kind, name and labels, or remove it"))
	}
	return errs
}

// standIns returns the metadata of the objects that a steady state of one workload lacks.
func standIns(c *resolve.Resolved) []plan.Object {
	var objects []plan.Object
	add := func(k *kind.Kind, name string, labels map[string]string) {
		obj := &metav1.PartialObjectMetadata{TypeMeta: k.Type(), ObjectMeta: c.Meta(k, name)}
		resolve.Add(&obj.ObjectMeta, labels, nil)
		objects = append(objects, obj)
	}
	for _, k := range kind.All {
		if k.Occasional {
			for _, name := range k.Names(c.Naming()) {
				add(k, name, nil)
			}
		}
	}
	add(kind.Pod, c.Base, c.Keys.MemberSelector(c.Name))
	for _, volume := range c.Volumes {
		add(kind.PVC, volume.Name, map[string]string{c.Keys.Volume: volume.Name})
		add(kind.Snapshot, naming.Snapshot(c.Name, volume.Name), map[string]string{c.Keys.Volume: volume.Name})
	}
	for task := range c.Engine.Tasks {
		labels := map[string]string{c.Keys.Component: naming.ComponentJob, c.Keys.Task: string(task)}
		maps.Copy(labels, c.Spec.Jobs.Labels)
		add(kind.Job, naming.Job(c.Name, string(task)), labels)
	}
	return objects
}
