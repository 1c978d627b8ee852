package postgres

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/model"
)

// +kubebuilder:validation:Enum="";pgbackrest;barman-cloud

// Tool is a program that writes and reads backups.
type Tool string

// The choices of Tool.
const (
	// PGBackRest takes every kind of repository, and restores in place as a delta.
	PGBackRest Tool = "pgbackrest"
	// BarmanCloud takes object stores only.
	BarmanCloud Tool = "barman-cloud"
)

const walScript = filesDir + "/wal.sh"

// reservedOptions are what each tool's restore must not be given: Podwright sets them, or replaces
// what they would do. One that ends in a hyphen stands for all that start with it.
var reservedOptions = map[Tool][]string{
	PGBackRest: {
		"archive-mode", "config", "config-", "delta", "force", "link-all", "link-map", "lock-path", "log-level-file", "pg-", "recovery-option",
		"repo", "repo-azure-", "repo-gcs-", "repo-host", "repo-host-", "repo-path", "repo-s3-", "repo-storage-ca-", "repo-type",
		"set", "spool-path", "stanza", "target", "target-", "type",
	},
	BarmanCloud: {"cloud-provider", "endpoint-url", "help", "test", "version"},
}

// optionName captures a flag's name without the prefixes that negate or reset it. indexed matches
// the number by which pgBackRest tells repositories and servers apart.
var (
	optionName = regexp.MustCompile(`^--(?:no-|reset-)?([a-z][a-z0-9-]*)(?:=|$)`)
	indexed    = regexp.MustCompile(`^(repo|pg|db)\d+-`)
)

// tools returns the tool of the cluster's own repository, and that of any other.
func (b *builder) tools() (own, source Tool) {
	own = cmp.Or(b.options.BackupTool, PGBackRest)
	return own, cmp.Or(b.options.SourceTool, own)
}

// addBackups adds the tasks that move data, and has the members archive their WAL if there is a repository.
func (b *builder) addBackups() {
	own, source := b.tools()
	b.validateBackups(own, source)
	b.addBackupOptions(own)
	b.toolEnv = append([]corev1.EnvVar{{Name: "PODWRIGHT_REPOSITORY_TOOL", Value: string(own)}}, b.toolOptions(own)...)
	bothTools := append(slices.Clip(b.toolEnv), corev1.EnvVar{Name: "PODWRIGHT_SOURCE_TOOL", Value: string(source)})
	for name, env := range map[model.TaskName][]corev1.EnvVar{
		model.TaskBackup: b.toolEnv, model.TaskClone: b.toolEnv, model.TaskDiscard: nil,
		model.TaskCheck: bothTools, model.TaskRestore: bothTools,
	} {
		task := b.task(string(name) + ".sh")
		task.Container.Env, task.Resumes = append(task.Container.Env, env...), name == model.TaskRestore
		task.SecondRepository = name == model.TaskBackup
		b.engine.Tasks[name] = task
	}
	if b.cluster.Spec.Backup == nil {
		return
	}
	b.engine.Archives = true
	if b.cluster.Spec.Backup.VerifySchedule != "" {
		verify := b.task("verify.sh")
		// Each try would hold scratch PVCs of its own.
		verify.Container.Env, verify.Retries = append(verify.Container.Env, b.toolEnv...), ptr.To[int32](0)
		b.engine.Tasks[model.TaskVerify] = verify
	}
	main := &b.engine.Template.Spec.Containers[0]
	main.Env = append(main.Env, b.toolEnv...)
	// The script ignores the last word. pgBackRest takes no backup unless the command has its name in it.
	b.fixed["archive_mode"], b.fixed["archive_command"] = "on", walScript+` push "%p" `+string(own)
	// This bounds what is lost with all members at once. An idle server archives nothing.
	b.defaults["archive_timeout"] = "5min"
}

// recoveryConfig lets a replica read the archive when its primary no longer has the WAL that it needs.
func (b *builder) recoveryConfig() map[string]string {
	if b.cluster.Spec.Backup == nil {
		return nil
	}
	return map[string]string{"restore_command": walScript + ` get %f "%p"`}
}

