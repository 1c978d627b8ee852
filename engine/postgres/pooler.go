package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// +kubebuilder:object:generate=true

// Pooler shapes the PgBouncer pool behind the Service <cluster>-pool.
type Pooler struct {
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100

	// Instances is the number of Pods. It defaults to 2.
	Instances int32 `json:"instances,omitempty"`
	// Replicas adds a second pool, <cluster>-readpool, in front of the replicas.
	Replicas bool `json:"replicas,omitempty"`
	// Mode says for how long a client has a server's connection. It defaults to Transaction.
	Mode PoolMode `json:"mode,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// Size is the number of server connections that each Pod keeps for one role in one database. It defaults to 20.
	Size int32 `json:"size,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// MaxClients is the number of clients that each Pod admits. It defaults to 1000.
	MaxClients int32 `json:"maxClients,omitempty"`

	// +kubebuilder:validation:MaxLength=1024

	// Image needs pgbouncer, psql, bash and python3. It defaults to spec.image, a change of which then replaces the pool's Pods too.
	Image string `json:"image,omitempty"`

	// +kubebuilder:validation:MaxProperties=64

	// Config holds more of PgBouncer's settings, such as query_wait_timeout. A change replaces the pool's Pods.
	// Those that Podwright sets from other fields, or that decide who may log in, are refused.
	Config map[string]string `json:"config,omitempty"`
	// Resources are PgBouncer's. By default it asks for 10m of CPU and 32Mi of memory, and may use 256Mi.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// Placement says where the pool's Pods run. By default they get the node selector, node affinity, tolerations and priority of spec.pod.
	Placement *model.Placement `json:"placement,omitempty"`
	// Metrics, even if it is empty, adds an exporter to each Pod, and a PodMonitor.
	Metrics *PoolMetrics `json:"metrics,omitempty"`
}

// +kubebuilder:object:generate=true

// PoolMetrics shapes the exporter that runs beside PgBouncer, on the pool's image.
type PoolMetrics struct {
	// Resources are the exporter's. By default it asks for 10m of CPU and 32Mi of memory, and may use 256Mi.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
}

// +kubebuilder:validation:Enum="";Transaction;Session

// PoolMode says for how long a client of the pool has a server's connection.
type PoolMode string

// The choices of PoolMode.
const (
	// PoolTransactions lets the pool hold its clients through a switchover.
	PoolTransactions PoolMode = "Transaction"
	// PoolSessions keeps what a session has set. A switchover ends the sessions.
	PoolSessions PoolMode = "Session"
)

const (
	// poolFile has the settings that the pool reloads. It has no section, which would reset the others.
	// The scripts take it as the sign that there is a pool.
	poolFile     = "pool.ini"
	maxInstances = 100

	poolExporterPort = 9127

	defaultInstances = 2
	defaultPoolSize  = 20

	// resetAfterTransactions keeps what one client has set, such as its tenant or its role, from the next client of a
	// server's connection. It is DISCARD ALL without the prepared statements, which PgBouncer itself shares.
	resetAfterTransactions = "server_reset_query_always = 1\n" +
		"server_reset_query = CLOSE ALL; SET SESSION AUTHORIZATION DEFAULT; RESET ALL; UNLISTEN *; " +
		"SELECT pg_catalog.pg_advisory_unlock_all(); DISCARD TEMP; DISCARD SEQUENCES\n"
)

var (
	poolSetting      = regexp.MustCompile(`^[a-z][a-z0-9_]{0,62}$`)
	ownedPoolSetting = regexp.MustCompile(`^((auth|listen|unix_socket)_.*|(admin|stats)_users|(client|server)_tls_(sslmode|.*_file)|` +
		`pool_mode|default_pool_size|max_client_conn|user|conffile|logfile|pidfile)$`)
)

func poolName(cluster string, replicas bool) string {
	if replicas {
		return naming.Base(cluster) + "-readpool"
	}
	return naming.Base(cluster) + "-pool"
}

