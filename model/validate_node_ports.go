package model

import (
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/validate"
)

// nodePorts refuses a port that two of the cluster's Services ask for. The API server would refuse the second.
func (c *checker) nodePorts(p *validate.Path, spec *Spec) {
	type span struct {
		owner        string
		first, count int64
	}
	var taken []span
	ask := func(at *validate.Path, owner string, service *Service, count int32) {
		if service == nil || service.NodePort == 0 {
			return
		}
		asked := span{owner, int64(service.NodePort), int64(count)}
		for _, other := range taken {
			if asked.first < other.first+other.count && other.first < asked.first+asked.count {
				c.Duplicate(at.Child("nodePort"), service.NodePort, other.owner+" has this port: pick another")
				break
			}
		}
		taken = append(taken, asked)
	}
	services, at := &spec.Services, p.Child("services")
	ask(at.Child("perMember"), "a member's Service", services.PerMember, ptr.Deref(spec.Members, defaultMembers))
	ask(at.Child("primary"), "the primary Service", &services.Primary, 1)
	ask(at.Child("replicas"), "the replica Service", &services.Replicas, 1)
	ask(at.Child("all"), "the Service over all members", services.All, 1)
	for i := range spec.Groups[:min(len(spec.Groups), maxGroups)] {
		ask(p.Child("groups").Index(i).Child("service"), "another group's Service", &spec.Groups[i].Service, 1)
	}
}
