package podwright

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Workload is the kind of object that runs the members.
type Workload string

// The choices of Workload.
const (
	// Pods gives bare Pods and their PVCs. Only an operator replaces one that is evicted.
	Pods Workload = "pods"
	// StatefulSet gives one StatefulSet, for those who run no operator.
	StatefulSet Workload = "statefulset"
)

// Options shapes the output of [Render].
type Options struct {
	// Workload defaults to Pods.
	Workload Workload
	// LeaderService is the leader Service as read back from the API server. Only an engine whose
	// agent writes Endpoints needs it, for its cluster IPs.
	LeaderService *corev1.Service
}

// Render returns the objects of a running cluster, in the order in which to apply them.
// The Secrets that [Secrets] lists must exist too.
//
// It refuses a model that applying objects cannot bring about, such as a restore: that takes [Next].
func Render(cluster *model.Cluster, options Options) ([]plan.Object, error) {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return render(c, options)
}

// render returns objects that the cluster also remembers.
func render(c *resolve.Resolved, options Options) ([]plan.Object, error) {
	if err := invalid.Error(slices.Concat(resolve.MemoValue(c, "unworkable", build.Unworkable), unrenderable(c, options))); err != nil {
		return nil, err
	}
	if err := admitSpec(c); err != nil {
		return nil, err
	}
	asSet := options.Workload == StatefulSet
	objects, err := resolve.MemoFor(c, "rendered", asSet, func() ([]plan.Object, error) {
		if asSet {
			return build.SteadyState(c.WithLingeringScripts(), true)
		}
		return build.SteadyState(c, false)
	})
	if err != nil {
		return nil, err
	}
	if c.Engine.Primary.By == model.ByEndpoints {
		endpoints, err := build.PrimaryEndpoints(c, options.LeaderService)
		if err != nil {
			return nil, err
		}
		objects = slices.Concat(objects, endpoints)
	}
	if err := invalid.Error(build.UnmatchedOverlays(c, objects)); err != nil {
		return nil, err
	}
	return objects, nil
}

func unrenderable(c *resolve.Resolved, options Options) field.ErrorList {
	const needsNext = " takes steps in sequence, which applying objects cannot do: use an operator built on Next, or podwright plan"
	spec := field.NewPath("spec")
	var errs field.ErrorList
	if c.Spec.Bootstrap != nil {
		errs = append(errs, field.Forbidden(spec.Child("bootstrap"), "filling a new cluster"+needsNext))
	}
	if c.Spec.Adopt != nil {
		errs = append(errs, field.Forbidden(spec.Child("adopt"), "an adoption"+needsNext))
	}
	if c.Spec.Restore != nil && c.Spec.Restore.Enabled {
		errs = append(errs, field.Forbidden(spec.Child("restore"), "a restore"+needsNext))
	}
	if c.Spec.Upgrade != nil {
		errs = append(errs, field.Forbidden(spec.Child("upgrade"), "an upgrade"+needsNext))
	}
	if c.Spec.Rebuild != nil {
		errs = append(errs, field.Forbidden(spec.Child("rebuild"), "rebuilding a member"+needsNext))
	}
	if c.Spec.Standby != nil {
		errs = append(errs, field.Forbidden(spec.Child("standby"), "following another cluster"+needsNext))
	}
	if method := c.Spec.ScaleOut.Method; method == model.CloneSnapshot || method == model.CloneBackup {
		errs = append(errs, field.Forbidden(spec.Child("scaleOut", "method"), "cloning by "+string(method)+needsNext))
	}
	if c.Spec.Backup != nil && c.Spec.Backup.RequestID != "" {
		errs = append(errs, field.Forbidden(spec.Child("backup", "requestID"), "a backup on request"+needsNext))
	}
	switch options.Workload {
	case "", Pods:
		if c.Spec.Hibernate {
			errs = append(errs, field.Forbidden(spec.Child("hibernate"), "stopping bare Pods"+needsNext))
		}
		if admitsByTask(c) && len(c.Founders()) < int(c.Members) {
			errs = append(errs, field.Forbidden(field.NewPath("engine", "tasks"), "having members join the first"+needsNext))
		}
	case StatefulSet:
		errs = append(errs, build.UnfitForStatefulSet(c)...)
		if c.Environment.WatchNodes {
			errs = append(errs, field.Forbidden(field.NewPath("environment", "watchNodes"), "handing over before a drain"+needsNext))
		}
		if c.Spec.Claims.WhenChanged == model.Delete {
			errs = append(errs, field.Forbidden(spec.Child("claims", "whenChanged"), "replacing a member's PVCs"+needsNext))
		}
		if admitsByTask(c) || c.Has(model.TaskLeave) {
			errs = append(errs, field.Forbidden(field.NewPath("engine", "tasks"), "having members join and leave"+needsNext))
		}
		if c.Spec.Rollout.HoldPrimary {
			errs = append(errs, field.Forbidden(spec.Child("rollout", "holdPrimary"), "holding the primary back"+needsNext))
		}
	default:
		errs = append(errs, field.NotSupported(field.NewPath("workload"), options.Workload, []Workload{Pods, StatefulSet}))
	}
	return errs
}

func admitsByTask(c *resolve.Resolved) bool { return c.Has(model.TaskJoin) || c.Has(model.TaskStarted) }
