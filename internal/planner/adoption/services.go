package adoption

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/draft"
	"github.com/podwright/podwright/internal/planner/observed"
)

// service is someone else's Service that has the name of one of the cluster's.
type service struct{ live, desired *corev1.Service }

func (a adopter) readServices() []service {
	all, err := build.Services(a.Cluster)
	a.plan.Fail(err)
	var services []service
	for _, desired := range all {
		if live := observed.Live[corev1.Service](a.View, kind.Service, desired.Name); live != nil && !a.Ours(live) {
			services = append(services, service{live, desired})
		}
	}
	return services
}

// serviceProblem says why clients would lose an address if the Service became the desired one.
func (a adopter) serviceProblem(s service) string {
	live, desired := &s.live.Spec, &s.desired.Spec
	exposed := live.Type != "" && live.Type != corev1.ServiceTypeClusterIP
	switch cluster, immutable := s.live.Labels[a.Cluster.Keys.Cluster], converge.ImmutableChange(live, desired); {
	case cluster != "" && cluster != a.Cluster.Base:
		return "belongs to the cluster " + cluster + ": use another name"
	case immutable != "":
		return "differs in " + immutable + ", which cannot change: describe it in spec.services as it is, or delete it"
	case exposed && live.Type != desired.Type:
		return "has the type " + string(live.Type) + ", and would lose its outside address: give it that type in spec.services"
	case len(live.Ports) > 0 && len(desired.Ports) > 0 && portOf(live, desired.Ports[0].Port) == nil:
		return fmt.Sprintf("does not have the engine's port %d, so its clients would be cut off: set the engine's port to %d", desired.Ports[0].Port, live.Ports[0].Port)
	}
	return ""
}

func portOf(spec *corev1.ServiceSpec, number int32) *corev1.ServicePort {
	if i := slices.IndexFunc(spec.Ports, func(port corev1.ServicePort) bool { return port.Port == number }); i >= 0 {
		return &spec.Ports[i]
	}
	return nil
}

// takeService labels a Service, after which it is synced like any other. It also replaces the ports, since
// an apply would put the desired ones beside those of other names.
func (a adopter) takeService(s service) {
	if a.serviceProblem(s) != "" {
		// The spec has changed since the first member started. The Service is reported as someone else's.
		return
	}
	ports := slices.Clone(s.desired.Spec.Ports)
	for i := range ports {
		if old := portOf(&s.live.Spec, ports[i].Port); old != nil {
			ports[i].NodePort = old.NodePort
		}
	}
	var patch struct {
		Metadata ownerless `json:"metadata"`
		Spec     struct {
			Ports []corev1.ServicePort `json:"ports"`
		} `json:"spec"`
	}
	patch.Metadata.Labels, patch.Spec.Ports = draft.Edits{a.Cluster.Keys.Cluster: &a.Cluster.Base}, ports
	action, err := converge.MergePatch(s.live, kind.Service.APIVersion, kind.Service.Name, "it is adopted, and keeps its address", patch)
	a.plan.Fail(err)
	a.plan.Do(action)
}
