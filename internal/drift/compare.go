package drift

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/naming"
)

// Kind is the least that brings a live Pod up to date.
type Kind string

// The kinds.
const (
	// None means that the Pod is as desired.
	None Kind = "None"
	// Metadata means that only labels or annotations differ.
	Metadata Kind = "Metadata"
	// Resize means that the spec differs only by CPU and memory that can change in place.
	Resize Kind = "Resize"
	// Recreate means that the Pod has to be replaced.
	Recreate Kind = "Recreate"
	// Unknown means that the live Pod has no stamp, or one of an unknown version. It restarts nothing.
	Unknown Kind = "Unknown"
)

// Result says how a live Pod differs. Send its patches in the order of the fields.
type Result struct {
	Kind Kind
	// Fields holds the sorted paths that differ.
	Fields []string
	// MetadataPatch is a JSON merge patch, set whenever labels or annotations differ, whatever the Kind.
	// With Resize it also marks the amounts that are about to change, so that a crash before
	// ResizedPatch, followed by a revert, does not hide the resize.
	MetadataPatch []byte
	// ResizePatch is a strategic merge patch for the resize subresource.
	ResizePatch []byte
	// ResizedPatch is a JSON merge patch that records the new stamps, to send after ResizePatch.
	ResizedPatch []byte
}

// Compare compares the stamps of two Pods, and changes neither. It trusts the stamps of desired, and
// stamps a copy if there are none.
func Compare(live, desired *corev1.Pod, keys naming.Keys, canResize bool) (Result, error) {
	want := desired.Annotations[keys.Digest]
	if want == "" {
		desired = desired.DeepCopy()
		if err := AnnotateHash(desired, keys); err != nil {
			return Result{}, err
		}
		want = desired.Annotations[keys.Digest]
	}
	if !hash.Digest(want).Known() {
		return Result{}, fmt.Errorf("the desired Pod's annotation %s is %q, which is no digest of this version: stamp it again", keys.Digest, want)
	}
	have := live.Annotations[keys.Digest]
	hashed := have == want || hash.Digest(have).Known()
	patch := diffMetadata(&live.ObjectMeta, &desired.ObjectMeta, &keys, hashed)

	var result Result
	var err error
	recorded := live.Annotations[keys.Parts]
	switch {
	case !hashed:
		result = Result{Kind: Unknown, Fields: []string{annotationPath(keys.Digest)}}
	case have != want || recorded != desired.Annotations[keys.Parts] && strings.Contains(recorded, "="+resizing):
		result, err = compareSpec(live, desired, &keys, canResize, &patch)
	case patch.empty():
		return Result{Kind: None}, nil
	default:
		result.Kind = Metadata
	}
	if err != nil {
		return Result{}, err
	}
	result.Fields = patch.fields(&keys, result.Fields)
	if result.MetadataPatch, err = patch.marshal(); err != nil {
		return Result{}, err
	}
	return result, nil
}

// Unchanged reports whether a live Pod has the digest and the metadata of a desired one, with no resize under way.
func Unchanged(live *corev1.Pod, desired *metav1.ObjectMeta, keys *naming.Keys) bool {
	return live.Annotations[keys.Digest] == desired.Annotations[keys.Digest] && !Resizing(live, keys) && diffMetadata(&live.ObjectMeta, desired, keys, true).empty()
}

// Resizing reports whether a resize of a live Pod has been begun, and not recorded as accepted.
func Resizing(live *corev1.Pod, keys *naming.Keys) bool {
	return strings.Contains(live.Annotations[keys.Parts], "="+resizing)
}

// compareSpec classifies a difference in the spec's stamps, and adds to patch what must precede a resize.
func compareSpec(live, desired *corev1.Pod, keys *naming.Keys, canResize bool, patch *metadataPatch) (Result, error) {
	digest, wanted := desired.Annotations[keys.Digest], desired.Annotations[keys.Parts]
	have, want := parseParts(live.Annotations[keys.Parts]), parseParts(wanted)
	changed := changedParts(have, want)
	if len(have) == 0 || len(changed) == 0 {
		return Result{Kind: Recreate, Fields: []string{"spec"}}, nil
	}
	result := Result{Kind: Recreate, Fields: partFields(changed, have, want, keys)}
	r, possible := planResize(&live.Spec, &desired.Spec, changed)
	if possible && !canResize && !r.moves && live.Annotations[keys.Digest] == digest {
		// A resize was marked, never sent, and is no longer wanted.
		patch.UID = live.UID
		patch.Annotations.put(keys.Parts, &wanted)
		return Result{Kind: Metadata}, nil
	}
	if !possible || !canResize {
		return result, nil
	}

	for path := range changed {
		have[path] = resizing
	}
	if marked := have.String(); marked != live.Annotations[keys.Parts] {
		patch.UID = live.UID
		patch.Annotations.put(keys.Parts, ptr.To(marked))
	}
	var resizeErr, recordErr error
	result.Kind = Resize
	result.ResizePatch, resizeErr = r.marshal(live.UID)
	result.ResizedPatch, recordErr = metadataPatch{UID: live.UID, Annotations: edits{keys.Digest: &digest, keys.Parts: &wanted}}.marshal()
	return result, errors.Join(resizeErr, recordErr)
}

func changedParts(have, want parts) map[string]bool {
	changed := map[string]bool{}
	for _, side := range []parts{have, want} {
		for path := range side {
			if have[path] != want[path] {
				changed[path] = true
			}
		}
	}
	return changed
}

// partFields turns parts into field paths. A container that came or went is named once, as a whole.
func partFields(changed map[string]bool, have, want parts, keys *naming.Keys) []string {
	var fields []string
	explained := map[string]bool{}
	for path := range changed {
		if container, _, inside := strings.Cut(path, "]."); inside && have[container+"].name"] != want[container+"].name"] {
			list, _, _ := strings.Cut(container, "[")
			explained[list] = true
			fields = append(fields, "spec."+container+"]")
		} else if inside {
			fields = append(fields, "spec."+path)
		}
	}
	for path := range changed {
		if path == restartPart {
			fields = append(fields, annotationPath(keys.Restart))
		} else if !strings.Contains(path, "].") && !explained[path] {
			fields = append(fields, "spec."+path)
		}
	}
	return fields
}
