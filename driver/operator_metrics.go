package driver

import (
	"errors"
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

func clusterGauge(name, help string, more ...string) *prometheus.GaugeVec {
	return prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "podwright_cluster_" + name, Help: help}, slices.Concat(seriesLabels, more))
}

var (
	seriesLabels = []string{"kind", "namespace", "name"}

	statusGauge     = clusterGauge("status", "1 for the cluster's status, and 0 for the other two.", "status")
	availableGauge  = clusterGauge("available", "1 while the cluster is known to be able to serve.")
	membersGauge    = clusterGauge("members", "The members that are wanted, and any other that still has a Pod.")
	readyGauge      = clusterGauge("ready_members", "The members that are ready.")
	backupGauge     = clusterGauge("last_backup_timestamp_seconds", "When the last good backup ended. It is absent while none is known.")
	reconciledGauge = clusterGauge("last_reconcile_timestamp_seconds", "When the operator last worked out the cluster's status.")
	failovers       = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "podwright_cluster_failovers_total", Help: "The changes of primary that no plan asked for, since this process became the leader.",
	}, seriesLabels)

	clusterMetrics = []*prometheus.MetricVec{
		statusGauge.MetricVec, availableGauge.MetricVec, membersGauge.MetricVec, readyGauge.MetricVec,
		backupGauge.MetricVec, reconciledGauge.MetricVec, failovers.MetricVec,
	}
)

// registerMetrics adds them to those that a manager serves. All of a program's operators share them.
var registerMetrics = sync.OnceValue(func() (err error) {
	for _, metric := range clusterMetrics {
		err = errors.Join(err, metrics.Registry.Register(metric))
	}
	return err
})

// series holds the labels of one resource's metrics.
type series prometheus.Labels

func seriesOf(kind string, key client.ObjectKey) series {
	return series{"kind": kind, "namespace": key.Namespace, "name": key.Name}
}

func (s series) show(status *Status) {
	labels, oneIf := prometheus.Labels(s), map[bool]float64{true: 1}
	for _, phase := range phases {
		statusGauge.MustCurryWith(labels).WithLabelValues(phase).Set(oneIf[phase == status.Phase])
	}
	availableGauge.With(labels).Set(oneIf[meta.IsStatusConditionTrue(status.Conditions, ConditionAvailable)])
	membersGauge.With(labels).Set(float64(status.Members))
	readyGauge.With(labels).Set(float64(status.Ready))
	reconciledGauge.With(labels).SetToCurrentTime()
	// A counter that began at 1 would hide the first failover from increase().
	failovers.With(labels).Add(0)
	if latest := status.Backups.Latest; latest != nil {
		backupGauge.With(labels).Set(float64(latest.Unix()))
	} else {
		backupGauge.Delete(labels)
	}
}

func (s series) countFailover() { failovers.With(prometheus.Labels(s)).Inc() }

func (s series) delete() {
	for _, metric := range clusterMetrics {
		metric.DeletePartialMatch(prometheus.Labels(s))
	}
}

// primaryHistory tells a failover from a switchover.
type primaryHistory struct {
	// name is that of the last primary that was seen ready.
	name string
	// handingOver says that a switchover's Job has been seen since, or with, that primary.
	handingOver bool
}

// failedOver takes the ready primary, if there is one, and reports whether it has changed unasked.
func (h *primaryHistory) failedOver(primary string, observed plan.Observation, cluster string) bool {
	hasJob := slices.ContainsFunc(objectsOf(observed, kind.Job), func(job plan.Object) bool {
		return job.GetName() == naming.Job(cluster, string(model.TaskSwitchover))
	})
	if h.handingOver = h.handingOver || hasJob; primary == "" {
		return false
	}
	unasked := h.name != "" && h.name != primary && !h.handingOver
	h.name, h.handingOver = primary, hasJob
	return unasked
}
