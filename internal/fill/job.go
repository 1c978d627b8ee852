package fill

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/naming"
)

const (
	purposeKey = naming.DefaultDomain + "/purpose"
	optionsKey = naming.DefaultDomain + "/options"
	pvcsKey    = naming.DefaultDomain + "/pvcs"
)

// Request is what a Job or a snapshot was made for. The zero value is that of someone else's object.
type Request struct {
	// Purpose names the work, such as "restore 3".
	Purpose string
	// Options is the digest of how it was asked for.
	Options hash.Digest
	// PVCs is the digest from [Identify].
	PVCs hash.Digest
}

// RequestOf reads the annotations of a Job or a snapshot.
func RequestOf(obj metav1.Object) Request {
	annotations := obj.GetAnnotations()
	return Request{annotations[purposeKey], hash.Digest(annotations[optionsKey]), hash.Digest(annotations[pvcsKey])}
}

// Annotations returns the request as [RequestOf] reads it.
func (r Request) Annotations() map[string]string {
	return map[string]string{purposeKey: r.Purpose, optionsKey: string(r.Options), pvcsKey: string(r.PVCs)}
}

// Identify ties a request to these very PVCs, so that a finished Job never passes for having filled
// later ones of the same names. A PVC may be nil.
func Identify(pvcs ...*corev1.PersistentVolumeClaim) hash.Digest {
	uids := make([]string, len(pvcs))
	for i, pvc := range pvcs {
		if pvc != nil {
			uids[i] = string(pvc.UID)
		}
	}
	return hash.Strings(uids...)
}

// CheckJob refuses a caller's Job that could not safely fill the PVCs of the sets' members, and returns the digest of its options.
func CheckJob(job *batchv1.Job, path *field.Path, sets ...appsv1.StatefulSet) (hash.Digest, field.ErrorList) {
	var errs field.ErrorList
	spec := path.Child("spec")
	if len(job.Spec.Template.Spec.Containers) == 0 {
		errs = append(errs, field.Required(spec.Child("template", "spec", "containers"), "give the Job a container, as restore.JobFrom does"))
	}
	if parallelism := job.Spec.Parallelism; parallelism != nil && *parallelism != 1 {
		errs = append(errs, field.Invalid(spec.Child("parallelism"), *parallelism, "use 1, since two Pods must never write to a PVC at once"))
	}
	if completions := job.Spec.Completions; completions != nil && *completions != 1 {
		errs = append(errs, field.Invalid(spec.Child("completions"), *completions, "use 1, since the Job must succeed when one Pod has done the work, and only then"))
	}
	for i := range sets {
		selector, err := metav1.LabelSelectorAsSelector(sets[i].Spec.Selector)
		if err == nil && selector.Matches(labels.Set(job.Spec.Template.Labels)) {
			errs = append(errs, field.Forbidden(spec.Child("template", "metadata", "labels"),
				"these labels select the members of StatefulSet "+sets[i].Name+", so Services would send clients to the Job: use others"))
		}
	}
	options, err := hash.Of(&job.Spec)
	if err != nil {
		errs = append(errs, field.InternalError(spec, err))
	}
	return options, errs
}

// NewJob returns a copy of the caller's Job that records a request.
func NewJob(desired *batchv1.Job, namespace, name string, request Request) *batchv1.Job {
	job := &batchv1.Job{TypeMeta: kind.Job.Type(), ObjectMeta: *desired.ObjectMeta.DeepCopy(), Spec: *desired.Spec.DeepCopy()}
	job.Namespace, job.Name, job.Annotations = namespace, name, request.Annotations()
	for key, value := range desired.Annotations {
		if _, ours := job.Annotations[key]; !ours {
			job.Annotations[key] = value
		}
	}
	// A finished Job that vanished before its outcome was recorded would run again.
	job.Spec.TTLSecondsAfterFinished = nil
	// By default a Pod is replaced as soon as it is terminating, when it may still be writing.
	job.Spec.PodReplacementPolicy = ptr.To(batchv1.Failed)
	return job
}
