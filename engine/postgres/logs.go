package postgres

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// +kubebuilder:validation:Enum="";Text;JSON

// LogFormat is the form of the members' logs.
type LogFormat string

// The choices of LogFormat.
const (
	LogText LogFormat = "Text"
	// LogJSON makes each line one JSON object.
	LogJSON LogFormat = "JSON"
)

// logSettings go with the Pod, whose start.sh makes the pipes that they name. PostgreSQL writes JSON only to a file.
func (b *builder) logSettings() map[string]string {
	if b.options.LogFormat != LogJSON {
		return nil
	}
	return map[string]string{
		"logging_collector": "on", "log_destination": "jsonlog", "log_directory": runDir, "log_filename": "server.log",
		"log_rotation_age": "0", "log_rotation_size": "0", "log_truncate_on_rotation": "off",
	}
}

func (b *builder) addLogFormat() {
	switch format := b.options.LogFormat; format {
	case "", LogText:
	case LogJSON:
		server := &b.engine.Template.Spec.Containers[0]
		server.Env = append(server.Env, corev1.EnvVar{Name: "PODWRIGHT_JSON_LOGS", Value: "true"})
	default:
		b.fieldErrs = append(b.fieldErrs, field.NotSupported(optionsPath.Child("logFormat"), format, []LogFormat{LogText, LogJSON}))
	}
}
