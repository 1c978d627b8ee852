package podspec

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/model"
)

// Injection says which sidecars to put beside which container.
type Injection struct {
	// Container is the exact name of the main container.
	Container string
	// Sidecars are injected in order, each only if it belongs in this Pod.
	Sidecars []model.Sidecar
	// Task is the task that the Pod runs. It may be a name of your own, which the sidecars' tasks repeat.
	// It is empty for a member, and for any other Pod.
	Task model.TaskName
	// PullPolicy applies to each sidecar that has none of its own.
	PullPolicy corev1.PullPolicy
}

// Inject returns a copy of any Pod's spec with native sidecars after its init containers.
//
// It is idempotent. A native sidecar of the same name is replaced where it stands, unless it differs
// only by the API server's defaults and token mount. A missing main container is an error.
func Inject(spec *corev1.PodSpec, in Injection) (*corev1.PodSpec, error) {
	errs := in.validate()
	if spec == nil {
		errs = append(errs, field.Required(field.NewPath("spec"), "pass the spec of a Pod"))
	}
	if len(errs) > 0 {
		return nil, invalid.Error(errs)
	}
	return in.apply(spec)
}

var sidecarsPath = field.NewPath("sidecars")

func (in Injection) validate() field.ErrorList {
	var errs field.ErrorList
	if in.Container == "" {
		errs = append(errs, field.Required(field.NewPath("container"), "name the main container"))
	}
	policies := []corev1.PullPolicy{corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever}
	if in.PullPolicy != "" && !slices.Contains(policies, in.PullPolicy) {
		errs = append(errs, field.NotSupported(field.NewPath("pullPolicy"), in.PullPolicy, policies))
	}
	seen := map[string]bool{}
	for i := range in.Sidecars {
		errs = append(errs, model.ValidateSidecar(&in.Sidecars[i], sidecarsPath.Index(i))...)
		name := in.Sidecars[i].Container.Name
		if seen[name] {
			errs = append(errs, field.Duplicate(sidecarsPath.Index(i).Child("container", "name"), name))
		}
		seen[name] = true
	}
	return errs
}

func (in Injection) apply(original *corev1.PodSpec) (*corev1.PodSpec, error) {
	spec := original.DeepCopy()
	// A sidecar that inherits mounts also gets those that later sidecars share, or else a second
	// injection would add them. So the first pass only finds out what the main container ends up with.
	for range 2 {
		spec.InitContainers = original.DeepCopy().InitContainers
		for i := range in.Sidecars {
			if podedit.Belongs(&in.Sidecars[i], in.Task) && podedit.Index(spec.Containers, in.Container) < 0 {
				return nil, invalid.Error(field.ErrorList{noContainer(spec, in.Container)})
			}
			if errs := podedit.Inject(spec, in.Container, &in.Sidecars[i], in.Task, in.PullPolicy, sidecarsPath.Index(i)); len(errs) > 0 {
				return nil, invalid.Error(errs)
			}
		}
	}
	if errs := in.missingVolumes(spec); len(errs) > 0 {
		return nil, invalid.Error(errs)
	}
	return spec, nil
}

func (in Injection) missingVolumes(spec *corev1.PodSpec) field.ErrorList {
	var errs field.ErrorList
	for i := range in.Sidecars {
		if !podedit.Belongs(&in.Sidecars[i], in.Task) {
			continue
		}
		for j, m := range in.Sidecars[i].Container.VolumeMounts {
			// A StatefulSet's template mounts PVCs that are not among its volumes.
			mountedByMain := slices.ContainsFunc(spec.Containers[podedit.Index(spec.Containers, in.Container)].VolumeMounts,
				func(other corev1.VolumeMount) bool { return other.Name == m.Name })
			if !mountedByMain && !slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool { return v.Name == m.Name }) {
				path := sidecarsPath.Index(i).Child("container", "volumeMounts").Index(j).Child("name")
				errs = append(errs, field.Invalid(path, m.Name, "the Pod has no such volume: add it, or list it under shared"))
			}
		}
	}
	return errs
}

func noContainer(spec *corev1.PodSpec, name string) *field.Error {
	names := make([]string, len(spec.Containers))
	for i := range spec.Containers {
		names[i] = spec.Containers[i].Name
	}
	return field.NotSupported(field.NewPath("container"), name, names)
}
