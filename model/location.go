package model

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// +kubebuilder:validation:XValidation:rule="[has(self.s3), has(self.gcs), has(self.azure), has(self.volume)].filter(x, x).size() == 1",message="set one of s3, gcs, azure, volume"

// Location is a place to keep files. Exactly one of S3, GCS, Azure and Volume is set.
type Location struct {
	// S3 is Amazon S3 or a compatible store.
	S3 *S3 `json:"s3,omitempty"`
	// GCS is Google Cloud Storage.
	GCS *GCS `json:"gcs,omitempty"`
	// Azure is Azure Blob Storage.
	Azure *Azure `json:"azure,omitempty"`
	// Volume is a file system that several Pods can mount at once.
	Volume *VolumeLocation `json:"volume,omitempty"`
	// EncryptionKey holds the passphrase with which files are encrypted before they are stored. An
	// archive keeps the one that it began with, and cannot be read without it.
	EncryptionKey *SecretKey `json:"encryptionKey,omitempty"`
}

// SecretKey is one key of a Secret in the cluster's namespace.
type SecretKey struct {
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`

	// Name is the Secret's name.
	Name string `json:"name"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[-A-Za-z0-9_.]+$`

	// Key is the key in it.
	Key string `json:"key"`
}

// +kubebuilder:validation:XValidation:rule="has(self.workloadIdentity) && self.workloadIdentity ? !(has(self.secretName) && size(self.secretName) > 0 || has(self.accessKey) || has(self.secretKey)) : has(self.secretName) && size(self.secretName) > 0 || has(self.accessKey) && has(self.secretKey)",message="use either workloadIdentity, or keys: secretName, or accessKey and secretKey"

// S3 is a path in an S3 bucket.
type S3 struct {
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$`

	// Bucket must exist.
	Bucket string `json:"bucket"`

	// +kubebuilder:validation:MaxLength=4096

	// Path defaults to the bucket's root.
	Path string `json:"path,omitempty"`

	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^(https?://[^\s/]+/?|[^\s/]*)$`

	// Endpoint is a host with an optional port, reached over HTTPS unless it starts with http://. It defaults to Amazon's for the region.
	Endpoint string `json:"endpoint,omitempty"`

	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`

	// Region defaults to us-east-1.
	Region string `json:"region,omitempty"`
	// PathStyle puts the bucket in the URL's path and not in its host, as most self-hosted stores need.
	PathStyle bool `json:"pathStyle,omitempty"`
	// AccessKey stands in for the key access-key of SecretName.
	AccessKey *SecretKey `json:"accessKey,omitempty"`
	// SecretKey stands in for the key secret-key of SecretName.
	SecretKey *SecretKey `json:"secretKey,omitempty"`
	// Access says how to authenticate. The Secret's keys are access-key and secret-key.
	Access `json:",inline"`
}

// +kubebuilder:validation:XValidation:rule="(has(self.workloadIdentity) && self.workloadIdentity) != (has(self.secretName) && size(self.secretName) > 0 || has(self.keyFile))",message="use either workloadIdentity, or a key: secretName or keyFile"

// GCS is a path in a Google Cloud Storage bucket.
type GCS struct {
	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$`

	// Bucket must exist.
	Bucket string `json:"bucket"`

	// +kubebuilder:validation:MaxLength=4096

	// Path defaults to the bucket's root.
	Path string `json:"path,omitempty"`

	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^(https?://[^\s/]+/?|[^\s/]*)$`

	// Endpoint is a host with an optional port, reached over HTTPS unless it starts with http://. It defaults to Google's.
	Endpoint string `json:"endpoint,omitempty"`
	// KeyFile stands in for the key key.json of SecretName.
	KeyFile *SecretKey `json:"keyFile,omitempty"`
	// Access says how to authenticate. The Secret's key is key.json, a service account's key file.
	Access `json:",inline"`
}

// +kubebuilder:validation:XValidation:rule="(has(self.workloadIdentity) && self.workloadIdentity) != (has(self.secretName) && size(self.secretName) > 0 || has(self.accountKey))",message="use either workloadIdentity, or a key: secretName or accountKey"

// Azure is a path in an Azure Blob Storage container.
type Azure struct {
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`

	// Account is the storage account.
	Account string `json:"account"`

	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`

	// Container must exist.
	Container string `json:"container"`

	// +kubebuilder:validation:MaxLength=4096

	// Path defaults to the container's root.
	Path string `json:"path,omitempty"`

	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^(https?://[^\s/]+/?|[^\s/]*)$`

	// Endpoint is the host that follows the account's name. It defaults to blob.core.windows.net.
	Endpoint string `json:"endpoint,omitempty"`
	// PathStyle puts the account in the URL's path and not before Endpoint, as Azure's emulator needs.
	PathStyle bool `json:"pathStyle,omitempty"`
	// AccountKey stands in for the key account-key of SecretName.
	AccountKey *SecretKey `json:"accountKey,omitempty"`
	// Access says how to authenticate. The Secret's key is account-key.
	Access `json:",inline"`
}

// Access says how to reach an object store. It has either keys or WorkloadIdentity.
type Access struct {
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// SecretName names the Secret with the store's keys.
	SecretName string `json:"secretName,omitempty"`
	// WorkloadIdentity uses the identity that the platform gives the Pod's ServiceAccount.
	WorkloadIdentity bool `json:"workloadIdentity,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// CASecretName names a Secret whose key ca.crt holds the authority that signed the store's certificate.
	CASecretName string `json:"caSecretName,omitempty"`
	// CA names that authority by any Secret and key, in place of CASecretName.
	CA *SecretKey `json:"ca,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="[has(self.claimName) && size(self.claimName) > 0, has(self.nfs), has(self.size)].filter(x, x).size() == 1",message="set one of claimName, nfs, size"

// VolumeLocation is a directory on a shared file system. Exactly one of ClaimName, NFS and Size is set.
type VolumeLocation struct {
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// ClaimName names an existing PVC. Unless it is ReadWriteMany, set AccessMode too.
	ClaimName string `json:"claimName,omitempty"`
	// NFS mounts an export directly.
	NFS *corev1.NFSVolumeSource `json:"nfs,omitempty"`

	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:Pattern=`^\+?([0-9.]*[1-9][0-9.]*[A-Za-z].*|[0-9.]{7,})$`

	// Size makes Podwright create the PVC <cluster>-repository, which it never deletes.
	// It is allowed only in a cluster's own repository.
	Size *resource.Quantity `json:"size,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// StorageClassName goes with Size.
	StorageClassName *string `json:"storageClassName,omitempty"`

	// +kubebuilder:validation:Enum="";ReadWriteMany;ReadWriteOnce

	// AccessMode is that of the PVC, and defaults to "ReadWriteMany". Ordinary disks give only "ReadWriteOnce".
	// With that, PostgreSQL adds a Pod that serves the volume to the members on every node.
	AccessMode corev1.PersistentVolumeAccessMode `json:"accessMode,omitempty"`

	// +kubebuilder:validation:MaxLength=4096

	// Path is a directory inside the volume. It defaults to the root.
	Path string `json:"path,omitempty"`
}
