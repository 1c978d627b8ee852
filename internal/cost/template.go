package cost

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/plan"
)

func ofDeployment(ref plan.Ref, was, now *appsv1.Deployment) ([]Effect, error) {
	effects, err := ofTemplate(ref, &was.Spec.Template, &now.Spec.Template)
	if ptr.Deref(was.Spec.Replicas, 1) != ptr.Deref(now.Spec.Replicas, 1) {
		effects = append(effects, Effect{Rescale, ref, "spec.replicas"})
	}
	return effects, err
}

func ofTemplate(ref plan.Ref, was, now *corev1.PodTemplateSpec) ([]Effect, error) {
	field, err := templateChange(was, now)
	if field == "" {
		return nil, err
	}
	return []Effect{{Restart, ref, field}}, err
}

// templateChange returns a field in which two templates differ, or nothing. Controllers go by the stored text,
// so 1Gi and 1073741824 differ.
func templateChange(was, now *corev1.PodTemplateSpec) (string, error) {
	was, now = defaulted(was), defaulted(now)
	wasText, wasErr := json.Marshal(was)
	nowText, nowErr := json.Marshal(now)
	if err := errors.Join(wasErr, nowErr); err != nil || bytes.Equal(wasText, nowText) {
		return "", err
	}
	return differenceAt("spec.template", was, now), nil
}

// differenceAt narrows a difference down from the field that is known to have one.
func differenceAt[T any](path string, was, now T) string {
	return cmp.Or(converge.Difference(path, was, now), converge.Difference(path, now, was), path)
}

// defaulted returns a copy with those of the API server's defaults that a spec has a field for, so that spelling one out
// is no change. The server's own code for this cannot be imported. Any other default errs on the side of a restart.
func defaulted(template *corev1.PodTemplateSpec) *corev1.PodTemplateSpec {
	template = template.DeepCopy()
	spec := &template.Spec
	spec.TerminationGracePeriodSeconds = cmp.Or(spec.TerminationGracePeriodSeconds, ptr.To[int64](corev1.DefaultTerminationGracePeriodSeconds))
	eachContainer(spec, func(c *corev1.Container) {
		c.ImagePullPolicy = cmp.Or(c.ImagePullPolicy, pullPolicyOf(c.Image))
		for _, p := range []*corev1.Probe{c.StartupProbe, c.LivenessProbe, c.ReadinessProbe} {
			if p != nil {
				p.TimeoutSeconds, p.PeriodSeconds, p.FailureThreshold = cmp.Or(p.TimeoutSeconds, 1), cmp.Or(p.PeriodSeconds, 10), cmp.Or(p.FailureThreshold, 3)
			}
		}
	})
	return template
}

func pullPolicyOf(image string) corev1.PullPolicy {
	name, _, pinned := strings.Cut(image[strings.LastIndex(image, "/")+1:], "@")
	_, tag, _ := strings.Cut(name, ":")
	if tag == "latest" || tag == "" && !pinned {
		return corev1.PullAlways
	}
	return corev1.PullIfNotPresent
}
