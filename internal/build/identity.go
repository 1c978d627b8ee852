package build

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
)

// azureIdentityLabel has Azure's webhook give a new Pod the token of its workload identity. Other clouds go by the ServiceAccount alone.
const azureIdentityLabel = "azure.workload.identity/use"

// askForIdentity labels a Pod that reaches one of the repositories by Azure's workload identity. A user's own value
// stands. A tenant's Pod gets the label only if the tenant could have set it.
func askForIdentity(c *resolve.Resolved, meta *metav1.ObjectMeta, ownRepository bool, source *model.Location) {
	locations := []*model.Location{source}
	if ownRepository {
		locations = append(locations, c.Spec.Backup.Repositories()...)
	}
	needed := slices.ContainsFunc(locations, func(l *model.Location) bool { return l != nil && l.Azure != nil && l.Azure.WorkloadIdentity })
	if _, chosen := meta.Labels[azureIdentityLabel]; needed && !chosen && c.MaySetKey(azureIdentityLabel) {
		meta.Labels[azureIdentityLabel] = "true"
	}
}
