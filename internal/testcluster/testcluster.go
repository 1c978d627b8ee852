// Package testcluster holds what the tests of several packages share: valid clusters, which are fresh
// on every call, the runners of golden cases, and a check for shared memory.
//
// It reads cluster files, and so depends on most of the module. Import it from external test packages.
package testcluster

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

// Custom returns the smallest useful cluster, on a hand-written engine that finds its primary in the given way.
// It has no fingerprint, so a test can change its spec freely.
func Custom(by model.PrimaryForm) *model.Cluster {
	return &model.Cluster{
		Name:      "shop",
		Namespace: "store",
		Engine: model.Engine{
			Name:     "store",
			Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "database", Command: []string{"serve"}}}}},
			Ports:    []model.Port{{Name: "client", Port: 7000}},
			Mounts:   []model.Mount{{Volume: "data", Path: "/data"}},
			Primary:  model.Primary{By: by, External: by == model.ByLabel || by == model.ByEndpoints},
		},
		Spec: model.Spec{
			Image:   "registry.example/store:1",
			Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}},
		},
	}
}

// WithTasks gives a cluster from [Custom] every task, a password and a repository, and returns it.
func WithTasks(cluster *model.Cluster) *model.Cluster {
	engine := &cluster.Engine
	engine.SnapshotSafe = true
	engine.Credentials = []model.Credential{{Key: "password", Env: "STORE_PASSWORD"}}
	engine.Tasks = map[model.TaskName]model.Task{}
	for _, task := range []model.TaskName{
		model.TaskSwitchover, model.TaskReconfigure, model.TaskBackup, model.TaskCheck, model.TaskRestore, model.TaskDiscard, model.TaskClone,
	} {
		engine.Tasks[task] = model.Task{Container: corev1.Container{Command: []string{"admin", string(task)}}}
	}
	cluster.Spec.Backup = backup()
	return cluster
}

// WithOwnNames gives a cluster the names of Services and PVCs that an earlier operator might have chosen.
func WithOwnNames(c *model.Cluster) {
	c.Names = model.Names{PrimaryService: "shop-rw", ReplicaService: "shop-ro", PeerService: "shop-headless", ManagedBy: "shop-operator"}
	c.Spec.Volumes[0].ClaimNames = []string{"disk-a", "disk-b"}
}

func backup() *model.Backup {
	return &model.Backup{
		Repository: model.Location{S3: &model.S3{Bucket: "backups", Path: "/shop", Endpoint: "s3.example", Access: model.Access{SecretName: "shop-s3"}}},
		Schedule:   "0 3 * * *",
	}
}

// Postgres returns a PostgreSQL cluster as people run it: three members with a WAL volume, TLS, a sidecar
// and scheduled backups. The changes are applied before its engine is made.
func Postgres(options postgres.Options, changes ...func(*model.Cluster)) *model.Cluster {
	cluster := &model.Cluster{
		Name:      "shop",
		Namespace: "store",
		Spec: model.Spec{
			Image:  "registry.example/postgres-ha:17",
			Labels: map[string]string{"team": "payments"},
			Config: map[string]string{"max_connections": "200", "wal_compression": "on"},
			Volumes: []model.Volume{
				{Name: "data", Size: resource.MustParse("10Gi"), StorageClassName: ptr.To("fast")},
				{Name: "wal", Size: resource.MustParse("2Gi")},
			},
			Pod: model.Pod{
				Resources: resources("500m", "1Gi"),
				Env:       []corev1.EnvVar{{Name: "TZ", Value: "UTC"}},
			},
			Sidecars: []model.Sidecar{{Container: corev1.Container{
				Name: "metrics", Image: "registry.example/exporter:1", Ports: []corev1.ContainerPort{{Name: "metrics", ContainerPort: 9187}},
			}}},
			TLS:    &model.TLS{SecretName: "shop-tls"},
			Backup: backup(),
		},
	}
	for _, change := range changes {
		change(cluster)
	}
	cluster.Engine = Must(postgres.Engine(cluster, options))
	return cluster
}

// Leader returns a leader Service as the API server returns it, with an address of each family.
func Leader() *corev1.Service {
	return &corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: "192.0.2.10", ClusterIPs: []string{"192.0.2.10", "2001:db8::10"}}}
}

func resources(cpu, memory string) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(memory)},
	}
}
