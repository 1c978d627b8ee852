package preset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

const metricsPort = "metrics"

// Metrics has the fields of each preset's type of that name.
type Metrics struct {
	Image             string
	Resources         *corev1.ResourceRequirements
	NoAlerts          bool
	MaxBackupAgeHours int32
}

// Validate returns the faults in a preset's option.
func (m Metrics) Validate(path *field.Path) field.ErrorList {
	fieldErrs := ValidateImage(path.Child("image"), m.Image)
	if m.MaxBackupAgeHours < 0 {
		fieldErrs = append(fieldErrs, field.Invalid(path.Child("maxBackupAgeHours"), m.MaxBackupAgeHours, "use 1 or more"))
	}
	return fieldErrs
}

// ValidateImage returns the fault in an option that names an image, and that may be empty.
func ValidateImage(path *field.Path, image string) field.ErrorList {
	if strings.ContainsFunc(image, func(r rune) bool { return r > unicode.MaxASCII || r <= ' ' }) {
		return field.ErrorList{field.Invalid(path, image, "use an image's name, without spaces")}
	}
	return nil
}

// orIdle keeps an image that lacks the exporter from stopping the database, which starts only after its sidecars.
const orIdle = `command -v "$0" >/dev/null && exec "$0"; echo "the image has no $0: add it, or set metrics.image" >&2; trap exit TERM INT; sleep infinity & wait`

// Exporter returns a sidecar that runs the image's own entry point, or else the program from spec.image.
func (m Metrics) Exporter(program string, port int32, env ...corev1.EnvVar) model.Sidecar {
	container := corev1.Container{
		Name:            "exporter",
		Image:           m.Image,
		Env:             env,
		Ports:           []corev1.ContainerPort{{Name: metricsPort, ContainerPort: port}},
		Resources:       Resources(m.Resources),
		SecurityContext: podedit.Restricted(),
	}
	if m.Image == "" {
		container.Command = []string{"sh", "-c", orIdle, program}
	}
	return model.Sidecar{Container: container}
}

// Resources returns a copy of the user's, or else those of a small program.
func Resources(own *corev1.ResourceRequirements) corev1.ResourceRequirements {
	return *cmp.Or(own, &corev1.ResourceRequirements{
		Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("32Mi")},
		Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("256Mi")},
	}).DeepCopy()
}

// Alert is one alerting rule. In its expression, $cluster stands for the matchers of the cluster's series,
// and $primary for those of its primary's.
type Alert struct{ Name, Expr, For, Severity, Summary string }

type podMonitor struct {
	Selector  metav1.LabelSelector `json:"selector"`
	Endpoints []endpoint           `json:"podMetricsEndpoints"`
}

type endpoint struct {
	Port        string       `json:"port"`
	Relabelings []relabeling `json:"relabelings"`
}

type relabeling struct {
	Action       string   `json:"action"`
	SourceLabels []string `json:"sourceLabels,omitempty"`
	Replacement  string   `json:"replacement,omitempty"`
	TargetLabel  string   `json:"targetLabel"`
}

type ruleFile struct {
	Groups []ruleGroup `json:"groups"`
}

type ruleGroup struct {
	Name  string `json:"name"`
	Rules []rule `json:"rules"`
}

