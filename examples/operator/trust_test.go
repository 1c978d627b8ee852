//go:build api

package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/naming"
)

// TestSafeDefaults runs an operator whose author has said nothing about tenants.
func TestSafeDefaults(t *testing.T) {
	s := startServer(t)
	const privileged = `pod: {priorityClassName: system-cluster-critical}`
	earlier, trusting := s.newTeam(t), s.startOperator("-tenant", "null")
	earlier.settled("shop", privileged)
	trusting.stop()
	process := s.startOperator()
	s.inParallel(map[string]func(*team){
		"a spec is a tenant's": func(m *team) {
			m.apply("shop", privileged)
			m.awaitPhase("shop", driver.ConditionBlocked, "a tenant may not")
		},
		"a cluster that was trusted keeps running": func(m *team) {
			m.namespace = earlier.namespace
			m.awaitPhase("shop", driver.ConditionBlocked, "the last valid spec stays in force until this is corrected: spec.pod.priorityClassName: Forbidden: a tenant may not")
			if pod := m.evict("shop-1")(); pod.Spec.PriorityClassName == "" {
				m.t.Error("the member has not returned as it was")
			}
		},
		"a neighbour has the cluster's names": aNeighbourWithItsNames,
		"an edited record chooses no Pod":     anEditedRecord,
		"passwords over kept data":            passwordsOverKeptData,
		"a restored namespace":                aRestoredNamespace,
		"a connection's Secret is another's":  aForeignConnection,
		"what kstatus and Argo CD read":       whatOthersRead,
		"metrics":                             func(m *team) { theMetricsFollow(m, process) },
		"the last backup's metric":            func(m *team) { theLastBackupIsAMetric(m, process) },
		"a new cluster is encrypted":          aNewClusterIsEncrypted,
		"an older cluster stays plain":        anOlderClusterStaysPlain,
		"a certificate is another's":          aForeignCertificate,
	})
}

func TestListedSecrets(t *testing.T) {
	s := startServer(t)
	s.startOperator("-tenant", "{secrets: [ok]}")
	m := s.newTeam(t)
	m.apply("pooled", `postgres: {pooler: {}}, credentials: {superuser-password: {name: admin-token, key: token}}`)
	m.awaitPhase("pooled", driver.ConditionBlocked, `have "admin-token" listed`)

	m.must(s.kube.Create(t.Context(), &corev1.Secret{ObjectMeta: m.meta("admin-credentials"), StringData: map[string]string{"token": "private"}}))
	m.apply("admin", ``)
	m.awaitPhase("admin", driver.ConditionBlocked, "a tenant may not use the Secret admin-credentials")

	pulling := func(secret string) string {
		return `overlays: [` + adding("ServiceAccount", "/imagePullSecrets", `[{name: `+secret+`}]`) + `]`
	}
	m.apply("pulling", pulling("registry"))
	if m.awaitPhase("pulling", driver.ConditionBlocked, `imagePullSecrets.Secret of ServiceAccount`); m.get("pulling-member", &corev1.ServiceAccount{}) == nil {
		t.Error("the ServiceAccount was made")
	}

	m.settled("shop", pulling("ok"))
	if got := fetch[corev1.ServiceAccount](m, "shop-member").ImagePullSecrets; len(got) != 1 {
		t.Errorf("a listed pull Secret gives %v", got)
	}
	m.edit(m.database("shop"), `spec: {labels: {team: a}}`)
	m.awaitPhase("shop", driver.ConditionSettled, "")
}

func aNeighbourWithItsNames(m *team) {
	foreign := func(name string) {
		m.must(m.kube.Create(m.t.Context(), &corev1.Pod{ObjectMeta: m.meta(name), Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "a", Image: "a"}}}}))
	}
	awaitRight := func(pod string, want bool) {
		m.eventually("the members' right over "+pod, func() error { return unless(m.membersMayPatch(m.namespace, "vault", pod) == want, !want) })
	}
	foreign("vault-0")
	foreign("vault-7")
	m.apply("vault", `hibernate: true, postgres: {pooler: {}}`)
	m.awaitPhase("vault", driver.ConditionBlocked, "Pod vault-0 belongs to someone else")
	awaitRight("vault-1", true)
	awaitRight("vault-0", false)
	awaitRight("vault-7", false)
	foreign("vault-1")
	awaitRight("vault-1", false)

	m.must(m.kube.Create(m.t.Context(), &corev1.PersistentVolumeClaim{ObjectMeta: m.meta("gitea-repository"), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}}))
	m.apply("gitea", `pod: {volumes: [{name: x, persistentVolumeClaim: {claimName: gitea-repository}}]}`)
	if m.awaitPhase("gitea", driver.ConditionBlocked, `have "gitea-repository" listed`); m.get("gitea-0", &corev1.Pod{}) == nil {
		m.t.Error("a member has mounted it")
	}
	m.apply("forger", `pod: {volumes: [{name: x, secret: {secretName: vault-authority}}]}`)
	m.awaitPhase("forger", driver.ConditionBlocked, `have "vault-authority" listed`)
}

