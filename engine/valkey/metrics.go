package valkey

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/model"
)

// +kubebuilder:object:generate=true

// Metrics shapes the exporter that runs beside each member, and the alerts.
type Metrics struct {
	// +kubebuilder:validation:MaxLength=1024

	// Image runs redis_exporter as its entry point. By default spec.image must have prometheus-redis-exporter, as Debian calls it.
	Image string `json:"image,omitempty"`
	// Resources are the exporter's. By default it asks for 10m of CPU and 32Mi of memory, and may use 256Mi.
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// NoAlerts leaves the PrometheusRule out.
	NoAlerts bool `json:"noAlerts,omitempty"`

	// +kubebuilder:validation:Minimum=0

	// MaxBackupAgeHours is the age at which the last scheduled backup raises an alert. It defaults to 12 hours
	// more than the day, week, month or year within which the schedule comes round.
	MaxBackupAgeHours int32 `json:"maxBackupAgeHours,omitempty"`
}

const exporterPort = 9121

func addMetrics(cluster *model.Cluster, engine *model.Engine, metrics preset.Metrics) error {
	// The user is this server's own, and may read only what the exporter shows to anyone. So the Pod's UID will do
	// as its password, and no Secret needs another key.
	uid := func(name string) corev1.EnvVar {
		return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.uid"}}}
	}
	server := &engine.Template.Spec.Containers[0]
	server.Env = append(server.Env, uid("VALKEY_MONITOR_PASSWORD"))
	scheme := "redis"
	if cluster.Spec.TLS != nil {
		scheme = "rediss"
	}
	engine.Sidecars = append(engine.Sidecars, metrics.Exporter("prometheus-redis-exporter", exporterPort,
		corev1.EnvVar{Name: "REDIS_ADDR", Value: fmt.Sprintf("%s://127.0.0.1:%d", scheme, serverPort)},
		corev1.EnvVar{Name: "REDIS_USER", Value: "podwright_monitor"}, uid("REDIS_PASSWORD"),
		// No certificate names the loopback address.
		corev1.EnvVar{Name: "REDIS_EXPORTER_SKIP_TLS_VERIFICATION", Value: "true"},
		// CONFIG GET would show the passwords.
		corev1.EnvVar{Name: "REDIS_EXPORTER_CONFIG_COMMAND", Value: "-"},
		// Whoever calls /scrape chooses where the exporter logs in.
		corev1.EnvVar{Name: "REDIS_EXPORTER_DISABLE_SCRAPE_ENDPOINT", Value: "true"},
	))
	alerts := []preset.Alert{{Name: "NoPrimary", Expr: "absent(redis_up{$primary} == 1)", For: "2m", Severity: "critical", Summary: "no primary answers"}}
	if replicas := *cluster.Spec.Members - 1; replicas > 0 {
		alerts = append(alerts, preset.Alert{
			Name: "ReplicaMissing", Expr: fmt.Sprintf("redis_connected_slaves{$primary} < %d", replicas),
			For: "15m", Severity: "warning", Summary: "a replica does not follow the primary",
		}, preset.Alert{
			Name: "ReplicaLagging", Expr: "redis_connected_slave_lag_seconds{$primary} > 30",
			For: "5m", Severity: "warning", Summary: "the replica at {{ $labels.slave_ip }} is over 30 seconds behind",
		})
	}
	return metrics.Monitor(cluster, engine, "Valkey", alerts...)
}
