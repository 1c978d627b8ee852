package testcluster

import (
	"slices"

	"strings"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/model"
)

// FitsStatefulSet reports whether a cluster from [Random] can be rendered as one.
func FitsStatefulSet(c *model.Cluster) bool {
	sequenced := slices.ContainsFunc([]model.TaskName{model.TaskJoin, model.TaskStarted, model.TaskLeave}, func(task model.TaskName) bool {
		_, has := c.Engine.Tasks[task]
		return has
	})
	named := slices.ContainsFunc(c.Spec.Volumes, func(v model.Volume) bool { return len(v.ClaimNames) > 0 })
	unattended := c.Spec.Rollout.Window != nil || slices.ContainsFunc(c.Spec.Volumes, func(v model.Volume) bool { return v.MaxSize != nil })
	return c.Engine.Primary.By != model.ByCaller && len(c.Spec.Groups) == 0 && c.Spec.Services.PerMember == nil && !sequenced && !named && !unattended
}

func (d dice) peers(cluster *model.Cluster) func() model.Engine {
	engine, spec := Peers(pick(d, "quorum", "replicaset", "static", "any")).Engine, &cluster.Spec
	spec.Backup = maybe(d, d.backup())
	if engine.Quorum && ptr.Deref(spec.Members, 3) == 2 {
		// A quorum of two cannot roll out.
		spec.Members = nil
	}
	if engine.Start != model.StartTogether {
		// Render cannot have members join.
		delete(engine.Tasks, model.TaskJoin)
	}
	if engine.Primary.Excludes = engine.Primary.By != model.ByNone; !engine.Primary.Excludes {
		spec.Services.Primary, spec.Services.Replicas = model.Service{}, model.Service{}
	}
	d.differ(cluster, engine.Primary.Excludes, nil)
	return func() model.Engine { return engine }
}

// differ sometimes tells members apart, by a group or by their Services. The engine says what a group may ask for.
func (d dice) differ(cluster *model.Cluster, neverPrimary bool, config map[string]string) {
	spec := &cluster.Spec
	spec.Services.PerMember = maybe(d, maybe(d, ptr.To(d.service())))
	if !d.sometimes() {
		return
	}
	members, volume := ptr.Deref(spec.Members, 3), d.volume("data")
	// It may be one that is not wanted yet.
	member := d.Int32N(members + 1)
	spec.Groups = []model.Group{{
		Name:         pick(d, "reports", "7", strings.Repeat("g", 15)),
		Members:      []int32{member},
		NeverPrimary: neverPrimary && members > 1 && member != ptr.Deref(spec.Primary, 0) && !d.sometimes(),
		Pod: model.GroupPod{
			Labels: d.labels(), Annotations: d.annotations(), Resources: maybe(d, ptr.To(resources("2", "4Gi"))),
			NodeSelector: maybe(d, map[string]string{"pool": "analytics"}), Affinity: maybe(d, d.affinity()),
		},
		Volumes: maybe(d, []model.GroupVolume{{Name: volume.Name, Size: &volume.Size, StorageClassName: volume.StorageClassName}}),
		Config:  pick(d, nil, config),
		Service: d.service(),
	}}
}
