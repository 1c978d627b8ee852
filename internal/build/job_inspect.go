package build

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// InspectRequest returns the request that reads a member's PVCs. Node is where a Pod has them mounted, if one does.
func InspectRequest(c *resolve.Resolved, member int32, leads bool, node string) JobRequest {
	request := JobRequest{Task: model.TaskInspect, Name: naming.MemberJob(c.Name, string(model.TaskInspect), member), Member: member, Node: node}
	if leads {
		request.Env = []corev1.EnvVar{{Name: "PODWRIGHT_LEADS", Value: "true"}}
	}
	return request
}

// leavePVCsAlone keeps a Job from changing PVCs on which someone else's server may be running.
func leavePVCsAlone(c *resolve.Resolved, spec *corev1.PodSpec, node string) {
	eachPVC(c, spec, func(_ string, source *corev1.PersistentVolumeClaimVolumeSource) { source.ReadOnly = true })
	// For an fsGroup, the kubelet would change the mode of every file.
	if security := spec.SecurityContext; security != nil && security.FSGroup != nil {
		security.SupplementalGroups = append(security.SupplementalGroups, *security.FSGroup)
		security.FSGroup, security.FSGroupChangePolicy = nil, nil
	}
	if node == "" {
		return
	}
	// Most volumes are attached to one node at a time.
	spec.NodeSelector, spec.TopologySpreadConstraints = nil, nil
	spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{
		NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{
			{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{node}},
		}}},
	}}}
}
