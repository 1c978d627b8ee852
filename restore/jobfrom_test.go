package restore_test

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright/golden"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/restore"
)

func fetch() restore.Task {
	return restore.Task{Name: "shop-restore", Namespace: "store", Container: "db", Command: []string{"fetch"}, Claims: map[string]string{"data": "data-shop-0"}}
}

const crowdedTemplate = `
metadata: {labels: {app: shop}, annotations: {example.com/scrape: "true"}}
spec:
  serviceAccountName: shop
  hostNetwork: true
  securityContext: {runAsUser: 999, fsGroup: 999}
  tolerations: [{key: database, operator: Exists}]
  affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: zone, labelSelector: {matchLabels: {app: shop}}}
      - {topologyKey: zone, labelSelector: {matchLabels: {app: cache}}}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: node, labelSelector: {matchLabels: {app: shop}}}]
  topologySpreadConstraints: [{maxSkew: 1, minDomains: 2, topologyKey: rack, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: shop}}}]
  initContainers: [{name: setup, image: setup}]
  containers:
  - {name: metrics, image: exporter}
  - name: db
    image: registry.example/db:1
    args: [serve]
    env: [{name: DATA, value: /data}, {name: BACKUP, value: latest}]
    ports: [{containerPort: 7000}]
    readinessProbe: {exec: {command: [ping]}}
    lifecycle: {preStop: {exec: {command: [stop]}}}
    resources: {limits: {memory: 1Gi}}
    securityContext: {readOnlyRootFilesystem: true}
    volumeMounts: [{name: data, mountPath: /data}, {name: logs, mountPath: /logs}, {name: tls, mountPath: /tls}, {name: backups, mountPath: /backups}]
  volumes: [{name: tls, secret: {secretName: tls}}, {name: backups, nfs: {server: nas, path: /}}, {name: unused, emptyDir: {}}]
`

func crowded() *corev1.PodTemplateSpec {
	template := &corev1.PodTemplateSpec{}
	return testcluster.Must(template, yaml.UnmarshalStrict([]byte(crowdedTemplate), template))
}

func TestJobFromKeepsOnlyWhatTheWorkNeeds(t *testing.T) {
	task := fetch()
	task.Volumes, task.Env = []string{"backups"}, []corev1.EnvVar{{Name: "BACKUP", Value: "monday $(DATA)"}}
	golden.Value(t, "testdata/from-a-template.yaml", testcluster.Must(restore.JobFrom(crowded(), task)))
}

func TestJobFromRefuses(t *testing.T) {
	for path, spoil := range map[string]func(*corev1.Container, *restore.Task){
		"container":                      func(_ *corev1.Container, task *restore.Task) { task.Container = "database" },
		"command":                        func(_ *corev1.Container, task *restore.Task) { task.Command = nil },
		"name":                           func(_ *corev1.Container, task *restore.Task) { task.Name = "shop.restore" },
		"claims[date]":                   func(_ *corev1.Container, task *restore.Task) { task.Claims["date"] = "a" },
		"volumes[0]":                     func(_ *corev1.Container, task *restore.Task) { task.Volumes = []string{"logs"} },
		"volumes[1]":                     func(_ *corev1.Container, task *restore.Task) { task.Volumes = []string{"tls", "data"} },
		"job.image":                      func(_ *corev1.Container, task *restore.Task) { task.Image = "Not an image" },
		"job.securityContext.privileged": func(c *corev1.Container, _ *restore.Task) { c.SecurityContext.Privileged = ptr.To(true) },
		"job.securityContext.runAsUser":  func(c *corev1.Container, _ *restore.Task) { c.SecurityContext.RunAsUser = ptr.To[int64](0) },
	} {
		template, task := crowded(), fetch()
		spoil(&template.Spec.Containers[1], &task)
		_, err := restore.JobFrom(template, task)
		testcluster.WantErrorAt(t, err, path)
	}
}

func BenchmarkJobFrom(b *testing.B) {
	for _, variables := range []int{10, 1000} {
		b.Run(fmt.Sprint(variables, " variables"), func(b *testing.B) {
			template := crowded()
			for i := range variables {
				template.Spec.Containers[1].Env = append(template.Spec.Containers[1].Env, corev1.EnvVar{Name: fmt.Sprint("V", i), Value: "text"})
			}
			for b.Loop() {
				testcluster.Must(restore.JobFrom(template, fetch()))
			}
		})
	}
}

func TestJobFromRefusesAFolderThatIsNamedAfterThePod(t *testing.T) {
	set, _, _ := testcluster.StatefulSet(0)
	main, task := &set.Spec.Template.Spec.Containers[0], fetch()
	main.Env = []corev1.EnvVar{{Name: "POD", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}}}
	main.VolumeMounts[0].SubPathExpr = "$(POD)"
	_, err := restore.JobFrom(&set.Spec.Template, task)
	testcluster.WantErrorAt(t, err, "claims[data]")

	task.Env = []corev1.EnvVar{{Name: "POD", Value: "shop-0"}}
	if _, err := restore.JobFrom(&set.Spec.Template, task); err != nil {
		t.Error(err)
	}
}
