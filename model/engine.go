package model

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

// Engine says, as plain data, how to run one kind of database. A preset from an engine package
// returns one, and one can be written by hand. docs/engine-contract.md lists the variables and paths that
// its containers get.
type Engine struct {
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="the engine cannot change"

	// Name becomes the label app.kubernetes.io/name, unless the spec sets that. PVCs always have it.
	Name string `json:"name"`
	// MadeFor is set by a preset to the [Fingerprint] of the cluster that it read. Using the engine
	// with a cluster that has changed since is then an error.
	MadeFor string `json:"madeFor,omitempty"`
	// Template is the start of a member's Pod. A container without an image gets spec.image.
	Template corev1.PodTemplateSpec `json:"template"`
	// Container names the main container. It defaults to the first.
	Container string `json:"container,omitempty"`
	// User is the user, group and fsGroup that Pods run as, outside OpenShift. It defaults to 999.
	User int64 `json:"user,omitempty"`
	// Ports are added to the main container and published by the Services.
	Ports []Port `json:"ports"`
	// Mounts lists the volumes that the engine knows.
	Mounts []Mount `json:"mounts,omitempty"`
	// DataDirectory says where in its volume the engine keeps its data, if that can be chosen and has been.
	// Podwright only refuses to change it while a member runs.
	DataDirectory string `json:"dataDirectory,omitempty"`
	// Scripts are files that can change without restarting anything. Keep them the same for every cluster, since a golden test may leave them out.
	Scripts map[string]string `json:"scripts,omitempty"`
	// OptionalScripts says which of the scripts only some clusters need. Every cluster gets the others.
	OptionalScripts []ScriptSet `json:"optionalScripts,omitempty"`
	// Declarations also change without a restart, but are made from what the user asks for, such as a list of roles.
	Declarations map[string]string `json:"declarations,omitempty"`
	// Files are read at start, so a change restarts the members.
	Files map[string]string `json:"files,omitempty"`
	// GroupFiles holds, by the name of a group in the spec, the files that its members get in place of
	// those of the same names in Files. A preset makes them from the group's config.
	GroupFiles map[string]map[string]string `json:"groupFiles,omitempty"`
	// LiveFiles are read at start, and applied to running members by the reconfigure task.
	LiveFiles map[string]string `json:"liveFiles,omitempty"`
	// ConfigFile names one more file that is read at start, in which Podwright writes spec.config as
	// sorted lines of name=value. Without it only a preset reads spec.config.
	ConfigFile string `json:"configFile,omitempty"`
	// Rules are what members may do in their namespace. Without any, they get no API token.
	Rules []rbacv1.PolicyRule `json:"rules,omitempty"`
	// Credentials are the keys of the cluster's Secret.
	Credentials []Credential `json:"credentials,omitempty"`
	// LiveSecrets gives the main container and the tasks their credentials and storage keys as files
	// too, which follow the Secrets while they run. Turning it on or off restarts nobody.
	LiveSecrets bool `json:"liveSecrets,omitempty"`
	// ReadSecrets are keys that members read through the API, so that the list can change while they run.
	// Their Role gets that right, which the operator must therefore have too.
	ReadSecrets []SecretKey `json:"readSecrets,omitempty"`
	// GeneratedPasswords are those of ReadSecrets for which any random password will do. Each is the only key of its Secret.
	GeneratedPasswords []SecretKey `json:"generatedPasswords,omitempty"`
	// Reports lists the types of the conditions that members state in their annotation facts, such as Archiving.
	Reports []string `json:"reports,omitempty"`
	// Warnings are what a preset found in the cluster that is valid but almost certainly a mistake. Each plan remarks on them.
	Warnings []Warning `json:"warnings,omitempty"`
	// Drops names what the declarations have the members delete, such as "database search". A rehearsal reports the new ones.
	Drops []string `json:"drops,omitempty"`
	// Primary says how the primary is found.
	Primary Primary `json:"primary"`
	// Start says how the members of a new cluster start. It defaults to FirstAlone.
	Start StartOrder `json:"start,omitempty"`
	// Quorum says that the database works only while a majority of its members does.
	Quorum bool `json:"quorum,omitempty"`
	// AgentObjects are written by the engine's agent. A restore and a teardown delete them.
	AgentObjects []AgentObject `json:"agentObjects,omitempty"`
	// Archives says that members write to the backup repository themselves, so that they get its
	// variables and mounts. Otherwise only tasks do.
	Archives bool `json:"archives,omitempty"`
	// RepositoryServer says that one Pod serves a repository on a PVC, which members and tasks then do not mount.
	RepositoryServer *RepositoryServer `json:"repositoryServer,omitempty"`
	// SnapshotSafe says that a member can start from a crash-consistent copy of another's data volume.
	SnapshotSafe bool `json:"snapshotSafe,omitempty"`
	// ComparesData says that members which start together let the one with the latest data lead. If a failover
	// may have happened while no operator ran, the replicas that were in sync then start together.
	ComparesData bool `json:"comparesData,omitempty"`
	// TLSNeedsStop says that members with and without TLS cannot work together, so that it is turned on
	// or off only in hibernation.
	TLSNeedsStop bool `json:"tlsNeedsStop,omitempty"`
	// OptionalTLS says that the members use the certificate of environment.encrypt, while clients need not.
	OptionalTLS bool `json:"optionalTLS,omitempty"`
	// Sidecars are injected before those of the spec.
	Sidecars []Sidecar `json:"sidecars,omitempty"`
	// Tasks holds the template of each Job that the engine offers.
	Tasks map[TaskName]Task `json:"tasks,omitempty"`
	// Objects are more objects for the cluster's namespace, of almost any kind. They get the cluster's labels,
	// owner and overlays, and are repaired and pruned. You may add to those of a preset.
	Objects []Object `json:"objects,omitempty"`
	// Placements holds, by the name of a Deployment among the objects, where the user wants its Pods. Unlike the
	// Deployment's own template, these are held to the rules for tenants.
	Placements map[string]Placement `json:"placements,omitempty"`
	// Connections tell applications how to log in.
	Connections []Connection `json:"connections,omitempty"`
}

