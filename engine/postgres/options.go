package postgres

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/tenant"
)

// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="(has(self.useEndpoints) && self.useEndpoints) == (has(oldSelf.useEndpoints) && oldSelf.useEndpoints)",message="useEndpoints cannot change"

// Options is what stands under engine.postgres in a cluster file. The zero value gives a database
// called app on port 5432, and a failover that loses no acknowledged commit.
type Options struct {
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=65535
	// +kubebuilder:validation:XValidation:rule="self == 0 || self >= 1024 && self != 8008",message="use a port from 1024 to 65535 other than 8008"

	// Port is where PostgreSQL listens. It defaults to 5432.
	Port int32 `json:"port,omitempty"`

	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="!(self in ['postgres', 'template0', 'template1'])",message="this name is reserved: choose another"

	// Database names the application's database, which is created if it is missing. It defaults to app.
	Database string `json:"database,omitempty"`

	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="!(self in ['postgres', 'replicator', 'public', 'none']) && !self.startsWith('pg_')",message="this name is reserved: choose another"

	// Owner names the role that owns Database. It defaults to the database's name.
	Owner string `json:"owner,omitempty"`

	// +kubebuilder:validation:MaxLength=255

	// DataDirectory is where PostgreSQL's files are, inside the data volume. It defaults to data, and changes only while no member runs.
	DataDirectory string `json:"dataDirectory,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// Roles are kept as they are declared, with no restart.
	Roles []Role `json:"roles,omitempty"`

	// +kubebuilder:validation:MaxItems=256

	// Databases are kept as they are declared, with no restart. The application's may be among them.
	Databases []Database `json:"databases,omitempty"`

	// +kubebuilder:validation:MaxItems=64

	// Slots are logical replication slots that follow the primary. They make wal_level logical, a change of which restarts the members.
	Slots []Slot `json:"slots,omitempty"`
	// InitDB shapes a new cluster's first start.
	InitDB *InitDB `json:"initdb,omitempty"`

	// +kubebuilder:validation:MaxItems=64

	// Connections each give an application its details.
	Connections []Connection `json:"connections,omitempty"`
	// Pooler, even if it is empty, puts PgBouncer in front of the primary. It restarts no member.
	Pooler *Pooler `json:"pooler,omitempty"`
	// Metrics, even if it is empty, adds an exporter, a PodMonitor and alerts. Changing the exporter restarts the members.
	Metrics *Metrics `json:"metrics,omitempty"`
	// LogFormat defaults to Text. Changing it restarts the members.
	LogFormat LogFormat `json:"logFormat,omitempty"`
	// Asynchronous acknowledges a commit before any replica has it, so a failover can lose the last ones.
	// By default a commit waits for one replica while there is one, and only that replica may take over.
	Asynchronous bool `json:"asynchronous,omitempty"`
	// Synchronous, even if it is empty, keeps the primary from committing alone. It can also ask for more replicas.
	Synchronous *Synchronous `json:"synchronous,omitempty"`
	// MaxFailoverLag is how far, in bytes of WAL, a replica may be behind and still be promoted
	// automatically. It defaults to 1Mi.
	MaxFailoverLag *resource.Quantity `json:"maxFailoverLag,omitempty"`

	// +kubebuilder:validation:MaxItems=1024
	// +kubebuilder:validation:items:MaxLength=4096

	// HBA holds lines of pg_hba.conf. They replace the default, which admits every role with its
	// password, and follow the lines that members and Jobs need.
	HBA []string `json:"hba,omitempty"`
	// RestrictSuperuser admits the role postgres only from the cluster's own members and Jobs.
	// Changing it restarts the members.
	RestrictSuperuser bool `json:"restrictSuperuser,omitempty"`
	// Timings decide how soon a primary is replaced.
	Timings Timings `json:"timings,omitempty,omitzero"`
	// AllowPlaintext admits clients without TLS although spec.tls is set. Members then verify no certificate.
	// A running cluster needs it while TLS is being turned on, or the certificate's source changes.
	AllowPlaintext bool `json:"allowPlaintext,omitempty"`
	// UseEndpoints keeps Patroni's lock in the Endpoints of the leader Service, not in a ConfigMap.
	// It must not change once the cluster has started.
	UseEndpoints bool `json:"useEndpoints,omitempty"`
	// BackupTool writes to spec.backup's repository, and restores from it. It defaults to pgbackrest.
	BackupTool Tool `json:"backupTool,omitempty"`
	// SourceTool reads any other source of a bootstrap or a restore. It defaults to BackupTool.
	SourceTool Tool `json:"sourceTool,omitempty"`
	// BackupCompression is how backups and WAL are compressed from now on. It defaults to gzip.
	BackupCompression Compression `json:"backupCompression,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=999

	// BackupParallelism is the number of processes that a backup uses, and with pgBackRest a restore too.
	// By default the tool decides.
	BackupParallelism int32 `json:"backupParallelism,omitempty"`

	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=4096

	// BackupOptions are further options with which the tool writes backups and WAL to spec.backup.repository, such as
	// server-side encryption. Write each as --name or --name=value. A restore from that repository gets them too.
	// A change restarts the members.
	BackupOptions []string `json:"backupOptions,omitempty"`

	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=4096

	// SecondBackupOptions are the same for spec.backup.secondRepository, which pgBackRest also knows as repo1.
	SecondBackupOptions []string `json:"secondBackupOptions,omitempty"`
}

