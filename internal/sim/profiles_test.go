package sim_test

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/sim"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func backupsOnNFS() *model.Backup {
	nfs := &corev1.NFSVolumeSource{Server: "files.example", Path: "/backups"}
	return &model.Backup{Repository: model.Location{Volume: &model.VolumeLocation{NFS: nfs}}, Schedule: "@daily"}
}

// profile returns the cluster that a name such as postgres/2 stands for: an engine, and a number of members.
func profile(name string) sim.Profile {
	form, members, _ := strings.Cut(name, "/")
	form, unattended := strings.CutSuffix(form, "+unattended")
	form, cuts := strings.CutSuffix(form, "+cuts")
	form, disasters := strings.CutSuffix(form, "+disasters")
	form, moves := strings.CutSuffix(form, "+moves")
	form, bound := strings.CutSuffix(form, "+bound")
	cluster, preset := shop(), engines[0].preset
	cluster.Spec.Pod, cluster.Spec.Members = model.Pod{}, ptr.To(int32(members[0]-'0'))
	cluster.Spec.Config = map[string]string{"max_connections": "100"}
	cluster.Spec.Backup = &model.Backup{Repository: *backupsAt("/shop"), Schedule: "@daily"}
	switch form {
	case "postgres":
	case "postgres+wal":
		cluster.Spec.Volumes = append(cluster.Spec.Volumes, model.Volume{Name: "wal", Size: resource.MustParse("1Gi")})
	case "postgres+csi":
		cluster.Spec.Volumes[0].StorageClassName = ptr.To("fast")
	case "names", "adopted":
		cluster.Names = model.Names{
			PrimaryService: "shop-rw", ReplicaService: "shop-ro", PeerService: "shop-headless", ManagedBy: "shop-operator",
			Selector: map[string]string{"app": "shop"}, RoleLabel: "role",
		}
		cluster.Spec.Volumes[0].ClaimNames = []string{"disk-old-0", "disk-old-1"}
		if form == "adopted" {
			cluster.Spec.Adopt = &model.Adopt{Primary: ptr.To[int32](1)}
		}
	case "valkey":
		cluster.Spec.Config, cluster.Spec.Backup, preset = map[string]string{"maxclients": "100"}, backupsOnNFS(), engines[1].preset
	case "mariadb":
		cluster.Spec.Backup, preset = nil, engines[2].preset
	case "named":
		// No preset both has its primary named and restores.
		cluster.Spec.Config = nil
		preset = func(*model.Cluster) (model.Engine, error) {
			return testcluster.WithTasks(testcluster.Custom(model.ByCaller)).Engine, nil
		}
	case "quorum+wal":
		cluster.Spec.Volumes = append(cluster.Spec.Volumes, model.Volume{Name: "wal", Size: resource.MustParse("1Gi")})
		form = "quorum"
		fallthrough
	case "quorum", "replicaset", "static", "any":
		cluster.Spec.Config = nil
		preset = func(*model.Cluster) (model.Engine, error) { return testcluster.Peers(form).Engine, nil }
	case "late", "rebalancing":
		cluster.Spec.Config = nil
		preset = func(*model.Cluster) (model.Engine, error) {
			e := testcluster.Peers("replicaset").Engine
			if e.Tasks[model.TaskStarted] = e.Tasks[model.TaskJoin]; form == "late" {
				delete(e.Tasks, model.TaskJoin)
			}
			return e, nil
		}
	case "leased":
		cluster.Spec.Config = nil
		preset = func(*model.Cluster) (model.Engine, error) {
			e := testcluster.WithTasks(testcluster.Custom(model.ByLabel)).Engine
			e.AgentObjects = []model.AgentObject{{Kind: "Lease", Name: "shop-lock"}}
			return e, nil
		}
	default:
		panic("there is no profile " + name)
	}
	return sim.Profile{
		Name: name, Cluster: cluster, Engine: slim(preset), Inherited: form == "adopted", Moves: moves, Partitions: cuts, BindsAtOnce: bound,
		Disasters: disasters, Unattended: unattended,
	}
}

// slim keeps of an engine what a plan depends on. Most of a call of Next goes into the rest.
func slim(preset sim.Preset) sim.Preset {
	return func(c *model.Cluster) (model.Engine, error) {
		e, err := preset(c)
		if err != nil {
			return e, err
		}
		e.Scripts, e.Rules, e.Sidecars, e.Primary.Labeller = nil, nil, nil, nil
		if e.RepositoryServer == nil {
			e.Credentials = nil
		}
		if len(e.OptionalScripts) > 0 {
			const empty = "#!/bin/sh\n"
			e.Scripts = map[string]string{"push.sh": empty, "two-repositories.sh": empty, "following.py": empty}
		}
		e.Template.Spec = corev1.PodSpec{Containers: []corev1.Container{{Name: "main"}}}
		for _, files := range []map[string]string{e.Files, e.LiveFiles} {
			for name, text := range files {
				files[name] = hash.Strings(text).Hex()
			}
		}
		e.GroupFiles, e.Mounts[0].Measured = nil, true
		for name, task := range e.Tasks {
			e.Tasks[name] = model.Task{FromPeer: task.FromPeer, EveryMember: task.EveryMember, Resumes: task.Resumes, SecondRepository: task.SecondRepository,
				Container: corev1.Container{Command: []string{string(name)}}}
		}
		return e, nil
	}
}
