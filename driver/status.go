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
type Status struct {
	// State belongs to Podwright.
	State model.State `json:"state,omitempty,omitzero"`
	// LastValidSpec is the latest spec that was valid, as JSON. It stays in force while the spec is not.
	LastValidSpec string `json:"lastValidSpec,omitempty"`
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

var phases = []string{ConditionSettled, ConditionProgressing, ConditionBlocked}

// show follows the conditions, and a turn's result, which is empty if it made no plan.
func (s *Status) show(result podwright.Result) {
	s.Members, s.Ready, s.Primary, s.Backups = int32(len(result.Members)), result.Ready, result.Primary, result.Backups
	for _, phase := range phases {
		if meta.IsStatusConditionTrue(s.Conditions, phase) {
			s.Phase = phase
		}
	}
}

// findings lists the types of the conditions that do not mirror a plan's status.
func (s *Status) findings() []string {
	var types []string
	for _, condition := range s.Conditions {
		if !slices.Contains(phases, condition.Type) {
			types = append(types, condition.Type)
		}
	}
	return types
}
