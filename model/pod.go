package model

import corev1 "k8s.io/api/core/v1"

// Pod shapes the members' Pods, with Kubernetes' own field names and types.
type Pod struct {
	// +kubebuilder:validation:MaxProperties=1024

	// Labels go on the members' Pods. Changing them restarts nothing.
	Labels map[string]string `json:"labels,omitempty"`

	// +kubebuilder:validation:MaxProperties=1024

	// Annotations go on the members' Pods. Changing them restarts nothing.
	Annotations map[string]string `json:"annotations,omitempty"`
	// Resources are those of the main container.
	Resources corev1.ResourceRequirements `json:"resources,omitempty,omitzero"`

	// +kubebuilder:validation:MaxItems=1024
	// +kubebuilder:validation:XValidation:rule="self.all(e, !e.name.startsWith('PODWRIGHT_'))",message="PODWRIGHT_* is reserved: rename the variable"

	// Env follows the built-in variables, so it can refer to them as $(POD_NAME). Jobs get it too.
	Env []corev1.EnvVar `json:"env,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// EnvFrom goes to the main container, and to Jobs.
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`
	// SecurityContext overrides the restricted default, field by field.
	SecurityContext *corev1.PodSecurityContext `json:"securityContext,omitempty"`
	// ContainerSecurityContext overrides the main container's restricted default, field by field.
	ContainerSecurityContext *corev1.SecurityContext `json:"containerSecurityContext,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// Volumes are added to the Pod.
	Volumes []corev1.Volume `json:"volumes,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// VolumeMounts are added to the main container, and to the Jobs that start a server or work on a member.
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`

	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:XValidation:rule="self.all(c, has(c.image) && size(c.image) > 0)",message="give each init container an image"

	// InitContainers run after the engine's own. One that only fills a mounted emptyDir also runs in the Jobs that start a server.
	InitContainers []corev1.Container `json:"initContainers,omitempty"`

	// +kubebuilder:validation:MaxProperties=1024

	// NodeSelector limits the nodes that Pods run on.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Spread keeps members on different nodes. Bare Pods default to Preferred. A StatefulSet has to ask for
	// that, because it restarts its Pods for it.
	Spread Spread `json:"spread,omitempty"`
	// Affinity is passed on. Required anti-affinity between the members leaves out the Jobs that run beside them.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// Tolerations are passed on as they are.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// +kubebuilder:validation:MaxItems=64

	// TopologySpreadConstraints replace the default, which prefers to spread members over nodes and zones.
	// A constraint without a labelSelector selects the cluster's members.
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// PriorityClassName is passed on as it is.
	PriorityClassName string `json:"priorityClassName,omitempty"`

	// +kubebuilder:validation:MaxItems=64

	// ImagePullSecrets are passed on as they are.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`

	// +kubebuilder:validation:Enum="";Always;IfNotPresent;Never

	// ImagePullPolicy applies to every container that has none of its own.
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// ServiceAccountName names an existing ServiceAccount to use, and to bind the engine's Role to.
	ServiceAccountName string `json:"serviceAccountName,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// TerminationGracePeriodSeconds overrides the time that the engine asks for to shut down.
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`
	// Probes override the timings of the main container's probes.
	Probes Probes `json:"probes,omitempty,omitzero"`
	// LiveSecrets lets a StatefulSet's Pods follow changed Secrets, as bare Pods always do. It has to be
	// asked for there, because the set restarts its Pods for it.
	LiveSecrets bool `json:"liveSecrets,omitempty"`
}

// +kubebuilder:validation:Enum="";Preferred;Required

// Spread says how firmly members are kept on different nodes.
type Spread string

// The choices of Spread.
const (
	// SpreadPreferred lets members share a node if no other will do.
	SpreadPreferred Spread = "Preferred"
	// SpreadRequired leaves a member unscheduled until there is a node without another.
	SpreadRequired Spread = "Required"
)

