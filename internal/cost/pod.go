package cost

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/drift"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// ofPod takes Pods that may have lost their hash annotations, as in a golden file.
func ofPod(ref plan.Ref, was, now *corev1.Pod, keys naming.Keys) ([]Effect, error) {
	was, now = was.DeepCopy(), now.DeepCopy()
	if now.Annotations[keys.Digest] == "" {
		if err := drift.AnnotateHash(now, keys); err != nil {
			return nil, err
		}
	}
	if was.Annotations[keys.Digest] == "" {
		if err := drift.Recover(was, now, keys); err != nil {
			return nil, err
		}
	}
	eachContainer(&was.Spec, requestLimits)
	result, err := drift.Compare(was, now, keys, true)
	var effects []Effect
	switch result.Kind {
	case drift.Unknown:
		return []Effect{{Kind: Unknown, To: ref}}, nil
	case drift.Recreate:
		return []Effect{{Kind: Restart, To: ref}}, nil
	case drift.Resize:
		effects = append(effects, Effect{Kind: Resize, To: ref})
	}
	if was.Annotations[keys.Settings] != now.Annotations[keys.Settings] {
		effects = append(effects, Effect{Kind: Reload, To: ref})
	}
	return effects, err
}

// requestLimits gives a container the requests that the API server gives a live one.
func requestLimits(c *corev1.Container) {
	for name, limit := range c.Resources.Limits {
		if c.Resources.Requests == nil {
			c.Resources.Requests = corev1.ResourceList{}
		}
		if _, set := c.Resources.Requests[name]; !set {
			c.Resources.Requests[name] = limit
		}
	}
}

func eachContainer(spec *corev1.PodSpec, edit func(*corev1.Container)) {
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			edit(&containers[i])
		}
	}
}
