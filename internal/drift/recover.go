package drift

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/naming"
)

// Recover stamps a Pod that was desired earlier and has lost its stamps, so that it can be compared with
// the stamped Pod that is desired now. Some of a Pod is filled in after it is stamped, so each part that
// the two have in common takes the later Pod's stamp.
func Recover(earlier, desired *corev1.Pod, keys naming.Keys) error {
	if err := AnnotateHash(earlier, keys); err != nil {
		return err
	}
	now, err := partsOf(&desired.Spec, desired.Annotations[keys.Restart])
	if err != nil {
		return err
	}
	was, hashed := parseParts(earlier.Annotations[keys.Parts]), parseParts(desired.Annotations[keys.Parts])
	recovered := maps.Clone(hashed)
	for path := range changedParts(was, now) {
		if recovered[path] = was[path]; was[path] == "" {
			delete(recovered, path)
		}
	}
	earlier.Annotations[keys.Parts], earlier.Annotations[keys.Digest] = recovered.String(), desired.Annotations[keys.Digest]
	if !maps.Equal(recovered, hashed) {
		earlier.Annotations[keys.Digest] = string(hash.Strings(recovered.String()))
	}
	return nil
}
