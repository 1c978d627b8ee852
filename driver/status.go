package driver

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/model"
)

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.19.0 object paths=.

// +kubebuilder:object:generate=true

// Status is the status of an [Operator]'s resource. Use it as that, or inline in a struct of your own.
// While the condition Available is Unknown, Members, Ready, Primary and Backups are empty.
//
// Mark the resource's field with +kubebuilder:default={"observedGeneration":-1}. Without that, Flux and other readers
// of kstatus take a resource that the operator has not seen yet for a healthy one.
type Status struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// State belongs to Podwright.
	State model.State `json:"state,omitempty,omitzero"`
	// LastValidSpec is the latest spec that was valid, as JSON. It stays in force while the spec is not.
	LastValidSpec string `json:"lastValidSpec,omitempty"`
	// TenantRulesMet says that LastValidSpec has passed the rules for tenants.
	TenantRulesMet bool `json:"tenantRulesMet,omitempty"`
	// NoDefaultTLS says that the cluster runs without environment.encrypt: it is older than that default, or its engine has no use for it.
	NoDefaultTLS bool `json:"noDefaultTLS,omitempty"`
	// RecordedPods holds, by the name of a PVC, the digest of the Pod that the operator has recorded on it.
	RecordedPods map[string]string `json:"recordedPods,omitempty"`
	// Phase is Settled, Progressing or Blocked.
	Phase string `json:"phase,omitempty"`

	// +optional

	// Members counts the wanted members, and any other that still has a Pod.
	Members int32 `json:"members"`

	// +optional

	// Ready counts the ready members.
	Ready int32 `json:"ready"`
	// Primary is the ready primary's Pod.
	Primary string `json:"primary,omitempty"`
	// Backups says when the last good backup ended, and what can be restored.
	Backups model.Backups `json:"backups,omitempty,omitzero"`

	// +listType=map
	// +listMapKey=type

	// Conditions are the driver's and the planner's.
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// The conditions that an [Operator] adds for kstatus, and so for Flux, and for kubectl wait. They repeat the phase.
const (
	// ConditionReady is true while the phase is Settled.
	ConditionReady = "Ready"
	// ConditionReconciling is there, and true, only while the phase is Progressing.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is there, and true, only while the phase is Blocked.
	ConditionStalled = "Stalled"
)

var (
	phases = []string{ConditionSettled, ConditionProgressing, ConditionBlocked}
	// standardConditions has a type for each of the phases, in their order.
	standardConditions = []string{ConditionReady, ConditionReconciling, ConditionStalled}
)

// show follows the conditions, and a turn's result, which is empty if it made no plan.
func (s *Status) show(result podwright.Result) {
	s.Members, s.Ready, s.Primary, s.Backups = int32(len(result.Members)), result.Ready, result.Primary, result.Backups
	current := slices.IndexFunc(phases, func(phase string) bool { return meta.IsStatusConditionTrue(s.Conditions, phase) })
	if current < 0 {
		return
	}
	phase := *meta.FindStatusCondition(s.Conditions, phases[current])
	s.Phase, s.ObservedGeneration = phase.Type, phase.ObservedGeneration
	for i, kind := range standardConditions {
		condition := metav1.Condition{Type: kind, Status: metav1.ConditionFalse, Reason: phase.Reason, Message: phase.Message, ObservedGeneration: phase.ObservedGeneration}
		if i == current {
			condition.Status = metav1.ConditionTrue
		}
		if i == current || kind == ConditionReady {
			meta.SetStatusCondition(&s.Conditions, condition)
		} else {
			meta.RemoveStatusCondition(&s.Conditions, kind)
		}
	}
}

// findings lists the types of the conditions that do not mirror a plan's status.
func (s *Status) findings() []string {
	var types []string
	for _, condition := range s.Conditions {
		if !slices.Contains(phases, condition.Type) && !slices.Contains(standardConditions, condition.Type) {
			types = append(types, condition.Type)
		}
	}
	return types
}
