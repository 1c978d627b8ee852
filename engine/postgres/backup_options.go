package postgres

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/model"
)

// +kubebuilder:validation:Enum="";none;gzip;bzip2;lz4;zstd

// Compression is a format for backups and WAL.
type Compression string

// The choices of Compression. barman-cloud lacks the last two.
const (
	Uncompressed Compression = "none"
	Gzip         Compression = "gzip"
	Bzip2        Compression = "bzip2"
	LZ4          Compression = "lz4"
	Zstd         Compression = "zstd"
)

// maxParallelism is pgBackRest's limit.
const maxParallelism = 999

// addBackupOptions passes the compression and the parallelism as a declaration, so that changing them restarts nobody.
func (b *builder) addBackupOptions(tool Tool) {
	compression, parallelism := b.options.BackupCompression, b.options.BackupParallelism
	if all := []Compression{Uncompressed, Gzip, Bzip2, LZ4, Zstd}; compression != "" && !slices.Contains(all, compression) {
		b.fieldErrs = append(b.fieldErrs, field.NotSupported(optionsPath.Child("backupCompression"), compression, all))
	}
	if parallelism < 0 || parallelism > maxParallelism {
		b.refuse(optionsPath.Child("backupParallelism"), parallelism, fmt.Sprintf("use a number from 1 to %d", maxParallelism))
	}
	if tool == BarmanCloud && b.cluster.Spec.Backup != nil {
		b.refuseWhatBarmanLacks()
	}
	b.engine.Declarations["backup-options.sh"] = fmt.Sprintf("compression=%s parallelism=%d\n", compression, parallelism)
}

func (b *builder) refuseWhatBarmanLacks() {
	backup := b.cluster.Spec.Backup
	if compression := b.options.BackupCompression; compression == LZ4 || compression == Zstd {
		b.refuse(optionsPath.Child("backupCompression"), compression, "barman-cloud cannot write a backup in this format: use gzip, bzip2 or none, or pgbackrest")
	}
	if b.options.BackupParallelism > 1 && slices.ContainsFunc(backup.Repositories(), func(l *model.Location) bool { return l.GCS != nil }) {
		b.refuse(optionsPath.Child("backupParallelism"), b.options.BackupParallelism, "barman-cloud uploads to this store with one process: remove it, or use pgbackrest")
	}
	const onlyFull = "barman-cloud takes only full backups: remove it, or use pgbackrest"
	if backup.IncrementalSchedule != "" {
		b.refuse(field.NewPath("spec", "backup", "incrementalSchedule"), backup.IncrementalSchedule, onlyFull)
	}
	if backup.DifferentialSchedule != "" {
		b.refuse(field.NewPath("spec", "backup", "differentialSchedule"), backup.DifferentialSchedule, onlyFull)
	}
}
