package postgres

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/engine/internal/preset"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// +kubebuilder:object:generate=true

// Metrics shapes the exporter that runs beside each member, and the alerts.
type Metrics struct {
	// +kubebuilder:validation:MaxLength=1024

	// Image runs postgres_exporter as its entry point. By default spec.image must have prometheus-postgres-exporter, as Debian calls it.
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

const (
	// monitor is the exporter's role. Each member derives its password, so that no Secret needs another key.
	monitor      = "podwright_monitor"
	exporterPort = 9187
	monitorDir   = "/podwright/monitor"
)

func (b *builder) validateMetrics() {
	if b.options.Metrics == nil {
		return
	}
	b.fieldErrs = append(b.fieldErrs, preset.Metrics(*b.options.Metrics).Validate(optionsPath.Child("metrics"))...)
	if b.options.Port == exporterPort {
		b.refuse(optionsPath.Child("port"), b.options.Port, "this is the exporter's port: choose another")
	}
}

// monitorHBA keeps the role to its own Pod. The exporter does not get the socket, where it could log in as the superuser.
func (b *builder) monitorHBA() []string {
	if b.options.Metrics == nil {
		return nil
	}
	return []string{"host all " + monitor + " 127.0.0.1/32 scram-sha-256", "host all " + monitor + " all reject"}
}

func (b *builder) addMetrics() error {
	if b.options.Metrics == nil {
		return nil
	}
	metrics, pod := preset.Metrics(*b.options.Metrics), &b.engine.Template.Spec
	exporter := metrics.Exporter("prometheus-postgres-exporter", exporterPort,
		corev1.EnvVar{Name: "DATA_SOURCE_NAME", Value: fmt.Sprintf("postgresql://%s@127.0.0.1:%d/postgres?sslmode=disable", monitor, b.options.Port)},
		// It reads this file for each connection, and so follows a changed password.
		corev1.EnvVar{Name: "PGPASSFILE", Value: monitorDir + "/pgpass"},
	)
	login := corev1.VolumeMount{Name: "monitor", MountPath: monitorDir}
	// A container with a mount at this path does not get the members' token.
	exporter.Container.VolumeMounts = []corev1.VolumeMount{
		{Name: login.Name, MountPath: login.MountPath, ReadOnly: true},
		{Name: login.Name, MountPath: "/var/run/secrets/kubernetes.io/serviceaccount", ReadOnly: true},
	}
	b.engine.Sidecars = append(b.engine.Sidecars, exporter)
	pod.Volumes = append(pod.Volumes, memory(login.Name))
	server := &pod.Containers[0]
	server.VolumeMounts = append(server.VolumeMounts, login)
	server.Env = append(server.Env, corev1.EnvVar{Name: "PODWRIGHT_MONITOR_DIR", Value: monitorDir})
	return metrics.Monitor(b.cluster, &b.engine, "PostgreSQL", b.alerts()...)
}

func memory(name string) corev1.Volume {
	return corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{Medium: corev1.StorageMediumMemory}}}
}

// alerts use only the series that every exporter from 0.11 on has by default.
func (b *builder) alerts() []preset.Alert {
	alerts := []preset.Alert{{Name: "NoPrimary", Expr: "absent(pg_up{$primary} == 1)", For: "2m", Severity: "critical", Summary: "no primary answers"}}
	if prompt := b.promptMembers(); len(prompt) > 1 {
		lag := fmt.Sprintf("pg_stat_replication_pg_wal_lsn_diff{$primary,application_name=~%q}", strings.Join(prompt, "|"))
		alerts = append(alerts, preset.Alert{
			Name: "ReplicaMissing", Expr: fmt.Sprintf("(count(%s) or 0 * count(pg_up{$primary} == 1)) < %d", lag, len(prompt)-1),
			For: "15m", Severity: "warning", Summary: "a replica does not stream from the primary",
		}, preset.Alert{
			Name: "ReplicaLagging", Expr: "max by (application_name) (" + lag + ") > 64 * 1024 * 1024",
			For: "5m", Severity: "warning", Summary: "{{ $labels.application_name }} is over 64 MiB behind",
		})
	}
	if b.cluster.Spec.Backup != nil {
		alerts = append(alerts, preset.Alert{
			Name: "ArchivingFailing",
			Expr: "increase(pg_stat_archiver_failed_count{$primary}[5m]) > 0 and increase(pg_stat_archiver_archived_count{$primary}[5m]) == 0",
			For:  "2m", Severity: "critical", Summary: "the repository takes no WAL",
		})
	}
	return alerts
}

// promptMembers names the members that are not delayed on purpose.
func (b *builder) promptMembers() []string {
	delayed := map[int32]bool{}
	for _, group := range b.cluster.Spec.Groups {
		for name := range group.Config {
			for _, member := range group.Members {
				delayed[member] = delayed[member] || strings.EqualFold(name, delaySetting)
			}
		}
	}
	var names []string
	for member := range min(*b.cluster.Spec.Members, model.MaxMembers) {
		if !delayed[member] {
			names = append(names, naming.Member(b.cluster.Name, member))
		}
	}
	return names
}