func (b *builder) validatePooler() {
	p, path := ptr.Deref(b.options.Pooler, Pooler{}), optionsPath.Child("pooler")
	b.fieldErrs = append(b.fieldErrs, preset.ValidateImage(path.Child("image"), p.Image)...)
	if p.Instances < 0 || p.Instances > maxInstances {
		b.refuse(path.Child("instances"), p.Instances, "use a number from 1 to 100")
	}
	if p.Size < 0 {
		b.refuse(path.Child("size"), p.Size, "use 1 or more")
	}
	if p.MaxClients < 0 {
		b.refuse(path.Child("maxClients"), p.MaxClients, "use 1 or more")
	}
	if p.Mode != "" && p.Mode != PoolTransactions && p.Mode != PoolSessions {
		b.fieldErrs = append(b.fieldErrs, field.NotSupported(path.Child("mode"), p.Mode, []PoolMode{PoolTransactions, PoolSessions}))
	}
	if p.Replicas {
		b.needReplica(path.Child("replicas"))
	}
	if p.Metrics != nil && b.options.Port == poolExporterPort {
		b.refuse(optionsPath.Child("port"), b.options.Port, "this is the port of the pool's exporter: choose another")
	}
	if place := p.Placement; place != nil {
		var c validate.Checker
		at := validate.Top(path.String()).Child("placement")
		c.Scheduling(at, place.NodeSelector, place.Affinity, place.Tolerations, place.TopologySpreadConstraints)
		c.Allow(at.Child("priorityClassName"), place.PriorityClassName, validate.ObjectName)
		b.fieldErrs = append(b.fieldErrs, c.Errs...)
	}
	for _, name := range slices.Sorted(maps.Keys(p.Config)) {
		at := path.Child("config").Key(name)
		switch fieldErr := lineError(p.Config[name]); {
		case !poolSetting.MatchString(name):
			b.refuse(at, name, "name a setting of PgBouncer's, in lower case")
		case ownedPoolSetting.MatchString(name):
			b.fieldErrs = append(b.fieldErrs, field.Forbidden(at, "Podwright sets this, from pooler's other fields and spec.tls: remove it"))
		case fieldErr != "":
			b.refuse(at, p.Config[name], fieldErr)
		}
	}
}

func (b *builder) needReplica(path *field.Path) {
	if *b.cluster.Spec.Members < 2 {
		b.refuse(path, true, "there is no replica: raise spec.members, or remove this")
	}
}

func (b *builder) addPooler() error {
	p := b.options.Pooler
	if p == nil {
		return nil
	}
	b.engine.Declarations[poolFile] = fmt.Sprintf("pool_mode = %s\ndefault_pool_size = %d\nmax_client_conn = %d\n",
		strings.ToLower(string(cmp.Or(p.Mode, PoolTransactions))), cmp.Or(p.Size, defaultPoolSize), cmp.Or(p.MaxClients, 1000))
	if p.Mode != PoolSessions {
		b.engine.Declarations[poolFile] += resetAfterTransactions
	}
	if err := b.addPool(false); err != nil || !p.Replicas {
		return err
	}
	return b.addPool(true)
}

func (b *builder) addPool(replicas bool) error {
	meta := metav1.ObjectMeta{Name: poolName(b.cluster.Name, replicas)}
	pods := &metav1.LabelSelector{MatchLabels: b.keys().DeploymentSelector(b.cluster.Name, meta.Name)}
	pooler, pod := b.options.Pooler, b.poolPod(replicas, pods)
	if pooler.Placement != nil {
		if b.engine.Placements == nil {
			b.engine.Placements = map[string]model.Placement{}
		}
		b.engine.Placements[meta.Name] = *pooler.Placement.DeepCopy()
	}
	var monitorErr error
	if pooler.Metrics != nil {
		pod.Containers, monitorErr = append(pod.Containers, b.poolExporter()), preset.MonitorDeployment(b.cluster, &b.engine, meta.Name)
	}
	return errors.Join(
		monitorErr,
		preset.AddObject(&b.engine, corev1.Service{TypeMeta: kind.Service.Type(), ObjectMeta: meta, Spec: corev1.ServiceSpec{
			Type:     corev1.ServiceTypeClusterIP,
			Selector: pods.MatchLabels,
			Ports: []corev1.ServicePort{{
				Name: portName, Protocol: corev1.ProtocolTCP, Port: b.options.Port, TargetPort: intstr.FromString(portName), AppProtocol: ptr.To("postgresql"),
			}},
		}}),
		preset.AddObject(&b.engine, policyv1.PodDisruptionBudget{
			TypeMeta: kind.PDB.Type(),
			// The members' budget has the name of its cluster, which could be that of another's pool. None has a dot.
			ObjectMeta: metav1.ObjectMeta{Name: meta.Name + ".pods"},
			Spec: policyv1.PodDisruptionBudgetSpec{
				Selector: pods, MaxUnavailable: ptr.To(intstr.FromInt32(1)), UnhealthyPodEvictionPolicy: ptr.To(policyv1.AlwaysAllow),
			},
		}),
		preset.AddObject(&b.engine, appsv1.Deployment{TypeMeta: kind.Deployment.Type(), ObjectMeta: meta, Spec: appsv1.DeploymentSpec{
			Replicas: ptr.To(cmp.Or(b.options.Pooler.Instances, defaultInstances)),
			Strategy: appsv1.DeploymentStrategy{RollingUpdate: &appsv1.RollingUpdateDeployment{MaxUnavailable: ptr.To(intstr.FromInt32(0))}},
			Template: corev1.PodTemplateSpec{Spec: pod},
		}}),
	)
}

