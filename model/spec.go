package model

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// MaxMembers is the most members that a cluster can have.
const MaxMembers = 1000

// +kubebuilder:validation:XValidation:rule="has(self.backup) || !has(self.restore) || !has(self.restore.enabled) || !self.restore.enabled || has(self.restore.repository)",message="a restore needs a repository of its own, or backup"
// +kubebuilder:validation:XValidation:rule="has(self.backup) || !has(self.bootstrap) || !(has(self.bootstrap.cluster) && size(self.bootstrap.cluster) > 0)",message="bootstrap.cluster is looked up in the repository of backup: set that too"

// Spec is what a tenant asks of a cluster.
type Spec struct {
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000

	// Members is the number of database servers, the primary included. It defaults to 3.
	Members *int32 `json:"members,omitempty"`

	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^[^\s/]*(/[^\s/]+)*$`

	// Image holds the engine's programs.
	Image string `json:"image"`

	// +kubebuilder:validation:MaxProperties=1024

	// Labels go on every object.
	Labels map[string]string `json:"labels,omitempty"`

	// +kubebuilder:validation:MaxProperties=1024

	// Annotations go on every object.
	Annotations map[string]string `json:"annotations,omitempty"`

	// +kubebuilder:validation:MaxProperties=64

	// Kinds holds labels and annotations for all objects of one kind, such as Service.
	Kinds map[string]Metadata `json:"kinds,omitempty"`

	// +kubebuilder:validation:MaxProperties=4096

	// Config holds the engine's own settings, as text.
	Config map[string]string `json:"config,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// SecretName names the Secret with the engine's passwords. It defaults to <cluster>-credentials.
	SecretName string `json:"secretName,omitempty"`

	// +kubebuilder:validation:MaxProperties=64

	// Credentials says, by its key in that Secret, where a password is kept instead.
	Credentials map[string]SecretKey `json:"credentials,omitempty"`

	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64

	// Volumes gives each member a PVC for each entry.
	Volumes []Volume `json:"volumes,omitempty"`
	// Claims says when PVCs are deleted. By default they never are.
	Claims ClaimPolicy `json:"claims,omitempty,omitzero"`
	// Pod shapes the members' Pods. Jobs share its security context, scheduling and pull settings.
	Pod Pod `json:"pod,omitempty,omitzero"`

	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16

	// Groups gives some members settings of their own.
	Groups []Group `json:"groups,omitempty"`
	// Jobs shapes the Jobs that run the engine's tasks.
	Jobs Jobs `json:"jobs,omitempty,omitzero"`

	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:XValidation:rule="self.all(s, has(s.container.image) && size(s.container.image) > 0)",message="give each sidecar an image"

	// Sidecars run beside the database, or beside a task.
	Sidecars []Sidecar `json:"sidecars,omitempty"`
	// TLS, even if it is empty, encrypts connections to the database.
	TLS *TLS `json:"tls,omitempty"`
	// Services shapes the Services that clients connect to.
	Services Services `json:"services,omitempty,omitzero"`
	// NetworkPolicy, even if it is empty, closes the cluster's Pods to all but each other and those whom it names.
	NetworkPolicy *NetworkPolicy `json:"networkPolicy,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=999

	// Primary is the number of the member that leads in place of the last primary, giving up any writes that
	// it lacks. It counts only if it is set during an outage. For an engine whose primary the caller names, it is the primary, by default 0.
	Primary *int32 `json:"primary,omitempty"`
	// Rollout controls how members are replaced.
	Rollout Rollout `json:"rollout,omitempty,omitzero"`
	// Hibernate stops every member and keeps the PVCs.
	Hibernate bool `json:"hibernate,omitempty"`
	// Backup turns backups on.
	Backup *Backup `json:"backup,omitempty"`
	// Bootstrap fills a new cluster from a backup or a running server. It is ignored once any PVC holds data.
	Bootstrap *Bootstrap `json:"bootstrap,omitempty"`
	// Adopt takes over a database that something else has run, on its PVCs. It does nothing once the cluster has data.
	Adopt *Adopt `json:"adopt,omitempty"`
	// Restore replaces the data of an existing cluster.
	Restore *Restore `json:"restore,omitempty"`
	// Upgrade moves the data to the major version of a new image.
	Upgrade *Upgrade `json:"upgrade,omitempty"`
	// Rebuild deletes one member's data, and has it copied again.
	Rebuild *Rebuild `json:"rebuild,omitempty"`
	// Standby makes the cluster follow another. A new cluster is filled from there.
	Standby *Standby `json:"standby,omitempty"`
	// ScaleOut says how new members get their data.
	ScaleOut ScaleOut `json:"scaleOut,omitempty,omitzero"`

	// +kubebuilder:validation:MaxItems=256

	// Overlays patch the generated objects, in order.
	Overlays []Overlay `json:"overlays,omitempty"`
}

// Metadata holds labels and annotations.
type Metadata struct {
	// +kubebuilder:validation:MaxProperties=1024

	// Labels are added to the object's labels.
	Labels map[string]string `json:"labels,omitempty"`

	// +kubebuilder:validation:MaxProperties=1024

	// Annotations are added to the object's annotations.
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Volume asks for one PVC for each member.
type Volume struct {
	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`

	// Name is up to 20 lower-case letters, digits and hyphens. A tenant's has no hyphen. The engine knows some names, such as data.
	Name string `json:"name"`

	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$`

	// Size can grow, if the storage class allows it. A PVC shrinks only by being replaced: see claims.whenChanged.
	Size resource.Quantity `json:"size"`

	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$`

	// MaxSize lets the PVCs grow by half whenever one is 80% full, up to this size. It needs an operator, and a storage class that allows expansion.
	MaxSize *resource.Quantity `json:"maxSize,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// StorageClassName defaults to the Kubernetes cluster's default class.
	StorageClassName *string `json:"storageClassName,omitempty"`

	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Enum=ReadWriteOnce;ReadWriteOncePod;ReadWriteMany;ReadOnlyMany

	// AccessModes defaults to ReadWriteOnce.
	AccessModes []corev1.PersistentVolumeAccessMode `json:"accessModes,omitempty"`

	// +kubebuilder:validation:MaxLength=4096
	// +kubebuilder:validation:Pattern=`^(/|$)`

	// MountPath mounts a volume that the engine does not know in the main container.
	MountPath string `json:"mountPath,omitempty"`

	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=253

	// ClaimNames names the PVCs, by member. Later members get the usual names. A PVC that exists keeps its name.
	ClaimNames []string `json:"claimNames,omitempty"`
}

// ClaimPolicy says when a member's PVCs are deleted.
type ClaimPolicy struct {
	// WhenScaled applies to the members that a scale-in removes. It defaults to Retain.
	WhenScaled Retention `json:"whenScaled,omitempty"`
	// WhenDeleted applies when the cluster is torn down. It defaults to Retain.
	WhenDeleted Retention `json:"whenDeleted,omitempty"`
	// WhenChanged applies to data PVCs that have another storage class than their volume names, or are larger.
	// Delete replaces them, one member at a time, and copies the data again. It defaults to Retain.
	WhenChanged Retention `json:"whenChanged,omitempty"`
	// WhenNodeLost applies to the data PVCs of a replica whose Node has been deleted, and that no other node can run.
	// Delete has them replaced, beside a healthy primary. It needs environment.watchNodes.
	WhenNodeLost Retention `json:"whenNodeLost,omitempty"`
}

// +kubebuilder:validation:Enum="";Retain;Delete

// Retention says whether PVCs are kept.
type Retention string

// The choices of Retention.
const (
	Retain Retention = "Retain"
	Delete Retention = "Delete"
)

// TLS says where the server's certificate comes from. If it is empty, the driver makes and renews one, or else podwright secrets makes one.
type TLS struct {
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// SecretName names a Secret with the keys tls.crt and tls.key, and optionally ca.crt, as cert-manager writes it.
	// An issuer needs one.
	SecretName string `json:"secretName,omitempty"`
	// Issuer has cert-manager write that Secret, for all the names of the cluster.
	Issuer *Issuer `json:"issuer,omitempty"`
}

// Rollout controls how members are replaced when their Pod changes.
type Rollout struct {
	// Paused stops no running member and applies no changed setting, script or declaration. Missing Pods are still created.
	Paused bool `json:"paused,omitempty"`
	// HoldPrimary replaces the replicas, and then waits for someone to switch the primary over.
	HoldPrimary bool `json:"holdPrimary,omitempty"`
	// SkipTrial rolls a new image out without the engine's trial of it.
	SkipTrial bool `json:"skipTrial,omitempty"`

	// +kubebuilder:validation:MaxLength=1024

	// RestartID restarts every member, one at a time, whenever it changes.
	RestartID string `json:"restartID,omitempty"`
	// Window holds restarts, switchovers and upgrades until it opens. Repairs never wait for it. It needs an operator.
	Window *Window `json:"window,omitempty"`
}

// Window is a time for maintenance that comes round regularly.
type Window struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024

	// Start says when it opens. It is a five-field cron expression, or a macro such as @daily.
	Start string `json:"start"`

	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^([0-9.]+[hms])+$`

	// Duration says how long it stays open, from 5m to 168h. A step that has begun by then is finished.
	Duration string `json:"duration"`

	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*)?$`

	// TimeZone is the zone of Start, such as Europe/Berlin. It defaults to UTC.
	TimeZone string `json:"timeZone,omitempty"`
}

// ScaleOut says how new members get their data.
type ScaleOut struct {
	// Method defaults to Auto.
	Method CloneMethod `json:"method,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// SnapshotClassName picks the VolumeSnapshotClass where several fit and none is the default.
	SnapshotClassName string `json:"snapshotClassName,omitempty"`

	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`

	// BackupID makes the Backup method use this backup in place of a fresh one.
	BackupID string `json:"backupID,omitempty"`
	// KeptClaims says what becomes of PVCs left by an earlier scale-in. It defaults to Reuse.
	KeptClaims KeptClaims `json:"keptClaims,omitempty"`

	// +kubebuilder:validation:MaxLength=1024

	// RetryID starts a failed clone again whenever it changes.
	RetryID string `json:"retryID,omitempty"`
}

// +kubebuilder:validation:Enum="";Auto;Empty;Snapshot;Backup

// CloneMethod is a way to give a new member its data.
type CloneMethod string

// The choices of CloneMethod.
const (
	// CloneAuto takes the first usable one of Snapshot, Backup and Empty.
	CloneAuto CloneMethod = "Auto"
	// CloneEmpty makes plain PVCs and lets the engine copy the data itself.
	CloneEmpty CloneMethod = "Empty"
	// CloneSnapshot makes the PVCs from CSI snapshots of a member.
	CloneSnapshot CloneMethod = "Snapshot"
	// CloneBackup fills the PVCs with the engine's clone task.
	CloneBackup CloneMethod = "Backup"
)

// +kubebuilder:validation:Enum="";Reuse;Replace

// KeptClaims is the policy for PVCs that a returning member finds.
type KeptClaims string

// The choices of KeptClaims.
const (
	// ReuseClaims starts the member on its old data, from which the engine catches up.
	ReuseClaims KeptClaims = "Reuse"
	// ReplaceClaims deletes the old PVCs and clones new ones.
	ReplaceClaims KeptClaims = "Replace"
)
