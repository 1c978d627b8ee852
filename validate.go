package podwright

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/job"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/step"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Validate reports what [model.Validate] does, and also the faults that show only once objects are
// built, such as an overlay with a misspelt field or one that matches nothing. It accepts the models
// that only [Next] can bring about.
func Validate(cluster *model.Cluster) error {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return err
	}
	objects, err := steadyState(c, Pods)
	if err != nil {
		return err
	}
	for _, task := range slices.Sorted(maps.Keys(c.Engine.Tasks)) {
		if _, err := job.New(c, job.Request{Task: task, Name: naming.Job(c.Name, string(task))}); err != nil {
			return err
		}
	}
	return invalid.Error(unmatchedOverlays(c, objects))
}

// unmatchedOverlays reports the layers that target none of the objects, nor any that the cluster
// has at other times or in the other workload.
func unmatchedOverlays(c *resolve.Resolved, objects []plan.Object) field.ErrorList {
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
	add := func(apiVersion, kind, name string, labels map[string]string) {
		obj := &unstructured.Unstructured{}
		obj.SetAPIVersion(apiVersion)
		obj.SetKind(kind)
		obj.SetName(name)
		meta := c.TemplateMeta(kind)
		resolve.Add(&meta, labels, nil)
		obj.SetLabels(meta.Labels)
		objects = append(objects, obj)
	}
	add("apps/v1", "StatefulSet", c.Base, nil)
	add("policy/v1", "PodDisruptionBudget", c.Base, nil)
	add("v1", "Pod", c.Base, c.Keys.MemberSelector(c.Name))
	for _, volume := range c.Volumes {
		add("v1", "PersistentVolumeClaim", volume.Name, map[string]string{c.Keys.Volume: volume.Name})
		add(step.SnapshotVersion, step.SnapshotKind, naming.Snapshot(c.Name, volume.Name), map[string]string{c.Keys.Volume: volume.Name})
	}
	for task := range c.Engine.Tasks {
		labels := map[string]string{c.Keys.Component: naming.ComponentJob, c.Keys.Task: string(task)}
		maps.Copy(labels, c.Spec.Jobs.Labels)
		add("batch/v1", "Job", naming.Job(c.Name, string(task)), labels)
	}
	if c.Engine.Primary.By == model.ByEndpoints {
		add("v1", "Endpoints", naming.PrimaryService(c.Name), nil)
		add("discovery.k8s.io/v1", "EndpointSlice", naming.EndpointSlice(c.Name, "IPv4"), nil)
		add("discovery.k8s.io/v1", "EndpointSlice", naming.EndpointSlice(c.Name, "IPv6"), nil)
	}
	return objects
}