// RepositoryServer describes a server that offers the PVC of spec.backup.repository as a bucket of S3, over TLS.
type RepositoryServer struct {
	// Name is that of a Service and a Deployment among the engine's objects. The Deployment's first container gets the PVC.
	Name string `json:"name"`
	// Port is the Service's.
	Port int32 `json:"port"`
	// Credential names the key of the cluster's Secret with which requests are signed.
	Credential string `json:"credential"`
	// Verified says that clients check the server against the ca.crt of the cluster's certificate.
	Verified bool `json:"verified,omitempty"`
}

// Port is a TCP port of the main container.
type Port struct {
	// Name has at most 15 characters.
	Name string `json:"name"`
	// Port is the same in the container and in the Services.
	Port int32 `json:"port"`
	// TargetPort is the container's own name for the port, if that is another. With names.selector, the Services
	// reach the port by this name, and by its number if there is none.
	TargetPort string `json:"targetPort,omitempty"`
	// AppProtocol tells proxies what is spoken.
	AppProtocol string `json:"appProtocol,omitempty"`
	// Internal keeps the port out of the primary and replica Services.
	Internal bool `json:"internal,omitempty"`
}

// InContainer returns the name that the port has in the main container.
func (p Port) InContainer() string { return cmp.Or(p.TargetPort, p.Name) }

// Mount says where the engine wants a volume of the spec.
type Mount struct {
	// Volume is the name in spec.volumes.
	Volume string `json:"volume"`
	// Path is where the main container and the tasks see it.
	Path string `json:"path"`
	// Optional lets the spec leave the volume out.
	Optional bool `json:"optional,omitempty"`
	// Scratch says that the volume holds nothing that must be kept, restored or cloned.
	Scratch bool `json:"scratch,omitempty"`
	// Measured says that members state in their annotation facts how full the volume is, so that it can have a maxSize.
	Measured bool `json:"measured,omitempty"`
}

