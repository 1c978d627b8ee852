package refusal

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// Salvage resolves as little of an invalid cluster as it takes to find its objects. Nothing is built from
// the result. If not even that is valid, it returns the validation error.
func Salvage(cluster *model.Cluster, deleting bool, invalid string) (*resolve.Resolved, error) {
	bare := *cluster
	// Method Auto would ask for storage classes, which the operator may have no right to read.
	bare.Spec = model.Spec{Image: "none", Members: ptr.To[int32](1), Hibernate: cluster.Spec.Hibernate, ScaleOut: model.ScaleOut{Method: model.CloneEmpty}}
	bare.Engine.MadeFor, bare.Engine.TLSNeedsStop, bare.Engine.LiveSecrets = "", false, false
	bare.Engine.GroupFiles = nil
	if cluster.Spec.TLS != nil {
		bare.Spec.TLS = &model.TLS{SecretName: "none"}
	}
	// A name that went and came back would count as set anew.
	if primary := cluster.Spec.Primary; primary != nil && resolve.CheckMember(*primary) == nil {
		bare.Spec.Primary = primary
		if bare.Engine.Primary.By == model.ByCaller {
			bare.Spec.Members = ptr.To(*primary + 1)
		}
	}
	for _, mount := range bare.Engine.Mounts {
		if !mount.Optional || slices.ContainsFunc(cluster.Spec.Volumes, func(v model.Volume) bool { return v.Name == mount.Volume }) {
			bare.Spec.Volumes = append(bare.Spec.Volumes, model.Volume{Name: mount.Volume, Size: resource.MustParse("1Gi")})
		}
	}
	c, err := resolve.Cluster(&bare)
	if err != nil && deleting {
		bare.Engine, bare.Names, bare.Spec.Volumes = noEngine(), model.Names{}, nil
		c, err = resolve.Cluster(&bare)
	}
	if err != nil {
		return nil, field.Invalid(field.NewPath("spec"), field.OmitValueType{}, invalid)
	}
	return c, nil
}

// noEngine is enough to remove a cluster's objects, but for its agent's. It cannot say who may start.
func noEngine() model.Engine {
	return model.Engine{
		Name:     "none",
		Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "none"}}}},
		Ports:    []model.Port{{Name: "none", Port: 1}},
		Primary:  model.Primary{By: model.ByLabel},
	}
}

// invalidSpec takes the members that run, or record a Pod, for the wanted ones. A scale-in drops that record.
func (c *checker) invalidSpec(invalid string) {
	if invalid == "" {
		return
	}
	for _, m := range c.Members {
		if runsOrWouldReturn(m) {
			c.was.Members = max(c.was.Members, m.Number+1)
		}
	}
	c.block(plan.ReasonInvalid, "spec", invalid+". Correct the spec")
}