type rule struct {
	Alert       string            `json:"alert"`
	Expr        string            `json:"expr"`
	For         string            `json:"for"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

var notInLabel = regexp.MustCompile(`\W`)

// Monitor adds a PodMonitor to an engine, and a PrometheusRule with its alerts and those that every engine has.
// The alerts' names get the prefix.
func (m Metrics) Monitor(cluster *model.Cluster, engine *model.Engine, prefix string, alerts ...Alert) error {
	keys, base := cluster.LabelKeys(), naming.Base(cluster.Name)
	err := addCustom(engine, kind.PodMonitor, base, podMonitor{
		Selector: metav1.LabelSelector{MatchLabels: keys.MemberSelector(cluster.Name)},
		Endpoints: []endpoint{{Port: metricsPort, Relabelings: []relabeling{
			{Action: "replace", Replacement: base, TargetLabel: "podwright_cluster"},
			{Action: "replace", SourceLabels: []string{"__meta_kubernetes_pod_label_" + notInLabel.ReplaceAllString(keys.Role, "_")}, TargetLabel: "podwright_role"},
		}}},
	})
	if err != nil || m.NoAlerts || cluster.Spec.Hibernate {
		return err
	}
	own := fmt.Sprintf("namespace=%q,podwright_cluster=%q", cluster.Namespace, base)
	matchers := strings.NewReplacer("$cluster", own, "$primary", fmt.Sprintf("%s,podwright_role=%q", own, cmp.Or(engine.Primary.PrimaryRole, "primary")))
	group := ruleGroup{Name: cluster.Namespace + "/" + base}
	for _, alert := range append(append(alerts, diskAlert(cluster)), m.backupAlerts(cluster)...) {
		group.Rules = append(group.Rules, rule{
			Alert: prefix + alert.Name, Expr: matchers.Replace(alert.Expr), For: alert.For,
			Labels:      map[string]string{"severity": alert.Severity, "namespace": cluster.Namespace, "podwright_cluster": base},
			Annotations: map[string]string{"summary": group.Name + ": " + alert.Summary},
		})
	}
	return addCustom(engine, kind.PrometheusRule, base, ruleFile{[]ruleGroup{group}})
}

// MonitorDeployment adds a PodMonitor for the port called metrics of one of an engine's Deployments.
func MonitorDeployment(cluster *model.Cluster, engine *model.Engine, name string) error {
	return addCustom(engine, kind.PodMonitor, name+".pods", podMonitor{
		Selector:  metav1.LabelSelector{MatchLabels: cluster.LabelKeys().DeploymentSelector(cluster.Name, name)},
		Endpoints: []endpoint{{Port: metricsPort, Relabelings: []relabeling{{Action: "replace", Replacement: naming.Base(cluster.Name), TargetLabel: "podwright_cluster"}}}},
	})
}

// diskAlert goes by the kubelet's figures.
func diskAlert(cluster *model.Cluster) Alert {
	pvcs := []string{naming.RepositoryClaim(cluster.Name)}
	for _, volume := range cluster.Spec.Volumes {
		pvcs = append(pvcs, strings.TrimSuffix(naming.Claim(cluster.Name, volume.Name, 0), "0")+"[0-9]+")
		for _, name := range volume.ClaimNames {
			pvcs = append(pvcs, regexp.QuoteMeta(name))
		}
	}
	ours := fmt.Sprintf("{namespace=%q,persistentvolumeclaim=~%q}", cluster.Namespace, strings.Join(pvcs, "|"))
	return Alert{
		Name: "DiskFilling", Expr: "kubelet_volume_stats_available_bytes" + ours + " / kubelet_volume_stats_capacity_bytes" + ours + " < 0.15",
		For: "5m", Severity: "warning", Summary: "PVC {{ $labels.persistentvolumeclaim }} is over 85% full",
	}
}

// backupAlerts go by kube-state-metrics' figures. A schedule that has never succeeded counts from when it was made.
func (m Metrics) backupAlerts(cluster *model.Cluster) []Alert {
	backup := ptr.Deref(cluster.Spec.Backup, model.Backup{})
	// A standby's schedules are suspended.
	if standby := cluster.Spec.Standby; backup.Schedule == "" || standby != nil && !standby.TakeOver {
		return nil
	}
	hours := period(backup.Schedule)
	if backup.IncrementalSchedule != "" {
		hours = min(hours, period(backup.IncrementalSchedule))
	}
	cronJobs := naming.CronJob(cluster.Name) + "|" + naming.IncrementalCronJob(cluster.Name)
	if backup.DifferentialSchedule != "" {
		hours, cronJobs = min(hours, period(backup.DifferentialSchedule)), cronJobs+"|"+naming.DifferentialCronJob(cluster.Name)
	}
	hours = cmp.Or(m.MaxBackupAgeHours, hours+12)
	ours := fmt.Sprintf("{namespace=%q,cronjob=~%q}", cluster.Namespace, cronJobs)
	return []Alert{{
		Name: "BackupOld", Expr: fmt.Sprintf("time() - (max(kube_cronjob_status_last_successful_time%s) or min(kube_cronjob_created%[1]s)) > %d * 3600", ours, hours),
		For: "5m", Severity: "warning", Summary: fmt.Sprintf("no scheduled backup has succeeded for %d hours", hours),
	}}
}

// period returns the hours in the day, week, month or year within which a schedule comes round.
func period(schedule string) int32 {
	const day, week, month, year = 24, 7 * 24, 31 * 24, 366 * 24
	fields := strings.Fields(schedule)
	names := func(i int) bool { return i < len(fields) && fields[i] != "*" && fields[i] != "?" }
	switch {
	case names(3) || schedule == "@yearly" || schedule == "@annually":
		return year
	case names(2) || schedule == "@monthly":
		return month
	case names(4) || schedule == "@weekly":
		return week
	}
	return day
}

func addCustom[S podMonitor | ruleFile](engine *model.Engine, k *kind.Kind, name string, spec S) error {
	return AddObject(engine, struct {
		metav1.PartialObjectMetadata
		Spec S `json:"spec"`
	}{metav1.PartialObjectMetadata{TypeMeta: k.Type(), ObjectMeta: metav1.ObjectMeta{Name: name}}, spec})
}

// AddObject lists one more object in an engine.
func AddObject[T any](engine *model.Engine, object T) error {
	text, err := json.Marshal(object)
	engine.Objects = append(engine.Objects, model.Object{JSON: text})
	return err
}
