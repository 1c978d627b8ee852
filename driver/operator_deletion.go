package driver

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// A resource can be deleted in three modes, and the garbage collector may have done its part before the operator looks.
//
//   - Background: the collector waits for the finalizer, so a teardown has all the time that it needs.
//   - Foreground: the collector deletes at once whatever has no other owner. So the members, and what they need in
//     order to stop, have a second one: the anchor, an empty ConfigMap that goes last.
//   - Orphan: the collector takes the resource off every object's owners, and nothing may be deleted.
//
// In the last two modes, the collector leaves an anchored object with only the anchor as its owner. The clients'
// Services tell those modes apart: they have no anchor, so they are either deleted, or left with no owner at all.

// orphaned reports whether a deleted resource's objects are meant to stay.
func (d *Driver) orphaned(ctx context.Context, resource client.Object, cluster *model.Cluster) (bool, error) {
	for finalizer, stay := range map[string]bool{metav1.FinalizerOrphanDependents: true, metav1.FinalizerDeleteDependents: false} {
		if controllerutil.ContainsFinalizer(resource, finalizer) {
			return stay, nil
		}
	}
	for _, k := range []*kind.Kind{kind.Service, kind.ConfigMap} {
		objects, err := d.listOwn(ctx, d.live(), cluster, k)
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(objects, func(obj plan.Object) bool { return isPlanned(obj, cluster) && len(obj.GetOwnerReferences()) == 0 }) {
			return true, nil
		}
	}
	return false, nil
}

// isPlanned tells the objects that a plan has made for a cluster from those of its agent and of add-ons, which have its label too.
func isPlanned(obj plan.Object, cluster *model.Cluster) bool {
	keys := cluster.LabelKeys()
	labels := obj.GetLabels()
	return labels[keys.Cluster] == naming.Base(cluster.Name) && labels[keys.Domain+"/add-on"] == "" && obj.GetAnnotations()[keys.Digest] != ""
}

// tornDown does not wait for an object that is someone else's, since no plan will ever remove that.
func tornDown(p plan.Plan) bool {
	return len(p.Actions) == 0 && !slices.ContainsFunc(p.Notes, func(note plan.Note) bool {
		return note.Status != plan.Settled && note.Reason != plan.ReasonForeignObject
	})
}

// release lets a deleted resource go, and does to the anchor's dependents what propagation says.
func (r *reconciliation[R]) release(ctx context.Context, cluster *model.Cluster, propagation metav1.DeletionPropagation) error {
	anchor := &corev1.ConfigMap{}
	err := r.driver.live().Get(ctx, client.ObjectKey{Namespace: cluster.Namespace, Name: naming.Anchor(cluster.Name)}, anchor)
	if err == nil && isAnchor(anchor, cluster) {
		err = r.driver.Client.Delete(ctx, anchor, client.Preconditions{UID: &anchor.UID}, client.PropagationPolicy(propagation))
	}
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	return r.setFinalizer(ctx, r.driver.Client, r.Finalizer, controllerutil.RemoveFinalizer)
}

func isAnchor(obj plan.Object, cluster *model.Cluster) bool {
	return obj.GetName() == naming.Anchor(cluster.Name) && obj.GetLabels()[cluster.LabelKeys().Cluster] == naming.Base(cluster.Name)
}

// stopNeeds reports whether an orderly stop needs an object.
func stopNeeds(k *kind.Kind, obj plan.Object, cluster *model.Cluster) bool {
	switch name := obj.GetName(); k {
	case kind.Pod:
		return obj.GetLabels()[cluster.LabelKeys().Component] == naming.ComponentMember
	case kind.ConfigMap:
		return name == naming.ConfigMap(cluster.Name)
	case kind.Service:
		// An agent's Endpoints go with the Service of their name.
		return name == cluster.PeerService() || strings.HasPrefix(name+"-", naming.Scope(cluster.Name)+"-")
	}
	return true
}

