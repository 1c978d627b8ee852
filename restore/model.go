package restore

import (
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// Job returns the Job that restores onto a member's PVCs, which must exist and be in no Pod's use.
//
// With spec.restore enabled, the Job replaces whatever the PVCs hold. Otherwise it follows
// spec.bootstrap, and refuses PVCs that hold a database. It has the member's security context,
// scheduling and pull secrets, the sidecars that name the restore task, and what spec.jobs says.
// The objects of podspec.ConfigMap and podspec.Access must exist, and the cluster's Secrets.
func Job(cluster *model.Cluster, member int32) (*batchv1.Job, error) {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	if err := resolve.CheckMember(member); err != nil {
		return nil, err
	}
	var request build.JobRequest
	switch spec := field.NewPath("spec"); {
	case c.Spec.Restore != nil && c.Spec.Restore.Enabled:
		request, err = build.RestoreRequest(c, member)
	case c.Spec.Bootstrap == nil:
		err = field.Required(spec.Child("restore", "enabled"), "enable a restore, or set spec.bootstrap")
	case len(c.Spec.Bootstrap.Snapshot) > 0:
		err = field.Forbidden(spec.Child("bootstrap", "snapshot"), "a PVC is made from a snapshot directly, with no Job")
	default:
		request, err = build.BootstrapRequest(c, member)
	}
	if err != nil {
		return nil, err
	}
	return build.Job(c, request)
}

// Schedules returns a CronJob for each schedule in spec.backup.
func Schedules(cluster *model.Cluster) ([]*batchv1.CronJob, error) {
	c, err := resolve.Cluster(cluster)
	if err != nil {
		return nil, err
	}
	return build.CronJobs(c, false)
}
