package observed

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/kind"
)

// ForeignObject is someone else's object that stands where one of the cluster's should be.
type ForeignObject struct {
	Kind *kind.Kind
	Name string
}

// Ours reports whether an object is the cluster's own to change. For a PVC, use [View.HasClusterLabel].
func (v *View) Ours(obj metav1.Object) bool {
	c, controller := v.Cluster, metav1.GetControllerOfNoCopy(obj)
	if controller != nil && !v.isOwner(controller) {
		return false
	}
	if cluster, labelled := obj.GetLabels()[c.Keys.Cluster]; labelled {
		// A component may give its own objects the cluster's label, and a hash annotation too.
		return cluster == c.Base && obj.GetLabels()[c.Keys.Domain+"/add-on"] == ""
	}
	// Someone removed the label from an object that has one of our names.
	return controller != nil || obj.GetAnnotations()[c.Keys.Digest] != ""
}

func (v *View) isOwner(controller *metav1.OwnerReference) bool {
	return v.Cluster.Owner != nil && controller.UID == v.Cluster.Owner.UID
}

// HasClusterLabel reports whether an object has the cluster's label. Nothing else says whose a PVC is.
func (v *View) HasClusterLabel(obj metav1.Object) bool {
	return obj.GetLabels()[v.Cluster.Keys.Cluster] == v.Cluster.Base
}

// HasForeignMember reports whether someone else's object has the name of any member's Pod or PVC.
func (v *View) HasForeignMember() bool { return len(v.Foreign) > 0 }

// Deleting reports whether an object is on its way out.
func Deleting(obj metav1.Object) bool { return obj.GetDeletionTimestamp() != nil }
