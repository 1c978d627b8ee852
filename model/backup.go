package model

import (
	"cmp"

	"github.com/podwright/podwright/naming"
)

// +kubebuilder:validation:XValidation:rule="!(has(self.incrementalSchedule) && size(self.incrementalSchedule) > 0) || has(self.schedule) && size(self.schedule) > 0",message="incrementalSchedule needs a schedule of full backups"
// +kubebuilder:validation:XValidation:rule="!(has(self.differentialSchedule) && size(self.differentialSchedule) > 0) || has(self.schedule) && size(self.schedule) > 0",message="differentialSchedule needs a schedule of full backups"
// +kubebuilder:validation:XValidation:rule="!has(self.secondRepository) || !has(self.secondRepository.volume) || !has(self.secondRepository.volume.size)",message="only the first repository's PVC is created: name an existing one in claimName"
// +kubebuilder:validation:XValidation:rule="has(self.repository.encryptionKey) == has(oldSelf.repository.encryptionKey) || !(has(self.archive) == has(oldSelf.archive) && (!has(self.archive) || self.archive == oldSelf.archive)) || !(has(self.repository.s3) && has(oldSelf.repository.s3) && self.repository.s3 == oldSelf.repository.s3 || has(self.repository.gcs) && has(oldSelf.repository.gcs) && self.repository.gcs == oldSelf.repository.gcs || has(self.repository.azure) && has(oldSelf.repository.azure) && self.repository.azure == oldSelf.repository.azure || has(self.repository.volume) && has(oldSelf.repository.volume) && self.repository.volume == oldSelf.repository.volume)",message="an archive stays encrypted, or not, as it began: change archive or the path along with encryptionKey"

// Backup says where and when a cluster is backed up.
type Backup struct {
	// Repository holds the backups and the archived log.
	Repository Location `json:"repository"`
	// SecondRepository gets the same backups and log, under the same archive. Either can be restored from,
	// and an outage of one stops neither the other nor the database.
	SecondRepository *Location `json:"secondRepository,omitempty"`

	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`

	// Archive names this cluster's part of the repository, which tools call a stanza or a server.
	// It defaults to the cluster's name.
	Archive string `json:"archive,omitempty"`

	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches(r'^$|^@(hourly|daily|midnight|weekly|monthly|yearly|annually|every .+)$|^[\\s\\v\\x85\\pZ]*(\\b(0*[1-5]?\\d)\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*(1?\\d|2[0-3]))\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*([1-9]|[12]\\d|3[01]))\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*([1-9]|1[0-2])|[A-Za-z]{3})\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*[0-6]|[A-Za-z]{3})\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]*$')",message="use five fields (minute 0-59, hour 0-23, day 1-31, month 1-12, day of the week 0-6), or a macro such as @daily"

	// Schedule says when to take a full backup. It is a five-field cron expression, or a macro such as @daily.
	Schedule string `json:"schedule,omitempty"`

	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches(r'^$|^@(hourly|daily|midnight|weekly|monthly|yearly|annually|every .+)$|^[\\s\\v\\x85\\pZ]*(\\b(0*[1-5]?\\d)\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*(1?\\d|2[0-3]))\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*([1-9]|[12]\\d|3[01]))\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*([1-9]|1[0-2])|[A-Za-z]{3})\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*[0-6]|[A-Za-z]{3})\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]*$')",message="use five fields (minute 0-59, hour 0-23, day 1-31, month 1-12, day of the week 0-6), or a macro such as @daily"

	// DifferentialSchedule says when to back up what has changed since the last full backup. It needs schedule.
	DifferentialSchedule string `json:"differentialSchedule,omitempty"`

	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches(r'^$|^@(hourly|daily|midnight|weekly|monthly|yearly|annually|every .+)$|^[\\s\\v\\x85\\pZ]*(\\b(0*[1-5]?\\d)\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*(1?\\d|2[0-3]))\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*([1-9]|[12]\\d|3[01]))\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*([1-9]|1[0-2])|[A-Za-z]{3})\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*[0-6]|[A-Za-z]{3})\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]*$')",message="use five fields (minute 0-59, hour 0-23, day 1-31, month 1-12, day of the week 0-6), or a macro such as @daily"

	// IncrementalSchedule says when to back up only what has changed since the last backup. It needs schedule.
	IncrementalSchedule string `json:"incrementalSchedule,omitempty"`

	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches(r'^$|^@(hourly|daily|midnight|weekly|monthly|yearly|annually|every .+)$|^[\\s\\v\\x85\\pZ]*(\\b(0*[1-5]?\\d)\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*(1?\\d|2[0-3]))\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*([1-9]|[12]\\d|3[01]))\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*([1-9]|1[0-2])|[A-Za-z]{3})\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]+(\\b(0*[0-6]|[A-Za-z]{3})\\b|[-,*?]|/\\d+)+[\\s\\v\\x85\\pZ]*$')",message="use five fields (minute 0-59, hour 0-23, day 1-31, month 1-12, day of the week 0-6), or a macro such as @daily"

	// VerifySchedule says when to prove that the latest backup can be restored, on scratch PVCs of the members' size.
	VerifySchedule string `json:"verifySchedule,omitempty"`

	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([A-Z][-+A-Za-z0-9_]*(/[A-Z][-+A-Za-z0-9_]*)*)?$`

	// TimeZone is the schedules' zone. It defaults to Etc/UTC.
	TimeZone string `json:"timeZone,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// Keep is the number of full backups to keep. By default nothing is deleted.
	Keep int32 `json:"keep,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// KeepDays keeps what is needed to restore to any moment of the last so many days. Beside Keep, a
	// backup is deleted only when neither asks for it.
	KeepDays int32 `json:"keepDays,omitempty"`

	// +kubebuilder:validation:MaxLength=1024

	// RequestID takes one backup for each new value.
	RequestID string `json:"requestID,omitempty"`
}

