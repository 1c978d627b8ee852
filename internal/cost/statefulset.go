package cost

import (
	"cmp"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/plan"
)

// ofStatefulSet does as the controller does: it scales first, and then replaces Pods from the highest ordinal down.
func ofStatefulSet(ref plan.Ref, was, now *appsv1.StatefulSet) ([]Effect, error) {
	var changed string
	if was != nil && now != nil {
		if before, after := claimTemplates(was), claimTemplates(now); !equality.Semantic.DeepEqual(before, after) {
			return []Effect{{Refusal, ref, differenceAt("spec.volumeClaimTemplates", before, after)}}, nil
		}
		var err error
		if changed, err = templateChange(&was.Spec.Template, &now.Spec.Template); err != nil {
			return nil, err
		}
	}
	before, after := ordinalsOf(was), ordinalsOf(now)
	pod := func(ordinal int) plan.Ref { return refTo(kind.Pod, ref.Namespace, ref.Name+"-"+strconv.Itoa(ordinal)) }
	var effects []Effect
	for ordinal := after.first; ordinal < after.end; ordinal++ {
		if !before.has(ordinal) {
			effects = append(effects, Effect{Kind: Start, To: pod(ordinal)})
		}
	}
	var rollout []Effect
	for ordinal := before.end - 1; ordinal >= before.first; ordinal-- {
		switch {
		case !after.has(ordinal):
			effects = append(effects, Effect{Kind: Stop, To: pod(ordinal)})
			effects = append(effects, claimsLostWith(pod(ordinal), was, now)...)
		case changed == "":
		case replaces(now, ordinal):
			rollout = append(rollout, Effect{Restart, pod(ordinal), changed})
		default:
			rollout = append(rollout, Effect{Held, pod(ordinal), changed})
		}
	}
	return append(effects, rollout...), nil
}

func refTo(k *kind.Kind, namespace, name string) plan.Ref {
	return plan.Ref{APIVersion: k.Type().APIVersion, Kind: k.Name, Namespace: namespace, Name: name}
}

// claimTemplates returns them as the API server compares them.
func claimTemplates(set *appsv1.StatefulSet) []corev1.PersistentVolumeClaim {
	templates := slices.Clone(set.Spec.VolumeClaimTemplates)
	for i, t := range templates {
		t.Spec.VolumeMode = cmp.Or(t.Spec.VolumeMode, ptr.To(corev1.PersistentVolumeFilesystem))
		templates[i] = corev1.PersistentVolumeClaim{ObjectMeta: t.ObjectMeta, Spec: t.Spec}
	}
	return templates
}

// ordinals are those from first up to, and without, end.
type ordinals struct{ first, end int }

func (o ordinals) has(ordinal int) bool { return o.first <= ordinal && ordinal < o.end }

func ordinalsOf(set *appsv1.StatefulSet) ordinals {
	if set == nil {
		return ordinals{}
	}
	first := int(ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start)
	return ordinals{first, first + int(ptr.Deref(set.Spec.Replicas, 1))}
}

func replaces(set *appsv1.StatefulSet, ordinal int) bool {
	strategy := set.Spec.UpdateStrategy
	partition := ptr.Deref(ptr.Deref(strategy.RollingUpdate, appsv1.RollingUpdateStatefulSetStrategy{}).Partition, 0)
	return strategy.Type != appsv1.OnDeleteStatefulSetStrategyType && ordinal-ordinalsOf(set).first >= int(partition)
}

// claimsLostWith returns the PVCs that go with a Pod. A scale-in follows the new policy, which is stored with the new count.
func claimsLostWith(pod plan.Ref, was, now *appsv1.StatefulSet) []Effect {
	policies := ptr.Deref(cmp.Or(now, was).Spec.PersistentVolumeClaimRetentionPolicy, appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{})
	policy, field := policies.WhenScaled, "whenScaled"
	if now == nil {
		policy, field = policies.WhenDeleted, "whenDeleted"
	}
	if policy != appsv1.DeletePersistentVolumeClaimRetentionPolicyType {
		return nil
	}
	var effects []Effect
	for _, template := range was.Spec.VolumeClaimTemplates {
		effects = append(effects, Effect{Deletion, refTo(kind.PVC, pod.Namespace, template.Name+"-"+pod.Name), "spec.persistentVolumeClaimRetentionPolicy." + field})
	}
	return effects
}