func (b *builder) validateBackups(own, source Tool) {
	for _, choice := range []struct {
		field string
		tool  Tool
	}{{"backupTool", b.options.BackupTool}, {"sourceTool", b.options.SourceTool}} {
		if choice.tool != "" && reservedOptions[choice.tool] == nil {
			b.fieldErrs = append(b.fieldErrs, field.NotSupported(optionsPath.Child(choice.field), choice.tool, []Tool{PGBackRest, BarmanCloud}))
		}
	}
	spec, path := &b.cluster.Spec, field.NewPath("spec")
	if spec.Backup != nil {
		b.validateLocation(path.Child("backup", "repository"), &spec.Backup.Repository, own)
		if second := spec.Backup.SecondRepository; second != nil {
			b.validateLocation(path.Child("backup", "secondRepository"), second, own)
		}
	}
	if spec.Bootstrap != nil && spec.Bootstrap.Resume {
		b.validateSource(path.Child("bootstrap"), &spec.Bootstrap.Source, own)
	} else if spec.Bootstrap != nil {
		b.validateSource(path.Child("bootstrap"), &spec.Bootstrap.Source, source)
	}
	if r := spec.Restore; r != nil {
		if b.cluster.IsOwnArchive(&r.Source) {
			source = own
		}
		b.validateSource(path.Child("restore"), &r.Source, source)
	}
}

func (b *builder) validateSource(path *field.Path, source *model.Source, tool Tool) {
	if source.Repository != nil {
		b.validateLocation(path.Child("repository"), source.Repository, tool)
	}
	if len(source.Target.Name) > maxIdentifier {
		b.refuse(path.Child("target", "name"), source.Target.Name, "a restore point's name has at most 63 bytes")
	}
	for i, option := range source.Options {
		if parts := optionName.FindStringSubmatch(option); parts == nil {
			b.refuse(path.Child("options").Index(i), option, "write each option as --name or --name=value")
		} else if isReserved(parts[1], reservedOptions[tool]) {
			b.refuse(path.Child("options").Index(i), option, "Podwright decides this from the source and the target: remove it")
		}
	}
}

// isReserved also catches a shortened name, which both tools accept.
func isReserved(name string, list []string) bool {
	name = strings.Replace(indexed.ReplaceAllString(name, "$1-"), "db-path", "pg-path", 1)
	return slices.ContainsFunc(list, func(reserved string) bool {
		return strings.HasPrefix(reserved, name) || strings.HasSuffix(reserved, "-") && strings.HasPrefix(name, reserved)
	})
}

// validateLocation refuses what a tool cannot be told.
func (b *builder) validateLocation(path *field.Path, location *model.Location, tool Tool) {
	if tool != BarmanCloud {
		if location.Azure != nil && location.Azure.WorkloadIdentity {
			// This is no fault, which would keep a cluster that has always had it from getting its Pods back.
			preset.NoEffect(&b.engine, path.Child("azure", "workloadIdentity"),
				"pgBackRest uses the node's identity and not the Pod's, so it starts no new archive this way: give an account key, or use barman-cloud")
		}
		return
	}
	if location.EncryptionKey != nil {
		b.fieldErrs = append(b.fieldErrs, field.Forbidden(path.Child("encryptionKey"), "barman-cloud cannot encrypt with a key of yours: have the store encrypt, or use pgbackrest"))
	}
	var directory string
	switch {
	case location.Volume != nil:
		b.fieldErrs = append(b.fieldErrs, field.Forbidden(path.Child("volume"), "barman-cloud needs an object store: use one, or pgbackrest"))
	case location.S3 != nil:
		path, directory = path.Child("s3"), location.S3.Path
	case location.GCS != nil:
		path, directory = path.Child("gcs"), location.GCS.Path
		b.needDefaultEndpoint(path, location.GCS.Endpoint, "storage.googleapis.com")
	case location.Azure != nil:
		path, directory = path.Child("azure"), location.Azure.Path
		if !location.Azure.PathStyle {
			b.needDefaultEndpoint(path, location.Azure.Endpoint, "blob.core.windows.net")
		} else if location.Azure.WorkloadIdentity {
			b.fieldErrs = append(b.fieldErrs, field.Forbidden(path.Child("pathStyle"), "barman-cloud reaches such a store only with an account key: give one"))
		}
	}
	if strings.ContainsAny(directory, "?#") {
		b.refuse(path.Child("path"), directory, "barman-cloud takes the path as part of a URL: leave out ? and #")
	}
}

func (b *builder) needDefaultEndpoint(path *field.Path, endpoint, standard string) {
	if endpoint != "" && strings.TrimSuffix(strings.TrimPrefix(endpoint, "https://"), "/") != standard {
		b.refuse(path.Child("endpoint"), endpoint, "barman-cloud reaches only "+standard+": remove it, or use pgbackrest")
	}
}
