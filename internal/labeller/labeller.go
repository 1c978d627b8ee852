// Package labeller holds the scripts that put a member's role on its Pod, and the names that they take in the
// Pod and its ConfigMap. Package resolve adds them to an engine that asks for a labeller.
package labeller

import _ "embed"

// The containers and volumes. A changed name would restart every member that has a labeller.
const (
	// Container has the API token, and neither data nor passwords.
	Container   = "labeller"
	TokenVolume = "labeller-token"
	TokenPath   = "/var/run/secrets/labeller"

	// RoleContainer runs the engine's command, and leaves the answer in RoleVolume.
	RoleContainer = "role"
	RoleVolume    = "podwright-role"
	RolePath      = "/podwright/role"
)

// The files in the cluster's ConfigMap.
const (
	LabelScript = "label.sh"
	RoleScript  = "ask-role.sh"
	// Settings is read by both scripts. Unlike a variable of the Pod, it can change without a restart.
	Settings = "label.conf"
)

var (
	//go:embed label.sh
	label string
	//go:embed ask-role.sh
	askRole string
)

// Script returns the text of LabelScript or RoleScript, and nothing for any other name.
func Script(name string) string {
	switch name {
	case LabelScript:
		return label
	case RoleScript:
		return askRole
	}
	return ""
}

// Writes reports whether the labeller keeps a file of this name beside the role's.
func Writes(name string) bool { return name == "wake" || name == "announced" || name == "stranded" }
