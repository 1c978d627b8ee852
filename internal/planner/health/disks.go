package health

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/plan"
)

// nearlyFull is the percentage from which the condition DiskSpace is false.
const nearlyFull = 90

func growsByItself(volume resolve.Volume) bool { return volume.MaxSize != nil }

// Queries asks which storage classes allow expansion, since a plan never learns that a request was refused.
func Queries(c *resolve.Resolved) []plan.Query {
	if !slices.ContainsFunc(c.Volumes, growsByItself) {
		return nil
	}
	return []plan.Query{observed.StorageClassQuery()}
}

// shortage is a volume that is nearly full.
type shortage struct {
	reason, cause string
	status        plan.Status
}

// reportDiskSpace sets the condition DiskSpace, if a member measures its volumes or one has a maxSize.
func reportDiskSpace(v *observed.View, p *draft.Plan) {
	condition := metav1.Condition{Type: plan.ConditionDiskSpace, Status: metav1.ConditionTrue, Reason: "Enough", Message: fmt.Sprintf("no volume is %d%% full", nearlyFull)}
	var full, silent []string
	var measured bool
	for _, m := range v.Members {
		for i, volume := range v.Cluster.Volumes {
			usage := v.UsageOf(m, i)
			measured = measured || usage.Bytes > 0
			if usage.Bytes == 0 && m.Ready() && growsByItself(volume) {
				silent = append(silent, m.Name)
			}
			if usage.UsedPercent < nearlyFull {
				continue
			}
			short := whyShort(v, m, i, usage)
			message := fmt.Sprintf("PVC %s is %d%% full, and %s", m.PVCs[i].Name, usage.UsedPercent, short.cause)
			note := plan.Note{Status: short.status, Reason: plan.ReasonVolumeNearlyFull, Field: fmt.Sprintf("spec.volumes[%d]", i), Message: message}
			if p.Note(note); len(full) == 0 || short.status == plan.Blocked {
				condition.Reason = short.reason
			}
			full = append(full, message)
		}
	}
	switch {
	case len(full) > 0:
		condition.Status, condition.Message = metav1.ConditionFalse, clip(strings.Join(full, "; "))
	case len(silent) > 0:
		condition.Status, condition.Reason = metav1.ConditionUnknown, "NotReported"
		condition.Message = clip("no volume grows for " + strings.Join(slices.Compact(silent), ", ") + ", which has not said how full it is. If that lasts, it runs older scripts: change spec.rollout.restartID")
		p.Wait(plan.ReasonVolumeNotMeasured, condition.Message)
	case !measured:
		return
	}
	p.SetCondition(condition)
}

func whyShort(v *observed.View, m *observed.Member, volume int, usage observed.Usage) shortage {
	pvc, limit := m.PVCs[volume], v.Cluster.Volumes[volume].MaxSize
	asked, has := pvc.Spec.Resources.Requests.Storage(), observed.SizeOf(pvc)
	wanted := asked
	if desired := v.DesiredPVC(m, volume); desired != nil {
		wanted = desired.Spec.Resources.Requests.Storage()
	}
	// The file system has yet to show a size that the PVC has, or is asked to have.
	isGrowing := wanted.Cmp(*asked) > 0 || has.Cmp(*asked) < 0 || usage.Bytes < has.Value()/10*9
	switch class := ptr.Deref(pvc.Spec.StorageClassName, ""); {
	case usage.IsShared(pvc):
		// That is for whoever runs the node or the server.
		return shortage{"SharedFileSystem", "shares a larger file system, on which only freeing space helps", plan.Settled}
	case observed.ExpansionFailed(pvc):
		return shortage{"ExpansionFailed", "its driver has failed to grow it to " + asked.String() + ": free space, or ask for a size that the storage can give", plan.Blocked}
	case limit != nil && wanted.Cmp(*asked) > 0 && forbidsExpansion(v, class):
		return shortage{"NotExpandable", fmt.Sprintf("its storage class %q does not allow expansion: set allowVolumeExpansion there, or move to another class with spec.claims.whenChanged", class), plan.Blocked}
	case isGrowing:
		return shortage{"Growing", "is to grow to " + wanted.String() + ". If that lasts, a quota or its driver is in the way, and the events say which", plan.Progressing}
	case limit == nil:
		return shortage{"NoMaxSize", "does not grow by itself: raise the volume's size, or set its maxSize", plan.Blocked}
	}
	return shortage{"AtMaxSize", "has reached the volume's maxSize of " + limit.String() + ": raise that, or free space", plan.Blocked}
}

// forbidsExpansion is false for a class that the plan cannot see.
func forbidsExpansion(v *observed.View, class string) bool {
	return class == "" || slices.ContainsFunc(observed.Find[observed.StorageClass](v, observed.StorageClassQuery()), func(other *observed.StorageClass) bool {
		return other.Name == class && !other.AllowVolumeExpansion
	})
}
