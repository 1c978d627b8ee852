package drift

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/naming"
)

// reserved reports whether an annotation is a record about the Pod, and not plain desired metadata.
func reserved(key string, keys *naming.Keys) bool {
	return key == keys.Digest || key == keys.Parts || key == keys.Owned || key == keys.Restart || key == keys.Settings
}

// formatOwned lists the keys to remove once they are no longer desired. The role label is never one:
// an agent may have taken it over.
func formatOwned(pod *corev1.Pod, keys *naming.Keys) string {
	labels := slices.DeleteFunc(slices.Sorted(maps.Keys(pod.Labels)), func(key string) bool { return key == keys.Role })
	annotations := slices.DeleteFunc(slices.Sorted(maps.Keys(pod.Annotations)), func(key string) bool { return reserved(key, keys) })
	return "labels=" + strings.Join(labels, ",") + ";annotations=" + strings.Join(annotations, ",")
}

// parseOwned reads both stored forms: a Pod's labels=a,b;annotations=c, and a PVC's a,b;c.
func parseOwned(text string) (labels, annotations []string) {
	labelKeys, rest, _ := strings.Cut(text, ";")
	annotationKeys, _, _ := strings.Cut(rest, ";")
	return strings.Split(strings.TrimPrefix(labelKeys, "labels="), ","), strings.Split(strings.TrimPrefix(annotationKeys, "annotations="), ",")
}

// edits maps a key to its new value, or to nil to remove it.
type edits map[string]*string

func (e *edits) put(key string, value *string) {
	if *e == nil {
		*e = edits{}
	}
	(*e)[key] = value
}

// metadataPatch is the metadata of a JSON merge patch.
type metadataPatch struct {
	// UID makes the patch fail on a Pod that has replaced the observed one.
	UID         types.UID `json:"uid,omitempty"`
	Labels      edits     `json:"labels,omitempty"`
	Annotations edits     `json:"annotations,omitempty"`
}

// Relabel returns the edits that give a live object the desired labels and annotations, and that take off those
// which Podwright set earlier and no longer wants. A nil value removes its key.
func Relabel(live, desired *metav1.ObjectMeta, keys *naming.Keys) (labels, annotations map[string]*string) {
	patch := diffMetadata(live, desired, keys, true)
	return patch.Labels, patch.Annotations
}

// diffMetadata allocates nothing if nothing differs. It removes keys only if it can read the stamps.
func diffMetadata(live, desired *metav1.ObjectMeta, keys *naming.Keys, hashed bool) metadataPatch {
	var patch metadataPatch
	for key, want := range desired.Labels {
		if have, ok := live.Labels[key]; !ok || have != want {
			patch.Labels.put(key, ptr.To(want))
		}
	}
	var owned string
	for key, want := range desired.Annotations {
		if key == keys.Owned {
			owned = want
		} else if !reserved(key, keys) {
			if have, ok := live.Annotations[key]; !ok || have != want {
				patch.Annotations.put(key, ptr.To(want))
			}
		}
	}
	recorded := live.Annotations[keys.Owned]
	if !hashed || recorded == owned {
		return patch
	}
	if owned == "" {
		patch.Annotations.put(keys.Owned, nil)
	} else {
		patch.Annotations.put(keys.Owned, ptr.To(owned))
	}
	labels, annotations := parseOwned(recorded)
	for _, key := range labels {
		if key != keys.Role && has(live.Labels, key) && !has(desired.Labels, key) {
			patch.Labels.put(key, nil)
		}
	}
	for _, key := range annotations {
		if !reserved(key, keys) && has(live.Annotations, key) && !has(desired.Annotations, key) {
			patch.Annotations.put(key, nil)
		}
	}
	return patch
}

func has(m map[string]string, key string) bool {
	_, ok := m[key]
	return ok
}

func (p metadataPatch) empty() bool { return len(p.Labels)+len(p.Annotations) == 0 }

// fields names the edits. Those to the stamps are named only if there is no other.
func (p metadataPatch) fields(keys *naming.Keys, others []string) []string {
	var hashes []string
	for key := range p.Labels {
		others = append(others, "metadata.labels["+key+"]")
	}
	for key := range p.Annotations {
		if path := annotationPath(key); reserved(key, keys) {
			hashes = append(hashes, path)
		} else {
			others = append(others, path)
		}
	}
	if len(others) == 0 {
		others = hashes
	}
	slices.Sort(others)
	return slices.Compact(others)
}

func annotationPath(key string) string { return "metadata.annotations[" + key + "]" }

func (p metadataPatch) marshal() ([]byte, error) {
	if p.empty() {
		return nil, nil
	}
	return json.Marshal(map[string]metadataPatch{"metadata": p})
}
