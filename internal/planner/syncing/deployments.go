package syncing

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// keepRepositoryServers keeps the server of an earlier repository for as long as a member archives through it.
//
//guard:return breaks TestCases/backups go on to the old repository
func (o *Objects) keepRepositoryServers() {
	for _, m := range o.view.Members {
		if name := build.RepositoryServerOf(m.Pod); name != "" {
			o.keep(kind.Deployment, name)
			o.keep(kind.Service, name)
		}
	}
}

// sparesDeployment reports whether a Deployment stays as it is for now, or is not made yet.
func (o *Objects) sparesDeployment(desired plan.Object) bool {
	found := o.find(kind.Deployment, desired.GetName())
	if found == nil && o.plan.FilesPaused {
		return true
	}
	if found == nil || !o.view.Ours(found) || observed.Deleting(found) {
		return false
	}
	live, err := converge.As[appsv1.Deployment](found.Object)
	if o.plan.Fail(err) || live.Status.AvailableReplicas < max(1, ptr.Deref(live.Spec.Replicas, 1)) {
		return false
	}
	if server := o.view.Cluster.Engine.RepositoryServer; server != nil && server.Name == live.Name {
		return o.specIsUntried()
	}
	waits := o.view.Window.Closed && !o.view.Hibernates() && o.replacesPods(live, desired)
	if waits {
		o.plan.AwaitWindow("the rollout of Deployment " + live.Name)
	}
	return waits
}

// specIsUntried reports whether no member is ready on the new spec yet. A repository's server has one Pod, so an image that
// does not start would end the archiving while the members are still spared.
//
//guard:return false breaks TestARepositoryServerFollowsTheFirstMember
func (o *Objects) specIsUntried() bool {
	v := o.view
	return v.Some((*observed.Member).Ready) && !v.Some(func(m *observed.Member) bool { return m.Ready() && v.UpToDate(m) })
}

// replacesPods reports whether applying a Deployment may change its template. A field that was removed shows only in the hash annotation.
func (o *Objects) replacesPods(live *appsv1.Deployment, desired plan.Object) bool {
	key := o.view.Cluster.Keys.Digest
	wanted, err := converge.As[appsv1.Deployment](desired)
	current, path := converge.Current(live, desired, key)
	if o.plan.Fail(err) || current {
		return false
	}
	return strings.Contains(path, key) || converge.Difference("spec.template", &live.Spec.Template, &wanted.Spec.Template) != ""
}