func anEditedRecord(m *team) {
	m.settled("shop", ``)
	key := "podwright.dev/last-pod"
	// With a paused rollout, a member returns as the Pod that it had.
	m.edit(m.database("shop"), `spec: {image: newer, rollout: {paused: true}}`)
	m.eventually("the edit to be seen", func() error { return unless(m.status("shop").Phase != "", "no status") })
	if pod := m.evict("shop-2")(); pod.Spec.Containers[0].Image != "db" {
		m.t.Errorf("a true record gives the image %s", pod.Spec.Containers[0].Image)
	}

	claim := fetch[corev1.PersistentVolumeClaim](m, "data-shop-1")
	edited := strings.ReplaceAll(claim.Annotations[key], `"image":"db"`, `"image":"chosen"`)
	if edited == claim.Annotations[key] {
		m.t.Fatalf("the record is %q", edited)
	}
	patch, err := json.Marshal(tree{"metadata": tree{"annotations": tree{key: edited}}})
	m.must(errors.Join(err, m.kube.Patch(m.t.Context(), claim, client.RawPatch(types.MergePatchType, patch))))
	if pod := m.evict("shop-1")(); pod.Spec.Containers[0].Image != "newer" {
		m.t.Errorf("an edited record gives the image %s", pod.Spec.Containers[0].Image)
	}
}

func (m *team) awaitWarning(reason string) {
	m.t.Helper()
	m.eventually("the warning "+reason, func() error {
		var events eventsv1.EventList
		m.must(m.kube.List(m.t.Context(), &events, client.InNamespace(m.namespace)))
		return unless(slices.ContainsFunc(events.Items, func(e eventsv1.Event) bool { return e.Reason == reason && e.Type == corev1.EventTypeWarning }), "none")
	})
}

func passwordsOverKeptData(m *team) {
	m.settled("shop", `labels: {team: a}`)
	old := fetch[corev1.Secret](m, "shop-credentials")
	if old.Labels[naming.KeysFor("").Cluster] != "shop" || old.Labels["team"] != "a" {
		m.t.Errorf("the Secret has the labels %v", old.Labels)
	}
	if !strings.Contains(old.Annotations["argocd.argoproj.io/sync-options"], "Prune=false") {
		m.t.Error("Argo CD may take the Secret for one of an Application of the cluster's name, and prune it")
	}
	m.remove("shop")
	m.must(m.kube.Delete(m.t.Context(), old))
	m.apply("shop", ``)
	m.awaitPhase("shop", driver.ConditionBlocked, "create secret generic shop-credentials --from-literal=generate=true")

	// This fails if the operator has taken the name.
	m.must(m.kube.Create(m.t.Context(), &corev1.Secret{ObjectMeta: m.meta("shop-credentials"), StringData: map[string]string{"generate": "true"}}))
	m.awaitPhase("shop", driver.ConditionSettled, "")
	if made := fetch[corev1.Secret](m, "shop-credentials").Data; len(made) != len(old.Data) || len(made["owner-password"]) < 20 {
		m.t.Errorf("the Secret has %d keys, want the %d passwords", len(made), len(old.Data))
	}
	m.awaitWarning("NewPasswords")
}

const connected = `postgres: {connections: [{name: web}]}`

// aRestoredNamespace copies objects as Velero does, without their owners.
func aRestoredNamespace(source *team) {
	source.settled("shop", connected)
	m := source.newTeam(source.t)
	var secrets corev1.SecretList
	source.list("shop", &secrets)
	copies := []client.Object{fetch[corev1.ConfigMap](source, "shop-web-connection"), fetch[corev1.ConfigMap](source, "shop-files")}
	for i := range secrets.Items {
		copies = append(copies, &secrets.Items[i])
	}
	for _, obj := range copies {
		obj.SetNamespace(m.namespace)
		obj.SetResourceVersion("")
		obj.SetOwnerReferences(nil)
		m.must(m.kube.Create(m.t.Context(), obj))
	}
	m.settled("shop", connected)
	if data := fetch[corev1.Secret](m, "shop-web-connection").Data; !bytes.Contains(data["DATABASE_URL"], []byte("."+m.namespace+".")) {
		m.t.Errorf("the connection leads to %s", data["PGHOST"])
	}
	m.must(m.verifies("shop-primary." + m.namespace + ".svc"))
}

func aForeignConnection(m *team) {
	m.must(m.kube.Create(m.t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: m.namespace, Name: "shop-web-connection"}}))
	m.apply("shop", connected)
	m.awaitPhase("shop", driver.ConditionBlocked, "ForeignObject: the Secret shop-web-connection")
	if data := fetch[corev1.Secret](m, "shop-web-connection").Data; len(data) > 0 {
		m.t.Error("the operator has written to it")
	}
}
