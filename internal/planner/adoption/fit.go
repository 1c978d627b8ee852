package adoption

import (
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

func (a adopter) refuse(path, message string) {
	a.plan.Block(plan.ReasonAdoptionRefused, path, message)
}

// fits reports whether the spec describes the objects that are there, and says where it does not.
func (a adopter) fits() bool {
	primary := *a.Cluster.Spec.Adopt.Primary
	specNamesOne := a.Cluster.Spec.Primary != nil || a.CallerNamesPrimary()
	switch {
	case primary >= a.Cluster.Members:
		a.refuse(adoptField+".primary", fmt.Sprintf("the cluster has no member %d: raise spec.members, or name another", primary))
		return false
	case specNamesOne && a.Cluster.NamedPrimary() != primary:
		a.refuse("spec.primary", fmt.Sprintf("it would take the role from the member with the newest data: set spec.primary to %d", primary))
		return false
	case a.Cluster.NeverPrimary(primary):
		a.refuse("spec.groups", a.first.Name+" must start as the primary: turn neverPrimary off for its group")
		return false
	}
	fit := true
	for _, m := range a.Members {
		if m == a.first || hasPVCsToAdopt(m) {
			fit = a.pvcsFit(m) && fit
		}
	}
	fit = fit && a.namedPVCsExist() && a.oldPVCsAreNamed()
	for _, s := range a.services {
		if problem := a.serviceProblem(s); problem != "" {
			fit = false
			a.refuse("spec.services", "Service "+s.live.Name+" "+problem)
		}
	}
	return fit
}

func (a adopter) pvcsFit(m *observed.Member) bool {
	fit, pvcs := true, pvcsOf(m)
	for i, volume := range a.Cluster.Volumes {
		name := a.Cluster.ClaimName(volume.Name, m.Number)
		if problem := a.pvcProblem(m, named(pvcs, name)); problem != "" {
			fit = false
			a.refuse(claimNamesField(i), "PVC "+name+" of "+m.Name+" "+problem)
		}
	}
	return fit
}

func (a adopter) pvcProblem(m *observed.Member, pvc *corev1.PersistentVolumeClaim) string {
	switch {
	case pvc == nil && hasPVCsToAdopt(m):
		return "does not exist: give the old PVC's name in claimNames, or list only volumes that the old members have"
	case pvc == nil:
		return "does not exist: give the old PVC's name in claimNames, or remove spec.adopt to start with an empty database"
	case !hasPVCsToAdopt(m):
		return "was made by this cluster, and holds no data: delete it, and give the old PVC's name in claimNames"
	case pvc.Labels[a.Cluster.Keys.Cluster] != "" && !a.HasClusterLabel(pvc):
		return "belongs to the cluster " + pvc.Labels[a.Cluster.Keys.Cluster] + ": bootstrap from a backup of that"
	case observed.Deleting(pvc):
		return "is being deleted, and goes with the last Pod that uses it: save its data now"
	case pvc.Status.Phase != corev1.ClaimBound:
		return "has no volume: bring the volume back, or delete the PVC"
	}
	return ""
}

func claimNamesField(volume int) string { return fmt.Sprintf("spec.volumes[%d].claimNames", volume) }

// namedPVCsExist keeps a mistyped name from passing for that of a new member's PVC. The old member that was meant
// would not be inspected, and may have the newest data.
//
//guard:return true breaks TestAdoptionLeavesNoOldMemberOut
func (a adopter) namedPVCsExist() bool {
	for i, volume := range a.Cluster.Volumes {
		for number, name := range volume.ClaimNames {
			usual := naming.Claim(a.Cluster.Name, volume.Name, int32(number))
			if name != usual && named(a.PVCs, name) == nil {
				a.refuse(claimNamesField(i), "PVC "+name+" of "+naming.Member(a.Cluster.Name, int32(number))+
					" does not exist: give the old PVC's name in claimNames, or "+usual+" for a new one")
				return false
			}
		}
	}
	return true
}

// oldPVCsAreNamed reports whether a StatefulSet that gives the first member a PVC has no replica whose PVC is left out.
// That replica would not be inspected either.
//
//guard:return true breaks TestAdoptionLeavesNoOldMemberOut
func (a adopter) oldPVCsAreNamed() bool {
	for i, volume := range a.Cluster.Volumes {
		for _, set := range a.old.sets {
			prefix, made := pvcPrefix(set, a.Cluster.ClaimName(volume.Name, a.first.Number))
			if !made {
				continue
			}
			start := int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
			for n := range int(ptr.Deref(set.Spec.Replicas, 1)) {
				name := prefix + strconv.Itoa(start+n)
				if !slices.ContainsFunc(a.found, func(m *observed.Member) bool { return a.Cluster.ClaimName(volume.Name, m.Number) == name }) {
					a.refuse(claimNamesField(i), "StatefulSet "+set.Name+" also runs on PVC "+name+
						", which may come to hold the newest data: list it in claimNames, or scale the StatefulSet down")
					return false
				}
			}
		}
	}
	return true
}
