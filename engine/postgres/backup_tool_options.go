package postgres

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/model"
)

// reservedBackupOptions are what a field decides, or what would let a backup or WAL go missing unseen. They are written as [reservedOptions] are.
var reservedBackupOptions = map[Tool][]string{
	PGBackRest: {
		"archive-check", "archive-mode", "archive-push-queue-max", "archive-queue-max", "backup-standby", "cmd", "compress-type", "config", "config-",
		"dry-run", "exclude", "expire-auto", "filter", "force", "ignore-missing", "lock-path", "log-level-", "online", "output", "pg-", "process-max", "raw", "recurse",
		"repo", "repo-cipher-", "repo-host", "repo-host-", "repo-path", "repo-retention-", "repo-storage-ca-", "repo-target-time", "repo-type",
		"repo-azure-account", "repo-azure-container", "repo-azure-endpoint", "repo-azure-key-type", "repo-gcs-bucket", "repo-gcs-endpoint", "repo-gcs-key-type",
		"repo-s3-bucket", "repo-s3-endpoint", "repo-s3-key-type", "repo-s3-region", "set", "spool-path", "stanza", "target", "target-", "type",
		"archive-header-check", "archive-mode-check", "repo-azure-uri-style", "repo-s3-uri-style", "repo-storage-host",
		// A variable reaches restores too, where these would leave data out or put it elsewhere.
		"db-exclude", "db-include", "link-", "recovery-option", "tablespace-",
		// These are the former names of some of the above.
		"backup-host", "db-host", "db-port", "db-socket-path", "db-user", "repo-azure-host", "repo-s3-host", "retention-",
	},
	BarmanCloud: {
		"bzip2", "cloud-provider", "dbname", "endpoint-url", "gzip", "help", "host", "jobs", "lz4", "port", "snappy", "snapshot-", "test", "user", "version", "xz", "zstd",
	},
}

// secretOption matches the names of the options whose values are keys.
var secretOption = regexp.MustCompile(`-(key|key-secret|token|pass)$`)

// barman-cloud has a program for each job, and each refuses an option that it does not have.
// An option that is in none of these lists is refused: if it were a mistyped one for encryption, WAL would go without.
var (
	barmanEverywhere = []string{"addressing-style", "aws-profile", "azure-credential", "credential", "profile", "read-timeout"}
	barmanWrites     = []string{"encryption", "encryption-scope", "kms-key-name", "sse-kms-key-id", "tags"}
	barmanWALOnly    = []string{"history-tags", "max-block-size", "max-concurrency", "max-single-put-size"}
	barmanBackupOnly = []string{"immediate-checkpoint", "max-archive-size", "max-bandwidth", "min-chunk-size", "name"}
	barmanKnown      = slices.Concat(barmanEverywhere, barmanWrites, barmanWALOnly, barmanBackupOnly)
)

// toolOptions returns the variables with each repository's further options. They are part of the Pod, as the repository is,
// so that a member which has yet to restart never applies one store's encryption key to another.
func (b *builder) toolOptions(tool Tool) (env []corev1.EnvVar) {
	backup := cmp.Or(b.cluster.Spec.Backup, &model.Backup{})
	for _, each := range []struct {
		location, field, repository string
		options                     []string
		exists                      bool
	}{
		{"REPOSITORY", "backupOptions", "spec.backup", b.options.BackupOptions, b.cluster.Spec.Backup != nil},
		{"SECOND", "secondBackupOptions", "spec.backup.secondRepository", b.options.SecondBackupOptions, backup.SecondRepository != nil},
	} {
		path := optionsPath.Child(each.field)
		if len(each.options) == 0 || !b.validateToolOptions(path, each.options, tool) {
			continue
		}
		if !each.exists {
			preset.NoEffect(&b.engine, path, "there is no such repository: set "+each.repository+", or remove this")
			continue
		}
		lists := optionLists{tool: backrestVariables(each.options)}
		if tool == BarmanCloud {
			lists = barmanArguments(each.options)
		}
		env = append(env, lists.env("PODWRIGHT_"+each.location)...)
	}
	return env
}

func (b *builder) validateToolOptions(path *field.Path, options []string, tool Tool) bool {
	before, seen := len(b.fieldErrs), map[string]bool{}
	hasSecond := b.cluster.Spec.Backup != nil && b.cluster.Spec.Backup.SecondRepository != nil
	for i, option := range options {
		parts := optionName.FindStringSubmatch(option)
		if parts == nil || !validate.OneLine.Matches(option) || strings.HasPrefix(option, "--reset-") || strings.HasSuffix(option, "=") {
			b.refuse(path.Index(i), option, "write each option on one line, as --name or --name=value")
			continue
		}
		name := parts[1]
		switch plain := indexed.ReplaceAllString(name, "$1-"); {
		case secretOption.MatchString(plain):
			// The error leaves the value out.
			b.fieldErrs = append(b.fieldErrs, field.Forbidden(path.Index(i), "--"+name+" is a key, which a Pod's spec must not hold: use the repository's Secret, or a Secret in spec.pod.env"))
		case isReserved(name, reservedBackupOptions[tool]):
			b.refuse(path.Index(i), option, "Podwright decides this from spec.backup and its own fields: remove it")
		case strings.HasPrefix(plain, "repo-") && !strings.HasPrefix(name, "repo1-"):
			b.refuse(path.Index(i), option, "the tool is run for one repository at a time: write repo1")
		case name == "archive-async" && hasSecond:
			b.refuse(path.Index(i), option, "two repositories are written to at once already, one segment at a time: remove it, or spec.backup.secondRepository")
		case tool == BarmanCloud && !slices.Contains(barmanKnown, name):
			b.refuse(path.Index(i), option, "write the whole name of one of these: "+strings.Join(barmanKnown, ", "))
		case seen[name]:
			b.refuse(path.Index(i), option, "this option is given twice: remove one")
		}
		seen[name] = true
	}
	return len(b.fieldErrs) == before
}

// backrestVariables spells options as variables, which pgBackRest applies to each command that has them.
func backrestVariables(options []string) []string {
	var variables []string
	for _, option := range options {
		_, value, hasValue := strings.Cut(option, "=")
		if strings.HasPrefix(option, "--no-") {
			value = "n"
		} else if !hasValue {
			value = "y"
		}
		name := strings.ToUpper(strings.ReplaceAll(optionName.FindStringSubmatch(option)[1], "-", "_"))
		variables = append(variables, "PGBACKREST_"+name+"="+value)
	}
	return variables
}

func barmanArguments(options []string) (lists optionLists) {
	for _, option := range options {
		switch name := optionName.FindStringSubmatch(option)[1]; {
		case slices.Contains(barmanEverywhere, name):
			lists.store = append(lists.store, option)
		case slices.Contains(barmanWrites, name):
			lists.tool, lists.wal = append(lists.tool, option), append(lists.wal, option)
		case slices.Contains(barmanWALOnly, name):
			lists.wal = append(lists.wal, option)
		default:
			lists.tool = append(lists.tool, option)
		}
	}
	return lists
}

// optionLists holds a repository's options by the programs that get them, as repository.sh names them.
type optionLists struct{ store, tool, wal []string }

// env gives each list a variable, with one option on each line.
func (l optionLists) env(prefix string) (env []corev1.EnvVar) {
	add := func(name string, options []string) {
		if len(options) > 0 {
			env = append(env, literal(prefix+name, strings.Join(options, "\n")))
		}
	}
	add("_STORE_OPTIONS", l.store)
	add("_TOOL_OPTIONS", l.tool)
	add("_WAL_OPTIONS", l.wal)
	return env
}
