package drift

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podwright/podwright/internal/validate"
)

// amount is one of the four numbers of a container that can change in place.
type amount struct {
	path     string
	resource corev1.ResourceName
	limit    bool
}

var amounts = [...]amount{
	{".resources.limits.cpu", corev1.ResourceCPU, true},
	{".resources.limits.memory", corev1.ResourceMemory, true},
	{".resources.requests.cpu", corev1.ResourceCPU, false},
	{".resources.requests.memory", corev1.ResourceMemory, false},
}

func (a amount) list(r *corev1.ResourceRequirements) *corev1.ResourceList {
	if a.limit {
		return &r.Limits
	}
	return &r.Requests
}

func (a amount) set(r *corev1.ResourceRequirements, q resource.Quantity) {
	list := a.list(r)
	if *list == nil {
		*list = corev1.ResourceList{}
	}
	(*list)[a.resource] = q.DeepCopy()
}

// desired returns the amount that a new Pod would have, where a request defaults to the limit.
func (a amount) desired(r *corev1.ResourceRequirements) (resource.Quantity, bool) {
	q, set := (*a.list(r))[a.resource]
	if !set {
		q, set = r.Limits[a.resource]
	}
	return q, set
}

// resize is an in-place change of CPU and memory.
type resize struct {
	// containers holds the patch for each list of containers.
	containers map[string][]containerPatch
	// moves says that some amount differs from the live one.
	moves bool
}

type containerPatch struct {
	Name      string                      `json:"name"`
	Resources corev1.ResourceRequirements `json:"resources"`
}

// planResize reports whether the changed parts can all be applied in place, on every Kubernetes version
// from 1.33 and without restarting a container. It judges by the live Pod, which has admission's defaults.
func planResize(live, desired *corev1.PodSpec, changed map[string]bool) (resize, bool) {
	if live.Resources != nil || live.OS != nil && live.OS.Name == corev1.Windows {
		return resize{}, false
	}
	r := resize{containers: map[string][]containerPatch{}}
	after := live.DeepCopy()
	handled := 0
	for n, list := range lists(desired) {
		for i := range list.containers {
			want := &list.containers[i]
			targets, count := changedAmounts(list.path(i), want, changed)
			if count == 0 {
				continue
			}
			handled += count
			candidates := lists(after)[n].containers
			at := slices.IndexFunc(candidates, func(c corev1.Container) bool { return c.Name == want.Name })
			if at < 0 || list.name == "initContainers" && !validate.IsSidecar(want) {
				return resize{}, false
			}
			if !r.add(list.name, desired, &candidates[at], want, targets) {
				return resize{}, false
			}
		}
	}
	return r, handled == len(changed) && qosClass(after) == qosClass(live)
}

// changedAmounts returns the amounts of a container to set, and how many changed parts they account for.
func changedAmounts(path string, want *corev1.Container, changed map[string]bool) (targets []amount, count int) {
	for _, a := range amounts {
		_, requested := want.Resources.Requests[a.resource]
		if changed[path+a.path] {
			count++
			targets = append(targets, a)
		} else if !a.limit && !requested && changed[path+".resources.limits."+string(a.resource)] {
			targets = append(targets, a)
		}
	}
	return targets, count
}

// add sets the target amounts on c, a copy of the live container, and reports whether that is safe.
func (r *resize) add(list string, desired *corev1.PodSpec, c, want *corev1.Container, targets []amount) bool {
	patch := containerPatch{Name: c.Name}
	for _, a := range targets {
		old, had := (*a.list(&c.Resources))[a.resource]
		q, wanted := a.desired(&want.Resources)
		if had != wanted || q.Cmp(old) != 0 {
			// An amount cannot be removed, and a limit of zero is none.
			removed := !wanted || a.limit && q.IsZero()
			// 1.33 refuses to lower or add a memory limit. Later versions try, but wait while the memory is in use.
			squeezed := a.limit && a.resource == corev1.ResourceMemory && (old.IsZero() || q.Cmp(old) < 0)
			if removed || squeezed || restartsOn(want, a.resource) || restartsOn(c, a.resource) || readAtStart(desired, c.Name, a) {
				return false
			}
			r.moves = true
		}
		if wanted {
			a.set(&c.Resources, q)
			a.set(&patch.Resources, q)
		}
	}
	for name, limit := range c.Resources.Limits {
		if limit.Cmp(c.Resources.Requests[name]) < 0 {
			return false
		}
	}
	r.containers[list] = append(r.containers[list], patch)
	return true
}

// restartsOn reports whether the kubelet would restart the container, outside the order of a rollout.
func restartsOn(c *corev1.Container, name corev1.ResourceName) bool {
	return slices.Contains(c.ResizePolicy, corev1.ContainerResizePolicy{ResourceName: name, RestartPolicy: corev1.RestartContainer})
}

// readAtStart reports whether a variable holds the container's amount, and so would keep the old value.
func readAtStart(spec *corev1.PodSpec, container string, a amount) bool {
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, v := range c.Env {
			if v.ValueFrom == nil || v.ValueFrom.ResourceFieldRef == nil {
				continue
			}
			ref := v.ValueFrom.ResourceFieldRef
			if ref.Resource == strings.TrimPrefix(a.path, ".resources.") &&
				(ref.ContainerName == container || ref.ContainerName == "" && c.Name == container) {
				return true
			}
		}
	}
	return false
}

func qosClass(spec *corev1.PodSpec) corev1.PodQOSClass {
	asks, pinned := false, true
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			request, _ := amount{resource: name}.desired(&c.Resources)
			limit := c.Resources.Limits[name]
			asks = asks || request.Sign() > 0 || limit.Sign() > 0
			pinned = pinned && limit.Sign() > 0 && limit.Cmp(request) == 0
		}
	}
	switch {
	case !asks:
		return corev1.PodQOSBestEffort
	case pinned:
		return corev1.PodQOSGuaranteed
	}
	return corev1.PodQOSBurstable
}

func (r resize) marshal(uid types.UID) ([]byte, error) {
	return json.Marshal(struct {
		Metadata metadataPatch               `json:"metadata,omitzero"`
		Spec     map[string][]containerPatch `json:"spec"`
	}{metadataPatch{UID: uid}, r.containers})
}
