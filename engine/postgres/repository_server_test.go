package postgres_test

import (
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/restore"
)

const servedBackups = "backup: {repository: {volume: {claimName: backups, accessMode: ReadWriteOnce}}, schedule: '@daily', verifySchedule: '@daily'}\n"

func shopWith(t *testing.T, spec string) *model.Cluster {
	t.Helper()
	cluster := shop()
	if err := yaml.UnmarshalStrict([]byte(spec), &cluster.Spec); err != nil {
		t.Fatal(err)
	}
	cluster.Engine = mustEngine(t, cluster, postgres.Options{})
	return cluster
}

func podSpecOf(obj plan.Object) *corev1.PodSpec {
	switch obj := obj.(type) {
	case *corev1.Pod:
		return &obj.Spec
	case *batchv1.Job:
		return &obj.Spec.Template.Spec
	case *batchv1.CronJob:
		return &obj.Spec.JobTemplate.Spec.Template.Spec
	case *appsv1.Deployment:
		return &obj.Spec.Template.Spec
	}
	return &corev1.PodSpec{}
}

func TestOnlyTheServerMountsAReadWriteOnceRepository(t *testing.T) {
	for _, source := range []string{"", ", cluster: other", ", repository: {volume: {claimName: backups, path: old}}"} {
		cluster := shopWith(t, servedBackups+"restore: {enabled: true, id: 1"+source+"}")
		var mounting []string
		for _, obj := range testcluster.Must(build.Everything(testcluster.Must(resolve.Cluster(cluster)))) {
			if slices.ContainsFunc(podSpecOf(obj).Volumes, func(v corev1.Volume) bool {
				return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == "backups"
			}) {
				mounting = append(mounting, obj.GetName())
			}
		}
		if !slices.Equal(mounting, []string{"shop-repository"}) {
			t.Errorf("with the source %q, the PVC is mounted by %q", source, mounting)
		}
	}
}

func TestTheRepositoryServerOutlastsTheMembers(t *testing.T) {
	objects := testcluster.Must(podwright.Render(shopWith(t, servedBackups+"hibernate: true"), podwright.Options{Workload: podwright.StatefulSet}))
	if !slices.ContainsFunc(objects, func(obj plan.Object) bool {
		server, is := obj.(*appsv1.Deployment)
		return is && *server.Spec.Replicas == 1
	}) {
		t.Error("nothing would take the primary's last WAL")
	}
}

func TestATenantServesOnlyAListedPVC(t *testing.T) {
	for pvc, allowed := range map[string]bool{"backups": true, "other": false} {
		cluster := shopWith(t, servedBackups)
		cluster.Environment.Tenant = &model.Tenant{Claims: []string{pvc}}
		cluster.Engine = mustEngine(t, cluster, postgres.Options{})
		if _, err := podwright.Render(cluster, podwright.Options{}); (err == nil) != allowed || err != nil && !strings.Contains(err.Error(), "claims") {
			t.Errorf("with %s listed: %v", pvc, err)
		}
	}
}

func TestABootstrapGoesToTheNodeThatServesItsSource(t *testing.T) {
	var labels map[string]string
	for _, obj := range testcluster.Must(podwright.Render(shopWith(t, servedBackups), podwright.Options{})) {
		if server, is := obj.(*appsv1.Deployment); is {
			labels = server.Spec.Template.Labels
		}
	}
	job := testcluster.Must(restore.Job(shopWith(t, "bootstrap: {repository: {volume: {claimName: backups, accessMode: ReadWriteOnce}}}"), 0))
	wanted := job.Spec.Template.Spec.Affinity.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution[0].PodAffinityTerm.LabelSelector.MatchLabels
	if key := "podwright.dev/serves"; len(wanted) != 1 || wanted[key] != "backups" || labels[key] != "backups" {
		t.Errorf("the Job looks for %v, and the server has %v", wanted, labels)
	}
}
