package postgres

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	configPath = field.NewPath("spec", "config")
	// settingName admits what postgresql.conf can spell: a name, or an extension's prefix and a name.
	settingName = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)?$`)
	settingSize = regexp.MustCompile(`^([1-9]\d*|\d*\.\d+) ?(B|kB|MB|GB|TB)?$`)
)

// settings returns every shared PostgreSQL setting by its lower-case name.
func (b *builder) settings() map[string]string {
	settings := b.defaultSettings()
	maps.Copy(settings, b.defaults)
	b.readSettings(settings, b.cluster.Spec.Config, configPath, b.owned)
	maps.Copy(settings, b.fixed)
	return settings
}

// readSettings adds a user's config to settings. Owned says why a name is refused, if it is.
func (b *builder) readSettings(settings, config map[string]string, at *field.Path, owned func(name string) string) {
	spelt := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(config)) {
		name, value, path := strings.ToLower(key), config[key], at.Key(key)
		if !settingName.MatchString(key) {
			b.refuse(path, key, "name a setting with letters, digits and underscores, and at most one dot")
		} else if other, twice := spelt[name]; twice {
			b.refuse(path, key, "this is the same setting as "+other+": keep one")
		} else if reason := owned(name); reason != "" {
			b.fieldErrs = append(b.fieldErrs, field.Forbidden(path, reason))
		} else if fieldErr := cmp.Or(lineError(value), b.valueError(name, value)); fieldErr != "" {
			b.refuse(path, value, fieldErr)
		}
		spelt[name], settings[name] = key, value
	}
}

func (b *builder) defaultSettings() map[string]string {
	// Changing this restarts the members, so it moves in large steps. Copies and backups need a few.
	senders := 32
	for senders < int(min(*b.cluster.Spec.Members, math.MaxInt16))+len(b.options.Slots)+4 {
		senders *= 2
	}
	// The scripts compare the first five with a server's own, so they are always spelt out.
	settings := map[string]string{
		"max_connections":           "100",
		"max_locks_per_transaction": "64",
		"max_prepared_transactions": "0",
		"max_worker_processes":      "8",
		"max_wal_senders":           strconv.Itoa(senders),
		"max_replication_slots":     strconv.Itoa(senders),
		"wal_level":                 "replica",
	}
	if volume := cmp.Or(b.volume(walVolume), b.volume(dataVolume)); volume != nil {
		megabytes := b.smallest(volume) / (1 << 20)
		share := func(part, most float64) string { return fmt.Sprintf("%.0fMB", max(32, min(megabytes/part, most))) }
		// A replica that is down must not fill the primary's disk.
		settings["max_slot_wal_keep_size"] = share(3, math.MaxInt32)
		// Under Patroni 3 a new primary has no slots for its replicas at first, and pg_rewind reads old WAL too.
		settings["wal_keep_size"] = share(8, 4096)
		settings["max_wal_size"] = share(4, 1024)
	}
	return settings
}

// owned says why spec.config may not hold a setting.
func (b *builder) owned(name string) string {
	if _, fixed := b.fixed[name]; fixed {
		return "Podwright sets this from other fields of the cluster: remove it"
	}
	if _, piped := b.logSettings()[name]; piped {
		return "engine.postgres.logFormat sets this: remove one of the two"
	}
	switch name {
	case "port":
		return "set engine.postgres.port, which the Services follow"
	case "ssl", "ssl_cert_file", "ssl_key_file":
		return "set spec.tls, which also mounts the certificate"
	case "synchronous_standby_names":
		return "Patroni chooses the standbys: set engine.postgres.synchronous"
	case "hba_file", "ident_file":
		return "Patroni writes this file: set engine.postgres.hba"
	case "listen_addresses", "unix_socket_directories", "cluster_name", "data_directory", "config_file", "external_pid_file":
		return "Patroni and the probes depend on Podwright's value: remove it"
	case "hot_standby", "wal_log_hints", "full_page_writes":
		return "replicas and pg_rewind need this on: remove it"
	case "password_encryption":
		return "passwords are always stored for SCRAM: remove it"
	case "include", "include_dir", "include_if_exists":
		return "this is a directive, not a setting: list the settings themselves"
	case delaySetting:
		return "set it in the config of a group with neverPrimary"
	case "primary_conninfo", "primary_slot_name", "promote_trigger_file",
		"restore_command", "archive_cleanup_command", "recovery_end_command":
		return "Patroni manages recovery: remove it"
	}
	if strings.HasPrefix(name, "recovery_target") {
		return "set spec.restore.target or spec.bootstrap.target"
	}
	if strings.HasPrefix(name, "podwright.") {
		return "this prefix is Podwright's own: choose another"
	}
	return ""
}

// valueError refuses the values that Patroni would silently replace with its default, and those that
// undo an option. PostgreSQL itself checks the rest before they are applied.
func (b *builder) valueError(name, value string) string {
	members := int(*b.cluster.Spec.Members)
	switch word := strings.ToLower(value); name {
	case "max_connections":
		return countError(value, 25)
	case "max_locks_per_transaction":
		return countError(value, 32)
	case "max_prepared_transactions":
		return countError(value, 0)
	case "max_worker_processes":
		return countError(value, 2)
	case "max_wal_senders":
		return countError(value, max(3, members+len(b.options.Slots)+1))
	case "max_replication_slots":
		return countError(value, max(4, members+len(b.options.Slots)))
	case "wal_level":
		if len(b.options.Slots) > 0 && word != "logical" {
			return "engine.postgres.slots need logical: remove this"
		}
		return choiceError(word, "replica", "logical")
	case "track_commit_timestamp":
		return choiceError(word, "on", "off", "true", "false", "yes", "no", "1", "0")
	case delaySetting:
		if !duration.MatchString(value) {
			return "use a whole number with its unit, such as 30min or 4h"
		}
	case "wal_keep_size":
		if megabytes(value) < 16 || strings.Contains(value, ".") {
			return "use a whole size of at least 16MB"
		}
	case "synchronous_commit":
		if b.options.Synchronous != nil && choiceError(word, "on", "true", "yes", "1", "remote_write", "remote_apply") != "" {
			return "this would undo engine.postgres.synchronous: use on, remote_write or remote_apply"
		}
	}
	return ""
}

func countError(value string, least int) string {
	// PostgreSQL reads a leading zero as octal.
	if n, err := strconv.ParseInt(value, 10, 32); err != nil || int(n) < least || strconv.Itoa(int(n)) != value {
		return "use a plain whole number of at least " + strconv.Itoa(least)
	}
	return ""
}

func choiceError(value string, choices ...string) string {
	if !slices.Contains(choices, value) {
		return "use one of " + strings.Join(choices, ", ")
	}
	return ""
}

// megabytes reads a size whose default unit is MB. It returns 0 for anything else.
func megabytes(value string) float64 {
	parts := settingSize.FindStringSubmatch(value)
	if parts == nil {
		return 0
	}
	n, _ := strconv.ParseFloat(parts[1], 64) // Digits can only be out of range, which gives infinity.
	return math.Ldexp(n, map[string]int{"B": -20, "kB": -10, "GB": 10, "TB": 20}[parts[2]])
}