// Credential is one key of the cluster's Secret. Its value is a password, which an operator may generate.
type Credential struct {
	// Key is the key in the Secret.
	Key string `json:"key"`
	// Env is the variable in which the main container and the tasks get it.
	Env string `json:"env"`
}

// Warning is about a field that has no effect, or not the one that it seems to have.
type Warning struct {
	// Field is the field's path.
	Field string `json:"field"`
	// Message says why, and what to do.
	Message string `json:"message"`
	// Conflict says that the field cannot work together with another, and so does harm and not nothing.
	Conflict bool `json:"conflict,omitempty"`
}

// Primary says how the primary is found.
type Primary struct {
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="the way the primary is found cannot change"

	// By says how Podwright learns which member is the primary.
	By PrimaryForm `json:"by"`
	// PrimaryRole is the role label's value on the primary. It defaults to primary.
	PrimaryRole string `json:"primaryRole,omitempty"`
	// ReplicaRole is the role label's value on a replica. It defaults to replica.
	ReplicaRole string `json:"replicaRole,omitempty"`
	// Excludes says that the agent elects no member that the file never-primary lists.
	Excludes bool `json:"excludes,omitempty"`
	// Labeller has Podwright keep the role label, under Label. The engine then needs no rule for that.
	Labeller *Labeller `json:"labeller,omitempty"`
	// External says that something outside the members' Pods sets the role label, such as your own controller.
	// Without it or a labeller, the rules must let every member patch its Pod.
	External bool `json:"external,omitempty"`
}

// Labeller says how a member learns its role, by one of Command and File. Either gives the word primary or replica,
// and anything else means that the member is neither.
type Labeller struct {
	// Command prints the role. It runs every two seconds in a sidecar on spec.image, with the main container's variables and mounts.
	Command []string `json:"command,omitempty"`
	// File is a path under /tmp, in which one of the engine's containers keeps the role.
	File string `json:"file,omitempty"`
	// Image runs the sidecar that sets the label. It needs sh and curl, and defaults to spec.image.
	Image string `json:"image,omitempty"`
	// HandsOver says that the engine moves the primary's role away from a member whose kubelet is silent.
	// Otherwise the primary Service leads to the labelled Pod whether or not that is ready.
	HandsOver bool `json:"handsOver,omitempty"`
}

// +kubebuilder:validation:Enum=Label;Endpoints;Caller;None

// PrimaryForm is a way to find the primary.
type PrimaryForm string

// The choices of PrimaryForm.
const (
	// ByLabel means that an agent sets the role label.
	ByLabel PrimaryForm = "Label"
	// ByEndpoints means that an agent also writes the Endpoints of the leader Service.
	ByEndpoints PrimaryForm = "Endpoints"
	// ByCaller means that spec.primary names the primary, and Podwright sets the role label.
	ByCaller PrimaryForm = "Caller"
	// ByNone means that there is no primary to find: any ready member takes requests.
	ByNone PrimaryForm = "None"
)

// +kubebuilder:validation:Enum="";FirstAlone;Together

// StartOrder says how the members of a new cluster start.
type StartOrder string

// The choices of StartOrder.
const (
	// StartFirstAlone has one member make the database, and starts the others once it is ready.
	StartFirstAlone StartOrder = "FirstAlone"
	// StartTogether starts all members at once, to make the database between them.
	StartTogether StartOrder = "Together"
)

// Peers reports whether the members themselves settle whose data is the newest: the engine has no primary,
// needs a quorum, or starts its members together. Podwright then keeps a roster of them, and waits for no last primary.
func (e *Engine) Peers() bool { return e.Primary.By == ByNone || e.Quorum || e.Start == StartTogether }

// AgentObject is an object in which an agent keeps its lock or its state.
type AgentObject struct {
	// Kind is ConfigMap, Endpoints or Lease.
	Kind string `json:"kind"`
	// Name is the object's name. The agent must give the object the cluster label.
	// In a cluster file, $(PODWRIGHT_CLUSTER) stands for the stem of the cluster's names, here and in a rule's resourceNames.
	Name string `json:"name"`
	// Protect adds a headless Service of the same name, without which Kubernetes collects Endpoints.
	Protect bool `json:"protect,omitempty"`
}

