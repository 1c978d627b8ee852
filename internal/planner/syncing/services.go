package syncing

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// recreateService deletes a Service that no update can bring to the desired one, and reports whether it is such a one.
func (o *Objects) recreateService(live *liveObject, desired *corev1.Service) bool {
	service, err := converge.As[corev1.Service](live.Object)
	if o.plan.Fail(err) {
		return false
	}
	path := converge.ImmutableChange(&service.Spec, &desired.Spec)
	switch {
	case path == "":
		return false
	case o.holdsAgentLock(service):
		o.plan.Block(plan.ReasonLeaderServiceImmutable, "spec.services.primary", path+" of Service "+service.Name+
			" cannot change, and deleting it deletes the agent's lock too: delete it yourself while the cluster hibernates")
	default:
		o.delete(live, desired, path+" cannot change, so the Service is made again")
	}
	return true
}

// holdsAgentLock reports whether a Service's Endpoints, which go with it, are the lock. Without that, two members could lead.
//
//guard:return false breaks TestNextWaitsForTheLeaderServicesAddress
func (o *Objects) holdsAgentLock(service *corev1.Service) bool {
	return service.Name == naming.Scope(o.view.Cluster.Name)
}

// keepMemberServices keeps the Service of a member that is scaled away until it has stopped. It may lead, or hold data, until then.
func (o *Objects) keepMemberServices() {
	if o.view.Cluster.Spec.Services.PerMember == nil {
		return
	}
	for _, m := range o.view.Members {
		if m.HasPod() || o.view.InMembership(m) {
			o.keep(kind.Service, m.Name)
		}
	}
}

// syncPrimaryEndpoints points the headless primary Service at the leader Service, once that has an address.
func (o *Objects) syncPrimaryEndpoints() {
	name := naming.Scope(o.view.Cluster.Name)
	var leader *corev1.Service
	if live := o.find(kind.Service, name); live != nil && o.view.Ours(live) {
		var err error
		if leader, err = converge.As[corev1.Service](live.Object); o.plan.Fail(err) {
			return
		}
	}
	if len(build.LeaderAddresses(leader)) == 0 {
		o.plan.Wait(plan.ReasonNoLeaderAddress, "the primary Service has no endpoints until Service "+name+" has a cluster IP")
		return
	}
	objects, err := build.PrimaryEndpoints(o.view.Cluster, leader)
	o.plan.Fail(err)
	for _, desired := range objects {
		o.Sync(desired)
	}
}
