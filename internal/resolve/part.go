package resolve

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/model"
)

// readByAll lists what goes into every object's metadata, and what [Resolved] is derived from.
var readByAll = []string{
	"metadata", "owner", "names", "environment", "engine.name", "engine.madeFor",
	"spec.members", "spec.labels", "spec.annotations", "spec.kinds", "spec.overlays",
}

// Part resolves a cluster for a builder that reads only some fields, given by their paths. A fault in any other
// field is ignored, so the rest of the result must not be used. The engine needs no name and no container.
func Part(cluster *model.Cluster, reads ...string) (*Resolved, error) {
	fieldErrs := slices.DeleteFunc(model.Validate(withStandIns(cluster), nil), func(fieldErr *field.Error) bool {
		within := func(path string) bool {
			rest, ok := strings.CutPrefix(fieldErr.Field, path)
			return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
		}
		return !slices.ContainsFunc(readByAll, within) && !slices.ContainsFunc(reads, within)
	})
	if err := invalid.Error(fieldErrs); err != nil {
		return nil, err
	}
	return valid(cluster)
}

// withStandIns completes an engine that runs nothing, so that its ports and the spec's volumes can be checked.
func withStandIns(cluster *model.Cluster) *model.Cluster {
	if cluster == nil || len(cluster.Engine.Template.Spec.Containers) > 0 {
		return cluster
	}
	whole := *cluster
	engine := &whole.Engine
	engine.Name, engine.Container, engine.Mounts = cmp.Or(engine.Name, "none"), "", nil
	engine.Template.Spec.Containers = []corev1.Container{{Name: "none"}}
	for _, volume := range whole.Spec.Volumes {
		engine.Mounts = append(engine.Mounts, model.Mount{Volume: volume.Name, Path: cmp.Or(volume.MountPath, "/none/"+volume.Name)})
	}
	return &whole
}