// +kubebuilder:validation:Enum=switchover;reconfigure;backup;check;restore;discard;clone;verify;trial;join;started;leave;inspect;rehearsal;upgrade;role;import

// TaskName names something that an engine does in a Job.
type TaskName string

// The tasks. Each must be safe to run again after being stopped at any point.
const (
	// TaskSwitchover makes another member the primary.
	TaskSwitchover TaskName = "switchover"
	// TaskReconfigure applies the live files to the running members.
	TaskReconfigure TaskName = "reconfigure"
	// TaskBackup backs the running cluster up to its repository.
	TaskBackup TaskName = "backup"
	// TaskCheck finds out, while the cluster still runs, whether a restore can succeed.
	TaskCheck TaskName = "check"
	// TaskRestore fills a stopped member's PVCs from a source, to start as the primary.
	TaskRestore TaskName = "restore"
	// TaskDiscard empties a stopped member's PVCs.
	TaskDiscard TaskName = "discard"
	// TaskClone fills a new member's PVCs, to start as a replica.
	TaskClone TaskName = "clone"
	// TaskVerify restores the latest backup onto scratch PVCs, and succeeds if the database works there.
	TaskVerify TaskName = "verify"
	// TaskTrial finds out, while the cluster still runs on another image, whether spec.image can run its data.
	TaskTrial TaskName = "trial"
	// TaskJoin tells the running members of a new one, before that starts.
	TaskJoin TaskName = "join"
	// TaskStarted runs once a new member's containers have started, whether or not it is ready. It adds a member
	// that the others must be able to reach first, or moves data to it.
	TaskStarted TaskName = "started"
	// TaskLeave has the running members do without one, before its Pod or its PVCs go.
	TaskLeave TaskName = "leave"
	// TaskInspect reads PVCs that something else has used, and may still use, and succeeds if a member can start on them.
	TaskInspect TaskName = "inspect"
	// TaskRehearsal finds out, while the cluster still runs, whether an upgrade can succeed.
	TaskRehearsal TaskName = "rehearsal"
	// TaskUpgrade prepares the stopped primary's data for spec.image, in a way that lets the old image still start on it.
	TaskUpgrade TaskName = "upgrade"
	// TaskRole finds out, while the cluster still runs, whether it can become a standby, or stop being one, with every row.
	TaskRole TaskName = "role"
	// TaskImport fills a new cluster's first member from a running server, or from what a standby follows.
	TaskImport TaskName = "import"
)

// OnMember reports whether the task mounts the PVCs of a stopped member.
func (t TaskName) OnMember() bool {
	return t == TaskRestore || t == TaskDiscard || t == TaskClone || t == TaskUpgrade || t == TaskImport || t == TaskInspect
}

// Task is the template of a Job.
type Task struct {
	// Container does the work. It defaults to the main container's name and to spec.image.
	// What it writes to /dev/termination-log, or else the end of its log, explains a failure.
	Container corev1.Container `json:"container"`
	// Volumes are added to the Job's Pod.
	Volumes []corev1.Volume `json:"volumes,omitempty"`
	// Retries is the Job's backoffLimit. It defaults to 2.
	Retries *int32 `json:"retries,omitempty"`
	// DeadlineSeconds is the Job's activeDeadlineSeconds. By default there is none.
	DeadlineSeconds *int64 `json:"deadlineSeconds,omitempty"`
	// FromPeer says that a clone task copies from a running member, and so needs no repository or backup.
	FromPeer bool `json:"fromPeer,omitempty"`
	// EveryMember says that a restore task fills each member in turn, and that they then start together.
	EveryMember bool `json:"everyMember,omitempty"`
	// Resumes says that a restore task honours PODWRIGHT_RESUME, and that a member without data ends with the status 65
	// rather than create a database beside an archive that holds one. spec.bootstrap.resume needs it.
	Resumes bool `json:"resumes,omitempty"`
	// SecondRepository says that a backup task, and the members if they archive, also write to the location
	// PODWRIGHT_SECOND. spec.backup.secondRepository needs it.
	SecondRepository bool `json:"secondRepository,omitempty"`
}
