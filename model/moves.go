package model

// Upgrade moves the data to the major version of a new spec.image.
type Upgrade struct {
	// +kubebuilder:validation:Minimum=1

	// ID runs one upgrade when it is raised together with a change of spec.image. Without a new image it is used up.
	ID int64 `json:"id"`
	// WithoutBackup lets the only copy of the data be upgraded: that of one member, with no backup.
	WithoutBackup bool `json:"withoutBackup,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="has(self.host) && size(self.host) > 0 || has(self.repository)",message="set host, repository or both"

// Standby makes a cluster follow another and serve only reads. Removing it promotes the cluster, once
// the other is a standby itself and has nothing more to give.
type Standby struct {
	// +kubebuilder:validation:MaxLength=253

	// Host is the name or address of the server to stream from.
	Host string `json:"host,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535

	// Port defaults to this cluster's own.
	Port int32 `json:"port,omitempty"`
	// Repository is where the other cluster archives to. It is only read.
	Repository *Location `json:"repository,omitempty"`

	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`

	// Archive names the other cluster's part of Repository.
	Archive string `json:"archive,omitempty"`
	// TakeOver promotes the cluster whatever the other does, and gives up the writes that have not arrived.
	TakeOver bool `json:"takeOver,omitempty"`
	// Rewind lets a cluster that has been taking writes follow one that lacks some of them, and gives those up.
	Rewind bool `json:"rewind,omitempty"`
}

// Import fills a new cluster from a database server that runs elsewhere.
type Import struct {
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253

	// Host is the server's name or address.
	Host string `json:"host"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535

	// Port defaults to this cluster's own.
	Port int32 `json:"port,omitempty"`

	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255

	// User is whom to log in as.
	User string `json:"user"`
	// Password is where the user's password is.
	Password SecretKey `json:"password"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=255

	// Databases are copied one by one, with the roles, which works across major versions.
	// Without any, the server's files are copied whole.
	Databases []string `json:"databases,omitempty"`
}

// Rebuild asks for one member's data PVCs to be replaced, and filled from the other members or a backup.
// That happens only while another member serves as the primary. A primary hands over first.
type Rebuild struct {
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=999

	// Member is the member's number.
	Member *int32 `json:"member"`

	// +kubebuilder:validation:Minimum=1

	// ID runs one rebuild when it is raised. The request can stay in the file.
	ID int64 `json:"id"`
}
