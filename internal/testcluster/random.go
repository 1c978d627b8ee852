package testcluster

import (
	"fmt"
	"math/rand/v2"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Random returns a valid cluster that Render accepts, given [Leader], and that meets the restricted Pod
// Security Standard. The same seed gives the same cluster. The changes are applied before its engine is made.
func Random(seed uint64, changes ...func(*model.Cluster)) *model.Cluster {
	d := roll(seed)
	return d.cluster(changes, d.custom, d.custom, d.postgres, d.valkey, d.mariaDB, d.peers)
}

func roll(seed uint64) dice {
	return dice{rand.New(rand.NewPCG(seed, 0))} //nolint:gosec // Tests need the same values each time.
}

func (d dice) cluster(changes []func(*model.Cluster), engines ...func(*model.Cluster) func() model.Engine) *model.Cluster {
	cluster := &model.Cluster{
		Name:        d.name(),
		Namespace:   pick(d, "", "store", strings.Repeat("n", 63)),
		Environment: d.environment(),
		Spec:        d.spec(),
	}
	if d.sometimes() {
		cluster.Owner = &metav1.OwnerReference{APIVersion: "example.com/v1", Kind: "Database", Name: cluster.Name, UID: "0f1e", Controller: ptr.To(true)}
	}
	makeEngine := pick(d, engines...)(cluster)
	for _, change := range changes {
		change(cluster)
	}
	cluster.Engine = makeEngine()
	return cluster
}

type dice struct{ *rand.Rand }

func (d dice) sometimes() bool { return d.IntN(3) == 0 }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// maybe returns the value one time in three, and otherwise the zero value.
func maybe[T any](d dice, value T) T {
	var zero T
	return pick(d, zero, zero, value)
}

func (d dice) name() string {
	return pick(d, "a", "shop", "7eleven-db", "shop.eu", "a-primary", "warehouse-reporting-eu-central-production",
		strings.Repeat("x", 40), strings.Repeat("long.", 50)+"end", fmt.Sprintf("db-%d", d.IntN(1000)))
}

func (d dice) environment() model.Environment {
	return model.Environment{
		DNSDomain:       maybe(d, "k8s.example"),
		LabelDomain:     maybe(d, "db.example.com"),
		OpenShift:       d.sometimes(),
		EndpointsAPI:    pick(d, "", model.EndpointSlices, model.LegacyEndpoints, model.BothEndpointAPIs),
		NoInPlaceResize: d.sometimes(),
	}
}

func (d dice) labels() map[string]string {
	return maybe(d, map[string]string{pick(d, "team", "example.com/Tier", "app.kubernetes.io/part-of"): pick(d, "", "on", "A_b.c", strings.Repeat("v", 63))})
}

func (d dice) annotations() map[string]string {
	return maybe(d, map[string]string{pick(d, "note", "example.com/Owner"): d.text()})
}

func (d dice) text() string {
	return pick(d, "", "no", "0755", "two\nlines", `"quoted" \ 'text'`, "$(POD_NAME) $$ 100%", "größe 数据")
}

func (d dice) spec() model.Spec {
	spec := model.Spec{
		Members:     pick(d, nil, ptr.To[int32](1), ptr.To[int32](2), ptr.To[int32](4)),
		Image:       pick(d, "database", "registry.example:5000/team/database:17.2", "registry.example/database@sha256:"+strings.Repeat("ab", 32)),
		Labels:      d.labels(),
		Annotations: d.annotations(),
		Kinds: maybe(d, map[string]model.Metadata{
			pick(d, "Service", "Pod", "PersistentVolumeClaim", "Job"): {Labels: d.labels(), Annotations: d.annotations()},
		}),
		SecretName: maybe(d, "passwords.example"),
		Volumes:    []model.Volume{d.volume("data")},
		Claims:     model.ClaimPolicy{WhenScaled: maybe(d, model.Delete), WhenDeleted: maybe(d, model.Delete)},
		Pod:        d.pod(),
		Jobs:       model.Jobs{Labels: d.labels(), Annotations: d.annotations(), Resources: maybe(d, resources("100m", "256Mi"))},
		TLS:        maybe(d, &model.TLS{SecretName: "certificate"}),
		Services:   model.Services{Primary: d.service(), Replicas: d.service(), All: maybe(d, ptr.To(d.service()))},
		Rollout:    model.Rollout{Paused: d.sometimes(), RestartID: maybe(d, "2030-03-04")},
		ScaleOut:   model.ScaleOut{Method: pick(d, "", model.CloneAuto, model.CloneEmpty)},
		Overlays: maybe(d, []model.Overlay{{
			Target:     model.OverlayTarget{Kind: pick(d, "Pod", "Service")},
			Operations: []model.OverlayOperation{{Op: model.OverlayAdd, Path: "/metadata/labels/overlaid", Value: []byte(`"yes"`)}},
		}}),
	}
	if d.sometimes() {
		extra := d.volume(pick(d, "logs", "2nd", strings.Repeat("v", 20)))
		extra.MountPath = "/mnt/extra"
		spec.Volumes = append(spec.Volumes, extra)
	}
	for i := range d.IntN(3) {
		spec.Sidecars = append(spec.Sidecars, d.sidecar(i))
	}
	return spec
}

func (d dice) volume(name string) model.Volume {
	return model.Volume{
		Name:             name,
		Size:             resource.MustParse(pick(d, "600Mi", "2.5Gi", "10G", "1073741824")),
		StorageClassName: pick(d, nil, ptr.To(""), ptr.To("fast")),
		AccessModes:      maybe(d, []corev1.PersistentVolumeAccessMode{pick(d, corev1.ReadWriteOncePod, corev1.ReadWriteMany)}),
	}
}

func (d dice) service() model.Service {
	s := model.Service{
		Labels:                d.labels(),
		Annotations:           d.annotations(),
		Type:                  pick(d, "", corev1.ServiceTypeClusterIP, corev1.ServiceTypeNodePort, corev1.ServiceTypeLoadBalancer),
		InternalTrafficPolicy: maybe(d, corev1.ServiceInternalTrafficPolicyLocal),
		IPFamilyPolicy:        pick(d, "", corev1.IPFamilyPolicySingleStack, corev1.IPFamilyPolicyPreferDualStack, corev1.IPFamilyPolicyRequireDualStack),
		IPFamilies:            maybe(d, []corev1.IPFamily{pick(d, corev1.IPv4Protocol, corev1.IPv6Protocol)}),
	}
	if s.IPFamilyPolicy == corev1.IPFamilyPolicyRequireDualStack {
		s.IPFamilies = maybe(d, []corev1.IPFamily{corev1.IPv6Protocol, corev1.IPv4Protocol})
	}
	switch s.Type {
	case corev1.ServiceTypeLoadBalancer:
		s.LoadBalancerClass = maybe(d, ptr.To("example.com/internal"))
		s.LoadBalancerSourceRanges = maybe(d, []string{"192.0.2.0/24", "2001:db8::/32"})
		s.ExternalTrafficPolicy = maybe(d, corev1.ServiceExternalTrafficPolicyLocal)
	case corev1.ServiceTypeNodePort:
		s.ExternalTrafficPolicy = maybe(d, corev1.ServiceExternalTrafficPolicyLocal)
	default:
		s.Headless = d.sometimes()
	}
	return s
}

func (d dice) backup() *model.Backup {
	access := pick(d, model.Access{SecretName: "keys"}, model.Access{SecretName: "keys", CASecretName: "authority"}, model.Access{WorkloadIdentity: true})
	path := pick(d, "", "/shop", "nested/path/")
	return &model.Backup{
		Repository: pick(d,
			model.Location{S3: &model.S3{Bucket: "backups", Path: path, Endpoint: maybe(d, "s3.example:9000"), PathStyle: d.sometimes(), Access: access}},
			model.Location{GCS: &model.GCS{Bucket: "backups", Path: path, Access: access}},
			model.Location{Azure: &model.Azure{Account: "account", Container: "backups", Path: path, AccountKey: &model.SecretKey{Name: "azure", Key: "key"}}},
			model.Location{Volume: &model.VolumeLocation{ClaimName: "backups", Path: path}},
			model.Location{Volume: &model.VolumeLocation{Size: ptr.To(resource.MustParse("20Gi")), Path: path}},
		),
		Schedule: pick(d, "", "0 3 * * *", "@daily", "*/15 1-5,23 ? JAN-jun mon-fri", "@every 6h"),
		TimeZone: maybe(d, "Etc/GMT+5"),
		Keep:     maybe[int32](d, 7),
	}
}

// custom, like the presets' functions below, fits the spec to the engine and returns what makes that engine.
func (d dice) custom(cluster *model.Cluster) func() model.Engine {
	base := Custom(pick(d, model.ByLabel, model.ByEndpoints, model.ByCaller))
	if d.IntN(2) == 0 {
		WithTasks(base).Engine.Archives = d.sometimes()
		cluster.Spec.Backup = d.backup()
		cluster.Spec.Sidecars = append(cluster.Spec.Sidecars, model.Sidecar{
			Container: corev1.Container{Name: "proxy", Image: "registry.example/proxy:1"},
			Tasks:     []model.SidecarTask{{Name: model.TaskBackup, Args: []string{d.text()}}},
		})
	}
	engine := base.Engine
	engine.User = maybe[int64](d, 1001)
	engine.Ports = append(engine.Ports, maybe(d, []model.Port{{Name: "gossip", Port: 7001, AppProtocol: "example.com/gossip", Internal: d.sometimes()}})...)
	engine.Scripts = maybe(d, map[string]string{"start.sh": d.text()})
	engine.Files = maybe(d, map[string]string{"store.conf": d.text()})
	engine.LiveFiles = maybe(d, map[string]string{"tuning.conf": d.text()})
	switch engine.Primary.By {
	case model.ByCaller:
		cluster.Spec.Primary = maybe(d, ptr.To(ptr.Deref(cluster.Spec.Members, 3)-1))
	case model.ByEndpoints:
		cluster.Spec.Services.Primary.Headless = false
		engine.AgentObjects = []model.AgentObject{{Kind: "Endpoints", Name: naming.Scope(cluster.Name) + "-config", Protect: true}}
		fallthrough
	default:
		engine.Rules = []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"get", "patch"}}}
	}
	engine.Primary.Excludes = engine.Primary.By != model.ByCaller
	d.differ(cluster, true, nil)
	return func() model.Engine { return engine }
}