// Probes holds timings for the probes that the engine has.
type Probes struct {
	// Startup bounds how long a member may take to start.
	Startup ProbeTimings `json:"startup,omitempty,omitzero"`
	// Liveness decides when the container is restarted.
	Liveness ProbeTimings `json:"liveness,omitempty,omitzero"`
	// Readiness decides when the member leaves its Service.
	Readiness ProbeTimings `json:"readiness,omitempty,omitzero"`
}

// ProbeTimings override a probe's fields of the same names. Zero keeps the engine's value.
type ProbeTimings struct {
	// +kubebuilder:validation:Minimum=0

	// PeriodSeconds is the time between tries.
	PeriodSeconds int32 `json:"periodSeconds,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// TimeoutSeconds is how long one try may take.
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// FailureThreshold is the number of tries in a row that must fail.
	FailureThreshold int32 `json:"failureThreshold,omitempty"`
}

// Jobs shapes the Jobs that run the engine's tasks.
type Jobs struct {
	// +kubebuilder:validation:MaxProperties=1024

	// Labels go on Jobs and their Pods.
	Labels map[string]string `json:"labels,omitempty"`

	// +kubebuilder:validation:MaxProperties=1024

	// Annotations go on Jobs and their Pods, for instance to keep a service mesh out.
	Annotations map[string]string `json:"annotations,omitempty"`
	// Resources are those of a task's container. A task that works on a member's PVCs defaults to
	// the member's resources.
	Resources corev1.ResourceRequirements `json:"resources,omitempty,omitzero"`

	// +kubebuilder:validation:MaxProperties=1024

	// NodeSelector takes the place of the members', for a Job that mounts no member's PVCs.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Affinity takes the place of the members', for such a Job.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// Tolerations take the place of the members', for such a Job.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// PriorityClassName takes the place of the members', for such a Job.
	PriorityClassName string `json:"priorityClassName,omitempty"`
}

// Sidecar is a container that runs beside the main one, as a native sidecar: it starts first, stops
// last, and does not keep a Job from completing.
type Sidecar struct {
	// Container gets a restricted security context and the cluster's pull policy unless it has its own.
	Container corev1.Container `json:"container"`

	// +kubebuilder:validation:MaxItems=1024

	// DefaultEnv holds variables that both inherited ones and the container's own override.
	DefaultEnv []corev1.EnvVar `json:"defaultEnv,omitempty"`
	// InheritEnv copies the main container's env and envFrom, and with them the database's credentials.
	InheritEnv bool `json:"inheritEnv,omitempty"`
	// InheritMounts copies the main container's volume mounts.
	InheritMounts bool `json:"inheritMounts,omitempty"`

	// +kubebuilder:validation:MaxItems=64

	// Shared lists emptyDir volumes to mount in both containers, for instance for a socket.
	Shared []SharedVolume `json:"shared,omitempty"`
	// Members says whether the sidecar runs in the members' Pods. It defaults to true unless Tasks is set.
	Members *bool `json:"members,omitempty"`

	// +kubebuilder:validation:MaxItems=64

	// Tasks lists the Jobs that the sidecar runs in.
	Tasks []SidecarTask `json:"tasks,omitempty"`
}

// SharedVolume is an emptyDir that a sidecar shares with the main container.
type SharedVolume struct {
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`

	// Name is the volume's name in the Pod.
	Name string `json:"name"`

	// +kubebuilder:validation:MaxLength=4096
	// +kubebuilder:validation:Pattern=`^/`

	// MountPath is the same in both containers.
	MountPath string `json:"mountPath"`
}

// SidecarTask puts a sidecar into the Jobs of one task.
type SidecarTask struct {
	// Name is the task.
	Name TaskName `json:"name"`

	// +kubebuilder:validation:MaxItems=1024
	// +kubebuilder:validation:items:MaxLength=131072

	// Args replace the container's args, if set.
	Args []string `json:"args,omitempty"`

	// +kubebuilder:validation:MaxItems=1024

	// Env overrides and adds to the container's env.
	Env []corev1.EnvVar `json:"env,omitempty"`
}
