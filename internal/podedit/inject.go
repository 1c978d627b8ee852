// Package podedit edits Pod specs: it injects native sidecars, merges lists of variables, and tells a
// container where a storage location is. docs/engine-contract.md lists a location's variables.
package podedit

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/model"
)

// Belongs reports whether s runs in the Jobs of a task, or in members if task is empty.
func Belongs(s *model.Sidecar, task model.TaskName) bool {
	if task == "" {
		return ptr.Deref(s.Members, len(s.Tasks) == 0)
	}
	return entryFor(s, task) != nil
}

func entryFor(s *model.Sidecar, task model.TaskName) *model.SidecarTask {
	for i := range s.Tasks {
		if s.Tasks[i].Name == task {
			return &s.Tasks[i]
		}
	}
	return nil
}

// Inject puts a validated sidecar beside the container called main, if it belongs in this Pod. The task
// is empty for a member. Faults are reported under path, the sidecar's own, and leave spec unchanged.
//
// A new sidecar goes after every init container, since those may prepare what it reads. Call Inject
// once the Pod's security context and the main container's env and mounts are final.
func Inject(spec *corev1.PodSpec, main string, s *model.Sidecar, task model.TaskName, pullPolicy corev1.PullPolicy, path *field.Path) field.ErrorList {
	if !Belongs(s, task) {
		return nil
	}
	at := Index(spec.Containers, main)
	if at < 0 {
		return field.ErrorList{field.Invalid(path, main, "the Pod has no container of this name to put the sidecar beside")}
	}
	host := &spec.Containers[at]
	name := s.Container.Name
	old := Index(spec.InitContainers, name)

	mounts, errs := planMounts(spec, host, s, path)
	if Index(spec.Containers, name) >= 0 || old >= 0 && !validate.IsSidecar(&spec.InitContainers[old]) {
		errs = append(errs, field.Invalid(path.Child("container", "name"), name, "the Pod has another container of this name: rename the sidecar"))
	}
	if len(errs) > 0 {
		return errs
	}

	c := container(s, host, task)
	c.VolumeMounts = mounts.sidecar
	c.ImagePullPolicy = cmp.Or(c.ImagePullPolicy, pullPolicy)
	if c.SecurityContext == nil {
		c.SecurityContext = securityContext(spec, host)
	}
	host.VolumeMounts = append(host.VolumeMounts, mounts.main...)
	spec.Volumes = append(spec.Volumes, mounts.volumes...)
	if old < 0 {
		spec.InitContainers = append(spec.InitContainers, *c)
	} else if !sameOnceAdmitted(&spec.InitContainers[old], c) {
		spec.InitContainers[old] = *c
	}
	return nil
}

// container returns the sidecar with its args and variables for a task.
func container(s *model.Sidecar, host *corev1.Container, task model.TaskName) *corev1.Container {
	c := s.Container.DeepCopy()
	c.RestartPolicy = ptr.To(corev1.ContainerRestartPolicyAlways)

	var inherited, forTask []corev1.EnvVar
	if s.InheritEnv {
		inherited = host.Env
		// The last source of a name wins, so the sidecar's own come last.
		var sources []corev1.EnvFromSource
		for i := range host.EnvFrom {
			sources = append(sources, *host.EnvFrom[i].DeepCopy())
		}
		c.EnvFrom = append(sources, c.EnvFrom...)
	}
	if entry := entryFor(s, task); entry != nil {
		forTask = entry.Env
		if len(entry.Args) > 0 {
			c.Args = slices.Clone(entry.Args)
		}
	}
	c.Env = MergeEnv(s.DefaultEnv, inherited, s.Container.Env, forTask)
	return c
}

// Index returns the position of the container with exactly this name, or -1.
func Index(containers []corev1.Container, name string) int {
	for i := range containers {
		if containers[i].Name == name {
			return i
		}
	}
	return -1
}
