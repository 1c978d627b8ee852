package valkey

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

var settingName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9._-]*$`)

// reserved lists the settings that spec.config may not hold, under each name that they have had.
var reserved = []struct {
	remedy string
	names  []string
}{
	{"put the password in the Secret of spec.secretName", []string{
		"requirepass", "masterauth", "primaryauth", "masteruser", "primaryuser", "user", "aclfile",
		"tls-key-file-pass", "tls-client-key-file-pass",
	}},
	{"set spec.tls", []string{
		"tls-port", "tls-cert-file", "tls-key-file", "tls-ca-cert-file", "tls-ca-cert-dir", "tls-replication",
		"tls-client-cert-file", "tls-client-key-file",
	}},
	{"remove it: replication and failover depend on it", []string{
		"port", "bind", "replicaof", "slaveof", "replica-priority", "slave-priority", "replica-read-only", "slave-read-only",
		"replica-announce-ip", "slave-announce-ip", "replica-announce-port", "slave-announce-port", "replica-announced",
		"proc-title-template", "rename-command", "cluster-enabled", "sentinel",
	}},
	{"remove it: the scripts depend on how the server runs and where its files are", []string{
		"dir", "dbfilename", "appenddirname", "appendfilename", "daemonize", "supervised", "include",
	}},
}

// configFile returns spec.config over the defaults, in the server's syntax.
func configFile(config map[string]string) (string, field.ErrorList) {
	settings := map[string]string{"appendonly": "yes"}
	var fieldErrs field.ErrorList
	seen := map[string]bool{}
	for _, key := range slices.Sorted(maps.Keys(config)) {
		path, name, value := field.NewPath("spec", "config").Key(key), strings.ToLower(key), config[key]
		if fieldErr := settingError(path, key, value); fieldErr != nil {
			fieldErrs = append(fieldErrs, fieldErr)
		} else if seen[name] {
			fieldErrs = append(fieldErrs, field.Invalid(path, key, "names ignore case, and this one is set twice: keep one"))
		}
		seen[name], settings[name] = true, value
	}
	// start.sh looks for this line.
	settings["appendonly"] = strings.ToLower(settings["appendonly"])

	var file strings.Builder
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		for _, arguments := range directives(name, settings[name]) {
			file.WriteString(name)
			for _, argument := range arguments {
				file.WriteString(" " + quote(argument))
			}
			file.WriteString("\n")
		}
	}
	return file.String(), fieldErrs
}

// directives returns the arguments of each line that a setting takes. The server splits the one argument of
// a setting that takes several, except for loadmodule, which also takes a line for each module.
func directives(name, value string) [][]string {
	if name != "loadmodule" {
		return [][]string{{value}}
	}
	var modules [][]string
	for line := range strings.Lines(value) {
		if arguments := strings.Fields(line); len(arguments) > 0 {
			modules = append(modules, arguments)
		}
	}
	return modules
}

func settingError(path *field.Path, key, value string) *field.Error {
	if !settingName.MatchString(key) {
		return field.Invalid(path, key, "use a setting's name, such as maxmemory-policy")
	}
	name := strings.ToLower(key)
	for _, group := range reserved {
		if slices.Contains(group.names, name) {
			// The value stays out of the message, since it may be a password.
			return field.Forbidden(path, group.remedy)
		}
	}
	switch {
	case strings.ContainsRune(value, 0):
		return field.Invalid(path, value, "remove the NUL character, at which the server cuts a value short")
	case name == "appendonly" && !strings.EqualFold(value, "yes") && !strings.EqualFold(value, "no"):
		return field.Invalid(path, value, "use yes or no")
	}
	return nil
}

// quote makes any bytes one argument of a configuration file.
func quote(text string) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			fmt.Fprintf(&quoted, `\x%02x`, b)
		} else {
			quoted.WriteByte(b)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}
