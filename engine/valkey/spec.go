package valkey

import (
	"regexp"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/model"
)

var backupID = regexp.MustCompile(`^[0-9]{8}T[0-9]{6}Z$`)

// validateSpec refuses what the model allows and this engine cannot honour.
func validateSpec(spec *model.Spec) field.ErrorList {
	var fieldErrs field.ErrorList
	path := field.NewPath("spec")
	if spec.Backup != nil {
		fieldErrs = append(fieldErrs, validateRepository(path.Child("backup", "repository"), &spec.Backup.Repository)...)
		if spec.Backup.IncrementalSchedule != "" {
			fieldErrs = append(fieldErrs, field.Forbidden(path.Child("backup", "incrementalSchedule"), "every backup of Valkey is a whole dump: use schedule"))
		}
		if spec.Backup.DifferentialSchedule != "" {
			fieldErrs = append(fieldErrs, field.Forbidden(path.Child("backup", "differentialSchedule"), "every backup of Valkey is a whole dump: use schedule"))
		}
		if spec.Backup.KeepDays != 0 {
			fieldErrs = append(fieldErrs, field.Forbidden(path.Child("backup", "keepDays"), "Valkey's backups are kept by their number: use keep"))
		}
	}
	if spec.Bootstrap != nil {
		fieldErrs = append(fieldErrs, validateSource(path.Child("bootstrap"), &spec.Bootstrap.Source)...)
	}
	if spec.Restore != nil && spec.Restore.Enabled {
		fieldErrs = append(fieldErrs, validateSource(path.Child("restore"), &spec.Restore.Source)...)
	}
	return fieldErrs
}

func validateRepository(path *field.Path, repository *model.Location) field.ErrorList {
	switch {
	case repository == nil:
	case repository.EncryptionKey != nil:
		return field.ErrorList{field.Forbidden(path.Child("encryptionKey"), "Valkey's programs cannot encrypt a dump: use an encrypted volume or bucket")}
	case repository.GCS != nil || repository.Azure != nil:
		return field.ErrorList{field.Forbidden(path, "Valkey's backups reach no object store but by S3's protocol: use s3 or volume")}
	case repository.S3 != nil && repository.S3.WorkloadIdentity:
		return field.ErrorList{field.Forbidden(path.Child("s3", "workloadIdentity"), "curl signs Valkey's requests, and cannot use a Pod's identity: give an access key")}
	case repository.S3 != nil && repository.S3.SecretName == "" && repository.S3.SecretKey == nil:
		return field.ErrorList{field.Required(path.Child("s3", "secretName"), "curl signs Valkey's requests, and cannot use a node's identity: name a Secret with access-key and secret-key")}
	}
	return nil
}

func validateSource(path *field.Path, source *model.Source) field.ErrorList {
	fieldErrs := validateRepository(path.Child("repository"), source.Repository)
	if len(source.Options) > 0 {
		fieldErrs = append(fieldErrs, field.Forbidden(path.Child("options"), "remove them: a restore copies one file, and runs no tool"))
	}
	target := source.Target
	path = path.Child("target")
	for _, point := range []struct{ name, value string }{
		{"time", target.Time}, {"lsn", target.LSN}, {"transaction", target.Transaction}, {"name", target.Name}, {"timeline", target.Timeline},
	} {
		if point.value != "" {
			fieldErrs = append(fieldErrs, field.Invalid(path.Child(point.name), point.value, "no log is archived, so only a whole backup can be restored: pick one with backupID"))
		}
	}
	if target.BackupID != "" && !backupID.MatchString(target.BackupID) {
		fieldErrs = append(fieldErrs, field.Invalid(path.Child("backupID"), target.BackupID, "use a backup's file name without .rdb, such as 20300304T050607Z"))
	}
	return fieldErrs
}
