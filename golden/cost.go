package golden

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/drift"
)

// price is one thing that a change costs a running cluster.
type price string

const (
	refusal  price = "a change to %s that cannot be made in place"
	stop     price = "the stop of %s"
	restart  price = "a restart of %s"
	resize   price = "a resize of %s"
	reload   price = "a reload of %s"
	start    price = "the start of %s"
	rescale  price = "a change in the number of Pods of %s"
	unpriced price = "an unknown change to %s"
)

var prices = []price{refusal, stop, restart, resize, reload, start, rescale, unpriced}

// costOf returns a sentence, or nothing where the objects cannot tell.
func costOf(revisions []revision) string {
	payers := map[price][]string{}
	for _, r := range revisions {
		name := r.either().name()
		if kind := r.either().kind(); kind != "Pod" {
			name = kind + " " + name
		}
		for _, p := range r.prices() {
			payers[p] = append(payers[p], name)
		}
	}
	var phrases []string
	for _, p := range prices {
		if payers[p] != nil {
			phrases = append(phrases, fmt.Sprintf(string(p), list(payers[p])))
		}
	}
	// Only a Pod says how it reads a file.
	blind := slices.ContainsFunc(revisions, revision.filesDiffer) && !slices.ContainsFunc(revisions, revision.runs)
	switch {
	case phrases != nil:
		return "On a running cluster this costs " + strings.Join(phrases, "; ") + ".\n"
	case blind || slices.ContainsFunc(revisions, func(r revision) bool { return r.either().kind() == "" }):
		return ""
	}
	return "On a running cluster this costs nothing: no Pod restarts or reloads.\n"
}

func (r revision) runs() bool {
	return slices.Contains([]string{"Pod", "StatefulSet", "Deployment", "DaemonSet"}, r.either().kind())
}

func (r revision) differsAt(path ...string) bool {
	return !reflect.DeepEqual(r.was.at(path...), r.now.at(path...))
}

func (r revision) prices() []price {
	switch kind := r.either().kind(); {
	case kind == "PersistentVolumeClaim" && r.was != nil && r.now != nil:
		return r.pvcPrices()
	case !r.runs():
		return nil
	case r.was == nil:
		return []price{start}
	case r.now == nil:
		return []price{stop}
	case kind == "Pod":
		return r.podPrices()
	}
	var found []price
	for field, p := range map[string]price{"volumeClaimTemplates": refusal, "selector": refusal, "serviceName": refusal, "template": restart, "replicas": rescale} {
		if r.differsAt("spec", field) && !slices.Contains(found, p) {
			found = append(found, p)
		}
	}
	return found
}

func (r revision) pvcPrices() []price {
	var was, now corev1.PersistentVolumeClaim
	if errors.Join(r.was.decode(&was), r.now.decode(&now)) != nil {
		return []price{unpriced}
	}
	growth := now.Spec.Resources.Requests.Storage().Cmp(*was.Spec.Resources.Requests.Storage())
	now.Spec.Resources, now.Spec.VolumeAttributesClassName = was.Spec.Resources, was.Spec.VolumeAttributesClassName
	switch {
	case growth < 0 || !reflect.DeepEqual(was.Spec, now.Spec):
		return []price{refusal}
	case growth > 0:
		return []price{resize}
	}
	return nil
}

// podPrices asks the comparison that the planner asks.
func (r revision) podPrices() []price {
	var was, now corev1.Pod
	keys := r.hashed.keys()
	err := errors.Join(r.was.decode(&was), r.hashed.decode(&now))
	if err == nil && now.Annotations[keys.Digest] == "" {
		err = drift.AnnotateHash(&now, keys)
	}
	if err == nil && was.Annotations[keys.Digest] == "" {
		err = drift.Recover(&was, &now, keys)
	}
	// The API server gives a live Pod these requests.
	for _, c := range slices.Concat(pointers(was.Spec.InitContainers), pointers(was.Spec.Containers)) {
		for name, limit := range c.Resources.Limits {
			if c.Resources.Requests == nil {
				c.Resources.Requests = corev1.ResourceList{}
			}
			if _, set := c.Resources.Requests[name]; !set {
				c.Resources.Requests[name] = limit
			}
		}
	}
	result, compareErr := drift.Compare(&was, &now, keys, true)
	var found []price
	switch {
	case err != nil || compareErr != nil || result.Kind == drift.Unknown:
		return []price{unpriced}
	case result.Kind == drift.Recreate:
		return []price{restart}
	case result.Kind == drift.Resize:
		found = append(found, resize)
	}
	if was.Annotations[keys.Settings] != now.Annotations[keys.Settings] {
		found = append(found, reload)
	}
	return found
}

func pointers(containers []corev1.Container) []*corev1.Container {
	list := make([]*corev1.Container, len(containers))
	for i := range containers {
		list[i] = &containers[i]
	}
	return list
}
