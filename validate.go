package podwright

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/warning"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Validate reports what [model.Validate] does, and also the faults that show only once objects are
// built, such as an overlay with a misspelt field, or what a tenant may not have. It refuses an engine that
// could not work, such as one whose members may not set their label. It accepts the models that only [Next] can bring about.
//
// If all that is wrong is that an overlay matches nothing, which [Next] only remarks on, the fault's Origin is OverlayUnmatched.
func Validate(cluster *model.Cluster) error {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return err
	}
	if err := invalid.Error(build.Unworkable(c)); err != nil {
		return err
	}
	objects, err := build.Everything(c)
	if err != nil {
		return err
	}
	return invalid.Error(build.UnmatchedOverlays(c, objects).WithOrigin("OverlayUnmatched"))
}

// Warnings returns what is valid in a cluster but cannot be meant: a field that does nothing, or two that cannot
// work together. Each names its field, and [Next] has the same among its notes. The error is for an invalid cluster.
func Warnings(cluster *model.Cluster) ([]plan.Note, error) {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return warning.All(c), nil
}

// admitSpec refuses a tenant's spec at once for what it would get only later, such as in a Job.
func admitSpec(c *resolve.Resolved) error {
	if c.Environment.Tenant == nil {
		return nil
	}
	_, err := resolve.Memo(c, "admitted", func(c *resolve.Resolved) (struct{}, error) {
		_, err := build.Everything(c)
		return struct{}{}, err
	})
	return err
}

// admitActions has the last word on what is created for a tenant, since a step may add to what a builder gave it.
// Only here is it known whether a PVC with one of the cluster's names is the cluster's.
func admitActions(view *observed.View, actions []plan.Action) error {
	if !view.Cluster.HasTenant() {
		return nil
	}
	own := sets.New[string]()
	for _, pvc := range view.PVCs {
		if view.HasClusterLabel(pvc) {
			own.Insert(pvc.Name)
		}
	}
	for _, action := range actions {
		if action.Verb == plan.Create && action.Ref.Kind == kind.PVC.Name {
			own.Insert(action.Ref.Name)
		}
	}
	for _, action := range actions {
		if obj := mayMount(action); obj != nil {
			if err := view.Cluster.AdmitMounts(obj, own); err != nil {
				return err
			}
		}
	}
	return nil
}

// mayMount returns the object to admit for an action, or nil. A Pod must not be deleted for a replacement that would be refused.
func mayMount(action plan.Action) plan.Object {
	hasPods := action.Ref.Kind == kind.Deployment.Name || action.Ref.Kind == kind.CronJob.Name
	switch {
	case action.Verb == plan.Create, action.Verb == plan.Apply && hasPods:
		return action.Object
	case action.Verb == plan.Delete && action.Ref.Kind == kind.Pod.Name:
		return action.Replacement
	}
	return nil
}
