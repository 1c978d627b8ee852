package podspec

import (
	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/drift"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/naming"
)

// DriftOptions holds the facts about the Kubernetes cluster that [Stamp] and [Compare] need.
type DriftOptions struct {
	// LabelDomain is the prefix of the stamps' keys. It defaults to podwright.dev.
	LabelDomain string
	// NoInPlaceResize turns every resize into a replacement, for clusters older than 1.33.
	NoInPlaceResize bool
}

// DriftKind is the least that brings a live Pod up to date.
type DriftKind string

// The choices of DriftKind.
const (
	// DriftNone means that the Pod is as desired.
	DriftNone DriftKind = "None"
	// DriftMetadata means that only labels or annotations differ.
	DriftMetadata DriftKind = "Metadata"
	// DriftResize means that the spec differs only by CPU and memory that can change in place.
	DriftResize DriftKind = "Resize"
	// DriftRecreate means that the Pod has to be replaced.
	DriftRecreate DriftKind = "Recreate"
	// DriftUnknown means that the live Pod has no stamp, or one of an unknown version. Report it, and restart nothing.
	DriftUnknown DriftKind = "Unknown"
)

// Drift says how a live Pod differs from the desired one. Send the patches that are set, in this order.
type Drift struct {
	// Kind says what to do.
	Kind DriftKind
	// Fields holds the sorted paths that differ, such as spec.containers[app].args.
	Fields []string
	// MetadataPatch is a JSON merge patch, set whenever labels or annotations differ, whatever the Kind.
	// It keeps other people's keys. Before a resize it also marks the amounts that are about to change.
	MetadataPatch []byte
	// ResizePatch is a strategic merge patch for the Pod's resize subresource.
	ResizePatch []byte
	// ResizedPatch is a JSON merge patch that records the resize.
	ResizedPatch []byte
}

// Stamp returns a copy of any desired Pod with the three annotations that [Compare] reads.
// Stamp last: a later change to the spec goes unseen until the Pod is stamped again.
func Stamp(pod *corev1.Pod, options DriftOptions) (*corev1.Pod, error) {
	if pod == nil {
		return nil, field.Required(field.NewPath("pod"), "pass the desired Pod")
	}
	keys, errs := keysFor(options.LabelDomain)
	if errs = append(errs, metadataErrors(pod.Labels, pod.Annotations, field.NewPath("metadata"))...); len(errs) > 0 {
		return nil, invalid.Error(errs)
	}
	pod = pod.DeepCopy()
	if err := drift.AnnotateHash(pod, *keys); err != nil {
		return nil, err
	}
	return pod, nil
}

// Compare compares today's desired Pod with the desired Pod that live was created from, as its stamps
// record it. Defaults and admission webhooks are therefore never drift, and a removed field always is.
// It trusts the stamps of desired, and works them out if there are none.
func Compare(live, desired *corev1.Pod, options DriftOptions) (Drift, error) {
	keys, errs := keysFor(options.LabelDomain)
	if live == nil {
		errs = append(errs, field.Required(field.NewPath("live"), "pass the Pod as read from the API server"))
	}
	if desired == nil {
		errs = append(errs, field.Required(field.NewPath("desired"), "pass the desired Pod"))
	}
	if len(errs) > 0 {
		return Drift{}, invalid.Error(errs)
	}
	r, err := drift.Compare(live, desired, *keys, !options.NoInPlaceResize)
	if err != nil {
		return Drift{}, err
	}
	return Drift{DriftKind(r.Kind), r.Fields, r.MetadataPatch, r.ResizePatch, r.ResizedPatch}, nil
}

// defaultKeys is never written to. Building the keys costs more than comparing an unchanged Pod.
var defaultKeys = naming.KeysFor("")

func keysFor(domain string) (*naming.Keys, field.ErrorList) {
	if domain == "" || domain == naming.DefaultDomain {
		return &defaultKeys, nil
	}
	keys := naming.KeysFor(domain)
	return &keys, nameErrors(field.NewPath("labelDomain"), domain, validation.IsDNS1123Subdomain)
}

func nameErrors(path *field.Path, name string, check func(string) []string) field.ErrorList {
	var errs field.ErrorList
	for _, message := range check(name) {
		errs = append(errs, field.Invalid(path, name, message))
	}
	return errs
}

func metadataErrors(labels, annotations map[string]string, path *field.Path) field.ErrorList {
	errs := append(metavalidation.ValidateLabels(labels, path.Child("labels")), apivalidation.ValidateAnnotations(annotations, path.Child("annotations"))...)
	return validate.Sorted(errs)
}
