package health

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/model"
)

// facts is the annotation in which a member says what only it can see. docs/engine-contract.md describes it.
// Unknown keys are ignored, since a running member can have newer scripts than the planner.
type facts struct {
	Conditions map[string]statement `json:"conditions"`
	Backups    model.Backups        `json:"backups"`
	// Lost says which acknowledged writes a failover has cost.
	Lost string `json:"lost"`
}

type statement struct {
	Status  metav1.ConditionStatus `json:"status"`
	Reason  string                 `json:"reason"`
	Message string                 `json:"message"`
	// File, if set, names the engine's script that the statement is about, and SHA256 the text that the member had of it.
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

var (
	// statuses are in rising order of concern.
	statuses = []metav1.ConditionStatus{metav1.ConditionTrue, metav1.ConditionUnknown, metav1.ConditionFalse}
	// reasonForm keeps a member from making its owner's status one that the API server refuses.
	reasonForm = regexp.MustCompile(`^[A-Z][A-Za-z0-9]{0,62}$`)
)

func (s statement) wellFormed() bool {
	return slices.Contains(statuses, s.Status) && reasonForm.MatchString(s.Reason)
}

// factsOf returns nil for a member that says nothing.
func factsOf(v *observed.View, m *observed.Member) (*facts, error) {
	if m == nil || !m.Running() || m.Pod.Annotations[v.Cluster.Keys.Facts] == "" {
		return nil, nil
	}
	var f facts
	if err := json.Unmarshal([]byte(m.Pod.Annotations[v.Cluster.Keys.Facts]), &f); err != nil {
		return nil, err
	}
	for _, name := range v.Cluster.Engine.Reports {
		if s, stated := f.Conditions[name]; stated && !s.wellFormed() {
			return nil, fmt.Errorf("%s needs the status True, False or Unknown, and one CamelCase word as its reason", name)
		}
		// The kubelet takes a while to bring a changed file, and what was said of the old one no longer holds.
		if s := f.Conditions[name]; s.File != "" && s.SHA256 != fmt.Sprintf("%x", sha256.Sum256([]byte(v.Cluster.Engine.Scripts[s.File]))) {
			f.Conditions[name] = statement{Status: metav1.ConditionFalse, Reason: "Pending", Message: "it has yet to act on the changed " + s.File}
		}
	}
	return &f, nil
}