// Repositories returns the repository, and the second if there is one. A nil Backup has none.
func (b *Backup) Repositories() []*Location {
	switch {
	case b == nil:
		return nil
	case b.SecondRepository == nil:
		return []*Location{&b.Repository}
	}
	return []*Location{&b.Repository, b.SecondRepository}
}

// IsOwnArchive reports whether a source is the archive that the cluster writes to: by default, or by naming its second repository.
func (c *Cluster) IsOwnArchive(source *Source) bool {
	own := c.Spec.Backup
	if own == nil {
		return false
	}
	archive := cmp.Or(own.Archive, naming.Base(c.Name))
	if source.Cluster != "" {
		return naming.Base(source.Cluster) == archive
	}
	isOurs := source.Repository == nil || own.SecondRepository != nil && source.Repository.address(c.Name) == own.SecondRepository.address(c.Name)
	return isOurs && cmp.Or(source.Archive, archive) == archive
}

// +kubebuilder:validation:XValidation:rule="!(has(self.cluster) && size(self.cluster) > 0) || !has(self.repository) && !(has(self.archive) && size(self.archive) > 0)",message="cluster cannot be combined with repository or archive"
// +kubebuilder:validation:XValidation:rule="!has(self.repository) || !has(self.repository.volume) || !has(self.repository.volume.size)",message="a new PVC holds no backup: name the existing one in claimName"