const (
	// maxIdentifier is the length in bytes beyond which PostgreSQL silently cuts a name.
	maxIdentifier = 63
	// minPort is the lowest that a process without capabilities can listen on.
	minPort = 1024
	maxPort = 65535
	// maxLag keeps the byte count exact in JSON.
	maxLag = 1 << 50
)

var optionsPath = field.NewPath("engine", "postgres")

func (o Options) withDefaults() Options {
	o.Port = cmp.Or(o.Port, 5432)
	o.Database = cmp.Or(o.Database, "app")
	o.Owner = cmp.Or(o.Owner, o.Database)
	o.MaxFailoverLag = ptr.To(ptr.Deref(o.MaxFailoverLag, resource.MustParse("1Mi")).DeepCopy())
	if o.Synchronous != nil {
		synchronous := *o.Synchronous
		synchronous.Standbys = cmp.Or(synchronous.Standbys, 1)
		o.Synchronous = &synchronous
	}
	o.Timings = o.Timings.withDefaults()
	return o
}

func (b *builder) validateOptions() {
	o := b.options
	b.fieldErrs = append(b.fieldErrs, tenant.Bounds(optionBounds).Check(b.cluster, reflect.ValueOf(o), optionsPath)...)
	if o.Port < minPort || o.Port > maxPort || o.Port == apiPort {
		b.refuse(optionsPath.Child("port"), o.Port, "use a port from 1024 to 65535 other than 8008, which is Patroni's")
	}
	if lag := o.MaxFailoverLag.AsApproximateFloat64(); !(lag >= 0 && lag <= maxLag) {
		b.refuse(optionsPath.Child("maxFailoverLag"), o.MaxFailoverLag.String(), "use a size from 0 to 1Pi, such as 16Mi")
	}
	b.validateSynchronous()
	b.validateNames()
	b.validateTimings()
	b.validateRoles()
	b.validateDatabases()
	b.validateInitDB()
	b.validatePooler()
	b.validateMetrics()
	for i, line := range o.HBA {
		if fieldErr := hbaError(line, b.hasTLS()); fieldErr != "" {
			b.refuse(optionsPath.Child("hba").Index(i), line, fieldErr)
		}
	}
}

func (b *builder) validateNames() {
	database, owner := b.options.Database, b.options.Owner
	if fieldErr := identifierError(database, "postgres", "template0", "template1"); fieldErr != "" {
		b.refuse(optionsPath.Child("database"), database, fieldErr)
		if owner == database {
			return
		}
	}
	fieldErr := identifierError(owner, superuser, replicator, "public", "none")
	if owner == monitor && b.options.Metrics != nil {
		fieldErr = "this is the exporter's role: choose another"
	}
	if strings.HasPrefix(owner, "pg_") {
		fieldErr = "PostgreSQL reserves role names that start with pg_: choose another"
	}
	if fieldErr != "" {
		b.refuse(optionsPath.Child("owner"), owner, fieldErr)
	}
}

func identifierError(name string, taken ...string) string {
	switch {
	case len(name) > maxIdentifier:
		return "use at most 63 bytes, since PostgreSQL cuts a longer name short"
	case slices.Contains(taken, name):
		return "this name is reserved: choose another"
	}
	return lineError(name)
}

// lineError says why text cannot stand on one line of a configuration file.
func lineError(text string) string {
	if !utf8.ValidString(text) {
		return "use UTF-8 text"
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		return "use one line without control characters"
	}
	return ""
}
