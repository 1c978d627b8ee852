package preset

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/model"
)

// NoEffect warns of a field that does nothing.
func NoEffect(engine *model.Engine, path *field.Path, message string) {
	engine.Warnings = append(engine.Warnings, model.Warning{Field: path.String(), Message: message})
}

// Conflict warns of a field that cannot work together with another, which the message names. It does so once for each message.
func Conflict(engine *model.Engine, path *field.Path, message string) {
	if warning := (model.Warning{Field: path.String(), Message: message, Conflict: true}); !slices.Contains(engine.Warnings, warning) {
		engine.Warnings = append(engine.Warnings, warning)
	}
}

// Setting is a value in a spec's config, and where the user wrote it.
type Setting struct {
	Value string
	Path  *field.Path
}

// Settings holds a config by its names in lower case. A name that is not set has no Path.
type Settings map[string]Setting

// SettingsOf returns spec.config.
func SettingsOf(spec *model.Spec) Settings {
	return Settings{}.With(spec.Config, field.NewPath("spec", "config"))
}

// With returns a copy in which a config overrides the settings.
func (s Settings) With(config map[string]string, path *field.Path) Settings {
	merged := maps.Clone(s)
	for key, value := range config {
		merged[strings.ToLower(key)] = Setting{value, path.Key(key)}
	}
	return merged
}

// Warn adds the warnings about a preset's option metrics.
func (m Metrics) Warn(cluster *model.Cluster, engine *model.Engine, path *field.Path) {
	if policy := cluster.Spec.NetworkPolicy; policy != nil && len(policy.Monitors) == 0 {
		Conflict(engine, path, "spec.networkPolicy keeps Prometheus from the exporter: list its Pods in spec.networkPolicy.monitors")
	}
	scheduled := cluster.Spec.Backup != nil && cluster.Spec.Backup.Schedule != ""
	if hasAlert := scheduled && !m.NoAlerts; m.MaxBackupAgeHours > 0 && !hasAlert {
		NoEffect(engine, path.Child("maxBackupAgeHours"), "that alert needs spec.backup.schedule, and noAlerts unset: see to both, or remove this")
	}
}
