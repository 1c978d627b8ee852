package adoption

import (
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Queries asks for whatever may use a PVC, in a cluster that adopts or has adopted. GitOps can bring the old workload back
// at any time. The controllers come before their Pods.
func Queries(c *resolve.Resolved, state *model.State) []plan.Query {
	if c.Spec.Adopt == nil && !state.Adopted {
		return nil
	}
	return []plan.Query{every(c, "apps/v1", "StatefulSet"), every(c, "apps/v1", "Deployment"), every(c, "v1", "Pod")}
}

func every(c *resolve.Resolved, apiVersion, kind string) plan.Query {
	return plan.Query{APIVersion: apiVersion, Kind: kind, Namespace: c.Namespace, All: true}
}

// oldWorkload holds everything in the namespace that runs Pods, but for the inspections.
type oldWorkload struct {
	sets        []*appsv1.StatefulSet
	deployments []*appsv1.Deployment
	pods        []*corev1.Pod
}

func readWorkload(v *observed.View, state *model.State) oldWorkload {
	c := v.Cluster
	if Queries(c, state) == nil {
		return oldWorkload{}
	}
	return oldWorkload{
		sets:        observed.Find[appsv1.StatefulSet](v, every(c, "apps/v1", "StatefulSet")),
		deployments: observed.Find[appsv1.Deployment](v, every(c, "apps/v1", "Deployment")),
		pods: slices.DeleteFunc(observed.Find[corev1.Pod](v, every(c, "v1", "Pod")), func(pod *corev1.Pod) bool {
			return v.HasClusterLabel(pod) && pod.Labels[c.Keys.Task] == string(model.TaskInspect)
		}),
	}
}

// user is an object that uses a PVC, or can make a Pod that does.
type user struct {
	metav1.Object
	kind string
	// node is that of a Pod.
	node string
}

func (u user) isPod() bool { return u.kind == kind.Pod.Name }

func (u user) String() string { return u.kind + " " + u.GetName() }

// lessControlledPods leaves out the Pods that go with a controller, if any controller is among the users.
func lessControlledPods(users []user) []user {
	if !slices.ContainsFunc(users, func(u user) bool { return !u.isPod() }) {
		return users
	}
	return slices.DeleteFunc(users, func(u user) bool { return u.isPod() && metav1.GetControllerOfNoCopy(u) != nil })
}

// users goes by the names of PVCs, which need not exist yet.
func (o oldWorkload) users(pvcs []string) []user {
	mounts := func(spec *corev1.PodSpec) bool {
		return slices.ContainsFunc(spec.Volumes, func(volume corev1.Volume) bool {
			return volume.PersistentVolumeClaim != nil && slices.Contains(pvcs, volume.PersistentVolumeClaim.ClaimName)
		})
	}
	var users []user
	for _, set := range o.sets {
		if mounts(&set.Spec.Template.Spec) || slices.ContainsFunc(pvcs, func(pvc string) bool { return makes(set, pvc) }) {
			users = append(users, user{Object: set, kind: "StatefulSet"})
		}
	}
	for _, deployment := range o.deployments {
		if mounts(&deployment.Spec.Template.Spec) {
			users = append(users, user{Object: deployment, kind: "Deployment"})
		}
	}
	for _, pod := range o.pods {
		if mounts(&pod.Spec) && !workload.Ended(pod) {
			users = append(users, user{pod, kind.Pod.Name, pod.Spec.NodeName})
		}
	}
	return users
}

// makes reports whether a PVC is one of a StatefulSet's own, at whatever scale.
func makes(set *appsv1.StatefulSet, pvc string) bool {
	_, made := pvcPrefix(set, pvc)
	return made
}

// pvcPrefix returns what stands before the ordinal in the name of such a PVC.
func pvcPrefix(set *appsv1.StatefulSet, pvc string) (string, bool) {
	for i := range set.Spec.VolumeClaimTemplates {
		prefix := set.Spec.VolumeClaimTemplates[i].Name + "-" + set.Name + "-"
		ordinal, matches := strings.CutPrefix(pvc, prefix)
		if _, err := strconv.ParseUint(ordinal, 10, 32); matches && err == nil {
			return prefix, true
		}
	}
	return "", false
}

func namesOf(pvcs []*corev1.PersistentVolumeClaim) []string {
	names := make([]string, len(pvcs))
	for i, pvc := range pvcs {
		names[i] = pvc.Name
	}
	return names
}

func (a adopter) foundPVCs() []string {
	var pvcs []string
	for _, m := range a.found {
		pvcs = append(pvcs, namesOf(pvcsOf(m))...)
	}
	return pvcs
}

// retainPVCs reports whether the users can be deleted without their PVCs, and says which cannot.
func (a adopter) retainPVCs(users []user) bool {
	for _, u := range users {
		if set, ok := u.Object.(*appsv1.StatefulSet); ok && deletesPVCs(set) {
			a.plan.Block(plan.ReasonOldWorkloadDeletesClaims, adoptField, "StatefulSet "+set.Name+" would take its PVCs along: "+
				"do not remove it yet, and set both fields of its persistentVolumeClaimRetentionPolicy to Retain")
			return false
		}
	}
	return true
}

func deletesPVCs(set *appsv1.StatefulSet) bool {
	const deletes = appsv1.DeletePersistentVolumeClaimRetentionPolicyType
	policy := ptr.Deref(set.Spec.PersistentVolumeClaimRetentionPolicy, appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	return policy.WhenDeleted == deletes || policy.WhenScaled == deletes
}

// oldIsGone reports whether nothing can run on the PVCs any more, and no Pod has a member's name.
// Two servers on one data directory corrupt it.
//
//guard:return true breaks TestAdoptionWaitsForWhateverUsesAClaim
func (a adopter) oldIsGone() bool {
	users := a.old.users(a.foundPVCs())
	for _, pod := range a.old.pods {
		hasMembersName := a.Some(func(m *observed.Member) bool { return m.Name == pod.Name })
		if hasMembersName && !slices.ContainsFunc(users, func(u user) bool { return u.Object == pod }) {
			users = append(users, user{Object: pod, kind: kind.Pod.Name})
		}
	}
	users = lessControlledPods(users)
	for _, u := range users {
		if observed.Deleting(u) {
			a.plan.Wait(plan.ReasonOldWorkloadStopping, u.String()+" is stopping")
		} else {
			a.plan.Block(plan.ReasonOldWorkloadRuns, adoptField, "the PVCs are fit to adopt, and must stay: stop the old operator, if there is one, and then delete "+u.String())
		}
	}
	return len(users) == 0
}

// oldStaysGone reports whether nothing has come back to the PVCs that are now the cluster's, and names whatever has.
func (a adopter) oldStaysGone() bool {
	var pvcs []string
	for _, m := range a.Members {
		if !m.Foreign {
			pvcs = append(pvcs, a.namesOfPVCs(m)...)
		}
	}
	return a.noStrangerUses(pvcs)
}

// strangers returns the users of some PVCs, less the cluster's own Pods.
func (a adopter) strangers(pvcs []string) []user {
	return slices.DeleteFunc(a.old.users(pvcs), func(u user) bool { return u.isPod() && a.HasClusterLabel(u) })
}

// holdSharedMembers keeps a member from starting as the second server on its PVCs.
//
//guard:return breaks TestCases/no member starts beside an old workload
func (a adopter) holdSharedMembers() {
	a.holdStopped(func(m *observed.Member) bool { return len(a.strangers(a.namesOfPVCs(m))) > 0 })
}

// namesOfPVCs includes a member's PVCs that are missing, since they may be made in this very plan.
func (a adopter) namesOfPVCs(m *observed.Member) []string {
	var pvcs []string
	for _, volume := range a.Cluster.Volumes {
		pvcs = append(pvcs, a.Cluster.ClaimName(volume.Name, m.Number))
	}
	return pvcs
}

func (a adopter) holdStopped(test func(*observed.Member) bool) {
	for _, m := range a.Members {
		if !m.HasPod() && test(m) {
			a.plan.Hold(m)
		}
	}
}

func (a adopter) noStrangerUses(pvcs []string) bool {
	users := lessControlledPods(a.strangers(pvcs))
	if a.retainPVCs(users) {
		for _, u := range users {
			if observed.Deleting(u) {
				a.plan.Wait(plan.ReasonOldWorkloadStopping, u.String()+" is stopping")
				continue
			}
			a.plan.Block(plan.ReasonOldWorkloadRuns, adoptField, u.String()+" can start a second server on the cluster's PVCs, which would corrupt them: stop whatever made it, and then delete "+u.String())
		}
	}
	return len(users) == 0
}