// Source says which backup to restore, and how far to recover.
type Source struct {
	// Repository is the repository to read.
	Repository *Location `json:"repository,omitempty"`

	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$`

	// Cluster names another cluster that backs up to this cluster's own repository, under its own name.
	Cluster string `json:"cluster,omitempty"`

	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`

	// Archive names the part of Repository to read. By default it is the only one there, or else the
	// one with this cluster's name.
	Archive string `json:"archive,omitempty"`
	// Target defaults to the end of the archive.
	Target Target `json:"target,omitempty,omitzero"`

	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=4096

	// Options are passed to the engine's restore tool, each as one argument.
	Options []string `json:"options,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="[has(self.repository), has(self.cluster) && size(self.cluster) > 0, has(self.snapshot) && size(self.snapshot) > 0, has(self.server), has(self.resume) && self.resume].filter(x, x).size() == 1",message="set one of repository, cluster, snapshot, server, resume"

// Bootstrap fills a new cluster from exactly one of a repository, a cluster, snapshots, a running server and its own archive.
type Bootstrap struct {
	Source `json:",inline"`

	// +kubebuilder:validation:MaxProperties=64

	// Snapshot maps each data volume's name to a VolumeSnapshot of it.
	Snapshot map[string]string `json:"snapshot,omitempty"`
	// Server is a running server to copy.
	Server *Import `json:"server,omitempty"`
	// Resume restores a cluster that has no data from its own archive, and goes on writing to that. With an empty
	// archive the cluster starts empty, so the field can stay in the file from the first day on.
	Resume bool `json:"resume,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="!(has(self.enabled) && self.enabled) || has(self.id) && self.id > 0",message="an enabled restore needs an id of 1 or more"

// Restore replaces the data of an existing cluster. With no repository or cluster, it reads the cluster's own archive.
type Restore struct {
	// Enabled must be true for anything to happen. Turning it off abandons an unfinished restore.
	Enabled bool `json:"enabled,omitempty"`

	// +kubebuilder:validation:Minimum=0
	// +optional

	// ID must be higher than that of any earlier restore, so that a reverted file repeats nothing.
	ID     int64 `json:"id"`
	Source `json:",inline"`
	// SkipCheck stops the cluster without checking the backup first, for a cluster that is down.
	SkipCheck bool `json:"skipCheck,omitempty"`
}

// +kubebuilder:validation:XValidation:rule="[has(self.time) && size(self.time) > 0, has(self.lsn) && size(self.lsn) > 0, has(self.transaction) && size(self.transaction) > 0, has(self.name) && size(self.name) > 0, has(self.immediate) && self.immediate].filter(x, x).size() <= 1",message="set at most one of time, lsn, transaction, name, immediate"
// +kubebuilder:validation:XValidation:rule="has(self.backupID) && size(self.backupID) > 0 || !(has(self.transaction) && size(self.transaction) > 0 || has(self.name) && size(self.name) > 0)",message="a transaction or a name needs backupID"

// Target says where recovery stops. At most one of Time, LSN, Transaction, Name and Immediate is set.
type Target struct {
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="size(self) == 0 || self.matches(r'^\\d{4}-\\d\\d-\\d\\d[Tt ]\\d\\d:\\d\\d:\\d\\d(\\.\\d+)? ?([Zz]|UTC|[-+][\\d:]+)$')",message="use a date, a time and a zone, as in 2030-03-04T05:06:07Z"

	// Time needs a zone, as in 2030-03-04T05:06:07Z or 2030-03-04 14:06:07+09.
	Time string `json:"time,omitempty"`

	// +kubebuilder:validation:MaxLength=17
	// +kubebuilder:validation:Pattern=`^([0-9A-Fa-f]{1,8}/[0-9A-Fa-f]{1,8})?$`

	// LSN is a position in the log, such as 0/3000060.
	LSN string `json:"lsn,omitempty"`

	// +kubebuilder:validation:MaxLength=20
	// +kubebuilder:validation:Pattern=`^([1-9][0-9]*)?$`

	// Transaction is a transaction's ID. It needs BackupID.
	Transaction string `json:"transaction,omitempty"`

	// +kubebuilder:validation:MaxLength=1024

	// Name is a named restore point. It needs BackupID.
	Name string `json:"name,omitempty"`
	// Immediate stops as soon as the backup is consistent.
	Immediate bool `json:"immediate,omitempty"`
	// Exclusive stops just before a time, LSN or transaction, and not just after it.
	Exclusive bool `json:"exclusive,omitempty"`

	// +kubebuilder:validation:MaxLength=10
	// +kubebuilder:validation:Pattern=`^(latest|current|[1-9][0-9]*)?$`

	// Timeline is latest, current or a number.
	Timeline string `json:"timeline,omitempty"`

	// +kubebuilder:validation:MaxLength=255
	// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`

	// BackupID picks the backup to start from. It defaults to the last one before the target.
	BackupID string `json:"backupID,omitempty"`
}
