package valkey

import (
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/engine/internal/preset"
)

// +kubebuilder:object:generate=true

// Options is what stands under engine.valkey in a cluster file.
type Options struct {
	// +kubebuilder:validation:MaxLength=1024

	// LabellerImage runs the sidecar that labels each Pod with its role, and the one that reaches S3. It needs sh and curl, and the
	// official Valkey and Redis images have no curl. It defaults to spec.image.
	LabellerImage string `json:"labellerImage,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=3600

	// DownAfterSeconds is how long the primary may be silent before Sentinel replaces it. It defaults to 10.
	DownAfterSeconds int32 `json:"downAfterSeconds,omitempty"`
	// Metrics, even if it is empty, adds an exporter, a PodMonitor and alerts. Changing the exporter restarts the members.
	Metrics *Metrics `json:"metrics,omitempty"`
}

const (
	defaultDownAfter = 10
	// minDownAfter leaves room for more than one of Sentinel's pings, which are a second apart.
	minDownAfter = 2
	maxDownAfter = 3600
)

func (o Options) validate() field.ErrorList {
	path := field.NewPath("engine", "valkey")
	fieldErrs := preset.ValidateImage(path.Child("labellerImage"), o.LabellerImage)
	if o.Metrics != nil {
		fieldErrs = append(fieldErrs, preset.Metrics(*o.Metrics).Validate(path.Child("metrics"))...)
	}
	if seconds := o.DownAfterSeconds; seconds != 0 && (seconds < minDownAfter || seconds > maxDownAfter) {
		fieldErrs = append(fieldErrs, field.Invalid(path.Child("downAfterSeconds"), seconds, "use 2 to 3600 seconds"))
	}
	return fieldErrs
}