// own gives the observed objects the owners that they lack: the anchor, and the resource itself for the Pods that
// an earlier resource of its name has left behind. A plan takes the other objects back.
func (r *reconciliation[R]) own(ctx context.Context, cluster *model.Cluster, observed plan.Observation) error {
	anchor, err := r.anchor(ctx, cluster, observed)
	if err != nil {
		return err
	}
	var patches []plan.Action
	for _, k := range []*kind.Kind{kind.ServiceAccount, kind.Role, kind.RoleBinding, kind.ConfigMap, kind.Service, kind.Pod} {
		for _, obj := range objectsOf(observed, k) {
			if lacking := lackingOwners(k, obj, cluster, anchor); len(lacking) > 0 {
				patches = append(patches, addOwners(k, obj, lacking))
			}
		}
	}
	if len(patches) == 0 {
		return nil
	}
	// A Pod may have no owner because this very resource has just been deleted.
	if err = (loop[model.State]{Driver: r.driver, owner: Owner[model.State]{Object: r.typed}}).checkOwner(ctx); err == nil {
		err = r.driver.Run(ctx, patches...)
	}
	if errors.Is(err, ErrStale) {
		// What has changed brings another reconcile.
		return nil
	}
	return err
}

func lackingOwners(k *kind.Kind, obj plan.Object, cluster *model.Cluster, anchor *metav1.OwnerReference) (lacking []metav1.OwnerReference) {
	if !isPlanned(obj, cluster) || !stopNeeds(k, obj, cluster) || obj.GetDeletionTimestamp() != nil {
		return nil
	}
	if k == kind.Pod && metav1.GetControllerOfNoCopy(obj) == nil {
		lacking = append(lacking, *cluster.Owner)
	} else if !hasOwner(obj, cluster.Owner) {
		return nil
	}
	if anchor != nil && !hasOwner(obj, anchor) {
		lacking = append(lacking, *anchor)
	}
	return lacking
}

func hasOwner(obj plan.Object, owner *metav1.OwnerReference) bool {
	return slices.ContainsFunc(obj.GetOwnerReferences(), func(other metav1.OwnerReference) bool { return other.UID == owner.UID })
}

func addOwners(k *kind.Kind, obj plan.Object, owners []metav1.OwnerReference) plan.Action {
	patch, _ := json.Marshal(map[string]metav1.ObjectMeta{"metadata": {OwnerReferences: owners}}) // Metadata always has a JSON form.
	return plan.Action{
		Verb: plan.Patch, PatchType: types.StrategicMergePatchType, Patch: patch, Optional: true,
		Ref: plan.Ref{APIVersion: k.APIVersion, Kind: k.Name, Namespace: obj.GetNamespace(), Name: obj.GetName(), UID: obj.GetUID()},
	}
}

// anchor returns a reference to the anchor, which it makes if need be. It is nil while nothing may be anchored:
// with no finalizer nobody would remove the anchor, and with no clients' Service an orphaning would leave no trace.
func (r *reconciliation[R]) anchor(ctx context.Context, cluster *model.Cluster, observed plan.Observation) (*metav1.OwnerReference, error) {
	leavesTrace := slices.ContainsFunc(objectsOf(observed, kind.Service), func(service plan.Object) bool {
		return isPlanned(service, cluster) && hasOwner(service, cluster.Owner) && !stopNeeds(kind.Service, service, cluster)
	})
	if r.Finalizer == "" || !leavesTrace {
		return nil, nil
	}
	anchor := &corev1.ConfigMap{ObjectMeta: ownMeta(cluster, naming.Anchor(cluster.Name))}
	if err := r.driver.Client.Get(ctx, client.ObjectKeyFromObject(anchor), anchor); client.IgnoreNotFound(err) != nil {
		return nil, err
	} else if err != nil {
		if err := r.driver.Client.Create(ctx, anchor, r.driver.manager()); err != nil {
			return nil, client.IgnoreAlreadyExists(err)
		}
	}
	if !isAnchor(anchor, cluster) || anchor.DeletionTimestamp != nil {
		return nil, nil
	}
	return &metav1.OwnerReference{APIVersion: kind.ConfigMap.APIVersion, Kind: kind.ConfigMap.Name, Name: anchor.Name, UID: anchor.UID}, nil
}
