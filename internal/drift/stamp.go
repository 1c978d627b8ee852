// Package drift stamps a desired Pod, and compares a live Pod's stamps with those of today's desired one.
//
// The stamps are stored in users' clusters, so their form never changes. docs/pods.md describes it.
package drift

import (
	"errors"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/naming"
)

const (
	// partLength is short because parts only explain a change: the full digest decides whether there is one.
	partLength = 8
	// maxParts is the size in bytes above which a list of containers counts as one part.
	maxParts = 8 << 10
	// restartPart stands for the restart annotation. A PodSpec has no field of this name.
	restartPart = "restart"
	// resizing takes the place of a digest from just before a resize until it is recorded.
	resizing = "resizing"
)

// AnnotateHash writes the digest, parts and owned annotations on pod.
func AnnotateHash(pod *corev1.Pod, keys naming.Keys) error {
	if err := AnnotateDigest(pod, keys); err != nil {
		return err
	}
	return AnnotateParts(pod, keys)
}

// AnnotateDigest is the first half of [AnnotateHash], and all that [Unchanged] needs.
func AnnotateDigest(pod *corev1.Pod, keys naming.Keys) error {
	spec, err := hash.Of(&pod.Spec)
	if err != nil {
		return err
	}
	owned := formatOwned(pod, &keys)
	if pod.Annotations == nil {
		pod.Annotations = make(map[string]string, 3)
	}
	pod.Annotations[keys.Digest] = string(hash.Strings(string(spec), pod.Annotations[keys.Restart]))
	pod.Annotations[keys.Owned] = owned
	return nil
}

// AnnotateParts is the second half of [AnnotateHash], and costs more than the first.
func AnnotateParts(pod *corev1.Pod, keys naming.Keys) error {
	p, err := partsOf(&pod.Spec, pod.Annotations[keys.Restart])
	if err == nil {
		pod.Annotations[keys.Parts] = p.String()
	}
	return err
}

// parts maps a path under the spec to the start of its value's digest.
type parts map[string]string

func partsOf(spec *corev1.PodSpec, restart string) (parts, error) {
	p := make(parts, 48)
	rest := *spec
	rest.Containers, rest.InitContainers = nil, nil
	errs := []error{addFields(p, "", &rest)}
	if restart != "" {
		p.set(restartPart, hash.Strings(restart))
	}
	for _, list := range lists(spec) {
		if len(list.containers) == 0 {
			continue
		}
		names := make([]string, len(list.containers))
		for i := range list.containers {
			names[i] = list.containers[i].Name
			errs = append(errs, p.addContainer(list.path(i), list.containers[i]))
		}
		p.set(list.name, hash.Strings(names...))
	}
	if p.size() > maxParts {
		maps.DeleteFunc(p, func(path, _ string) bool { return strings.Contains(path, "[") })
		errs = append(errs, addFields(p, "", &corev1.PodSpec{Containers: spec.Containers, InitContainers: spec.InitContainers}))
	}
	return p, errors.Join(errs...)
}

// addContainer gives each resizable amount a part of its own, which shows that the amount was desired
// and is no default of admission's.
func (p parts) addContainer(path string, c corev1.Container) error {
	c.Resources.Limits, c.Resources.Requests = maps.Clone(c.Resources.Limits), maps.Clone(c.Resources.Requests)
	for _, a := range amounts {
		list := *a.list(&c.Resources)
		if q, set := list[a.resource]; set {
			digest, err := hash.Of(&q)
			if err != nil {
				return err
			}
			p.set(path+a.path, digest)
			delete(list, a.resource)
		}
	}
	return addFields(p, path+".", &c)
}

func addFields[T any](p parts, prefix string, value *T) error {
	fields, err := hash.Fields(value)
	for _, f := range fields {
		p.set(prefix+f.Name, f.Digest)
	}
	return err
}

func (p parts) set(path string, digest hash.Digest) { p[path] = digest.Hex()[:partLength] }

func (p parts) size() (size int) {
	for path, digest := range p {
		size += len(path) + len("=,") + len(digest)
	}
	return size
}

// String returns path=digest pairs, sorted by path and separated by commas.
func (p parts) String() string {
	var text strings.Builder
	text.Grow(p.size())
	paths := slices.AppendSeq(make([]string, 0, len(p)), maps.Keys(p))
	slices.Sort(paths)
	for i, path := range paths {
		if i > 0 {
			text.WriteByte(',')
		}
		text.WriteString(path)
		text.WriteByte('=')
		text.WriteString(p[path])
	}
	return text.String()
}

func parseParts(text string) parts {
	p := parts{}
	for pair := range strings.SplitSeq(text, ",") {
		if path, digest, ok := strings.Cut(pair, "="); ok {
			p[path] = digest
		}
	}
	return p
}

// containerList is one of a spec's lists of containers, with its field name.
type containerList struct {
	name       string
	containers []corev1.Container
}

func lists(spec *corev1.PodSpec) [2]containerList {
	return [2]containerList{{"containers", spec.Containers}, {"initContainers", spec.InitContainers}}
}

func (l containerList) path(i int) string { return l.name + "[" + l.containers[i].Name + "]" }
