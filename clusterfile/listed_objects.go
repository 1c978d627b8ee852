package clusterfile

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// listedObjects holds, for each object that an engine lists, the first cluster that has it.
type listedObjects map[objectID]Document

type objectID struct {
	kind            metav1.GroupKind
	namespace, name string
}

// add refuses an object that another cluster has, since each would overwrite it, and delete it in a teardown.
func (listed listedObjects) add(d Document, namespace string) {
	for _, object := range d.Cluster.Engine.Objects {
		var head metav1.PartialObjectMetadata
		if json.Unmarshal(object.JSON, &head) != nil || head.Name == "" {
			// Validation has reported it.
			continue
		}
		id := objectID{metav1.GroupKind(head.GroupVersionKind().GroupKind()), namespace, head.Name}
		if other, taken := listed[id]; !taken {
			listed[id] = d
		} else if other.source != d.source {
			d.source.Report(field.Invalid(field.NewPath("metadata", "namespace"), namespace,
				fmt.Sprintf("the engine of the cluster at %s also lists the %q named %q: give each cluster its own namespace, or its own objects", other.where, head.Kind, head.Name)))
		}
	}
}