func (d dice) postgres(cluster *model.Cluster) func() model.Engine {
	options := postgres.Options{
		Port:         maybe[int32](d, 6432),
		Database:     maybe(d, "Shop Floor"),
		Synchronous:  maybe(d, &postgres.Synchronous{PreferAvailability: true}),
		UseEndpoints: d.sometimes(),
	}
	spec := &cluster.Spec
	spec.Config = maybe(d, map[string]string{"max_connections": "200", "application_name": "it's 100%"})
	spec.Volumes = append(spec.Volumes, maybe(d, []model.Volume{d.volume("wal")})...)
	spec.Backup = maybe(d, d.backup())
	spec.Services.Primary.Headless = spec.Services.Primary.Headless && !options.UseEndpoints
	d.differ(cluster, true, map[string]string{"work_mem": "64MB"})
	return func() model.Engine { return Must(postgres.Engine(cluster, options)) }
}

func (d dice) valkey(cluster *model.Cluster) func() model.Engine {
	options := valkey.Options{LabellerImage: maybe(d, "registry.example/curl:8"), DownAfterSeconds: maybe[int32](d, 30)}
	spec := &cluster.Spec
	spec.Members, spec.TLS = maybe(d, ptr.To[int32](5)), nil
	spec.Config = maybe(d, map[string]string{"maxmemory": "100mb"})
	spec.Backup = maybe(d, &model.Backup{Repository: model.Location{Volume: &model.VolumeLocation{ClaimName: "backups"}}, Schedule: "@hourly"})
	d.differ(cluster, false, nil)
	for i := range spec.Pod.VolumeMounts {
		// Its containers talk to each other through /tmp.
		spec.Pod.VolumeMounts[i].MountPath = "/etc/user"
	}
	return func() model.Engine { return Must(valkey.Engine(cluster, options)) }
}