// poolConfig puts the user's settings in the Pod. A running PgBouncer only logs one that it does not know, and then never starts
// again. This way the first new Pod fails, and the old ones keep the settings that work.
func (b *builder) poolConfig() []corev1.EnvVar {
	config := b.options.Pooler.Config
	if len(config) == 0 {
		return nil
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(config)) {
		lines = append(lines, name+" = "+config[name])
	}
	return []corev1.EnvVar{literal("POOL_CONFIG", strings.Join(lines, "\n"))}
}

// poolExporter has no password either, and reaches PgBouncer's console through the socket in /tmp.
func (b *builder) poolExporter() corev1.Container {
	return corev1.Container{
		Name: "exporter", Image: b.options.Pooler.Image, Command: []string{filesDir + "/pool_metrics.py", strconv.Itoa(poolExporterPort)},
		Env:       []corev1.EnvVar{{Name: "PGPORT", Value: strconv.Itoa(int(b.options.Port))}},
		Ports:     []corev1.ContainerPort{{Name: "metrics", ContainerPort: poolExporterPort}},
		Resources: preset.Resources(b.options.Pooler.Metrics.Resources),
	}
}

// poolPod has two containers, so that the one which clients reach has no password.
func (b *builder) poolPod(replicas bool, pods *metav1.LabelSelector) corev1.PodSpec {
	host, clientTLS, serverTLS := "$(PODWRIGHT_PRIMARY_HOST)", "disable", "prefer"
	if replicas {
		host = "$(PODWRIGHT_REPLICA_HOST)"
	}
	if b.hasTLS() {
		clientTLS = "prefer"
	}
	if b.requiresTLS() {
		clientTLS, serverTLS = "require", "require"
	}
	env := []corev1.EnvVar{{Name: "PGHOST", Value: host}, {Name: "PGPORT", Value: strconv.Itoa(int(b.options.Port))}}
	if b.trustsIssuer() || b.trustsOwnAuthority() {
		serverTLS, env = "verify-full", append(env, corev1.EnvVar{Name: "PGSSLROOTCERT", Value: tlsDir + "/ca.crt"})
	}
	env = append(env, corev1.EnvVar{Name: "PGSSLMODE", Value: serverTLS}, corev1.EnvVar{Name: "POOL_CLIENT_TLS", Value: clientTLS},
		corev1.EnvVar{Name: "POOL_OF_REPLICAS", Value: strconv.FormatBool(replicas)})
	password := b.cluster.Credential("superuser-password")
	return corev1.PodSpec{
		TerminationGracePeriodSeconds: ptr.To[int64](60),
		TopologySpreadConstraints: []corev1.TopologySpreadConstraint{
			{MaxSkew: 1, TopologyKey: corev1.LabelHostname, WhenUnsatisfiable: corev1.ScheduleAnyway, LabelSelector: pods},
		},
		InitContainers: []corev1.Container{{
			Name: "keeper", Image: b.options.Pooler.Image, Command: []string{filesDir + "/pool_keeper.py"}, Env: env,
			RestartPolicy: ptr.To(corev1.ContainerRestartPolicyAlways),
			VolumeMounts:  []corev1.VolumeMount{{Name: "roles", MountPath: "/podwright/roles"}, {Name: "login", MountPath: "/podwright/login", ReadOnly: true}},
			Resources:     preset.Resources(nil),
		}},
		Containers: []corev1.Container{{
			Name: "pgbouncer", Image: b.options.Pooler.Image, Command: preset.Command("pool"), Env: slices.Concat(env, b.poolConfig()),
			Ports:        []corev1.ContainerPort{{Name: portName, ContainerPort: b.options.Port}},
			VolumeMounts: []corev1.VolumeMount{{Name: "roles", MountPath: "/podwright/roles", ReadOnly: true}},
			Resources:    preset.Resources(b.options.Pooler.Resources),
			// The kernel accepts connections for a PgBouncer that hangs, so this one asks it a question.
			LivenessProbe: &corev1.Probe{
				ProbeHandler:  corev1.ProbeHandler{Exec: &corev1.ExecAction{Command: append(preset.Command("pool"), "alive")}},
				PeriodSeconds: 10, TimeoutSeconds: 10, FailureThreshold: 3,
			},
			// It listens once it knows the roles.
			ReadinessProbe: &corev1.Probe{
				ProbeHandler: corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromString(portName)}}, PeriodSeconds: 5, TimeoutSeconds: 5,
			},
		}},
		Volumes: []corev1.Volume{memory("roles"), {Name: "login", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{
			SecretName: password.Name, Items: []corev1.KeyToPath{{Key: password.Key, Path: "password"}},
		}}}},
	}
}
