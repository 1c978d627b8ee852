//go:build api

package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/examples/operator/api"
	"github.com/podwright/podwright/naming"
)

// noSuchDate passes the CRD, and only Go refuses it.
const noSuchDate = `{"spec":{"backup":{"repository":{"volume":{"size":"1Gi"}},"schedule":"0 0 30 2 *"}}}`

func (s *server) create(t *testing.T, name, fields string) *api.Database {
	t.Helper()
	must(t, s.kube.Create(t.Context(), database("default", name, smallSpec(t, fields))))
	return &api.Database{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: name}}
}

func (s *server) awaitStatus(db *api.Database, what string, done func(*driver.Status) bool) {
	s.t.Helper()
	s.await(db.Name+" "+what, func() bool {
		must(s.t, s.kube.Get(s.t.Context(), client.ObjectKeyFromObject(db), db))
		return db.Status.ObservedGeneration == db.Generation && done(&db.Status)
	})
}

func (s *server) awaitInvalid(db *api.Database, words string) {
	s.t.Helper()
	s.awaitStatus(db, "to be refused for "+words, func(status *driver.Status) bool {
		blocked := meta.FindStatusCondition(status.Conditions, driver.ConditionBlocked)
		return status.Phase == driver.ConditionBlocked && blocked.Reason == "Invalid" && strings.Contains(blocked.Message, words)
	})
}

func (s *server) awaitGone(db *api.Database) {
	s.t.Helper()
	s.await(db.Name+" to go", func() bool {
		return apierrors.IsNotFound(s.kube.Get(s.t.Context(), client.ObjectKeyFromObject(db), &api.Database{}))
	})
}

func own(db *api.Database) client.MatchingLabels { return naming.KeysFor("").ClusterSelector(db.Name) }

// loseMembers deletes every Pod, and waits for all to be back.
func (s *server) loseMembers(db *api.Database) {
	s.t.Helper()
	must(s.t, s.kube.DeleteAllOf(s.t.Context(), &corev1.Pod{}, client.InNamespace(db.Namespace), own(db)))
	s.awaitStatus(db, "to be unavailable", func(status *driver.Status) bool {
		return status.Ready == 0 && meta.IsStatusConditionFalse(status.Conditions, driver.ConditionAvailable)
	})
	s.awaitStatus(db, "to be back", func(status *driver.Status) bool {
		s.startPods()
		return status.Ready == 3 && meta.IsStatusConditionTrue(status.Conditions, driver.ConditionAvailable)
	})
}

func (s *server) forgetLastValid(db *api.Database) {
	must(s.t, s.kube.Status().Patch(s.t.Context(), db, client.RawPatch(types.MergePatchType, []byte(`{"status":{"lastValidSpec":null}}`))))
}

func (s *server) requireOnlyClaims(t *testing.T, db *api.Database) {
	t.Helper()
	var pods corev1.PodList
	var claims corev1.PersistentVolumeClaimList
	must(t, s.kube.List(t.Context(), &pods, own(db)))
	must(t, s.kube.List(t.Context(), &claims, own(db)))
	if len(pods.Items) != 0 || len(claims.Items) != 3 || claims.Items[0].DeletionTimestamp != nil {
		t.Errorf("%d Pods and %d PVCs are left, want 0 and 3", len(pods.Items), len(claims.Items))
	}
}

func theLastValidSpecStaysInForce(t *testing.T, s *server) {
	db := s.create(t, "typo", `claims: {whenDeleted: Delete}, config: {work_mem: 8MB}`)
	s.awaitSettled()
	s.patch(db, noSuchDate)
	s.awaitInvalid(db, "the last valid spec stays in force until this is corrected: spec.backup.schedule")
	service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: db.Namespace, Name: naming.PrimaryService(db.Name)}}
	must(t, s.kube.Delete(t.Context(), service))
	s.loseMembers(db)
	must(t, s.kube.Get(t.Context(), client.ObjectKeyFromObject(service), service))

	// The preset refuses these, in more words than a condition can hold.
	var settings []string
	for i := range 400 {
		settings = append(settings, fmt.Sprintf(`"a setting that cannot be, number %d":"x"`, i))
	}
	s.patch(db, `{"spec":{"claims":null,"config":{`+strings.Join(settings, ",")+`}}}`)
	s.awaitInvalid(db, "spec.config[")
	must(t, s.kube.Delete(t.Context(), db))
	s.awaitGone(db)
	// The invalid edit took whenDeleted back.
	s.requireOnlyClaims(t, db)
}

// withoutARecord stands for a resource that was invalid already when the operator was upgraded.
func withoutARecord(t *testing.T, s *server) {
	db := s.create(t, "unrecorded", ``)
	s.awaitSettled()
	// Claims record their Pods from the first stop or failover on.
	s.patch(db, `{"spec":{"primary":0}}`)
	s.awaitSettled()
	s.patch(db, noSuchDate)
	s.awaitInvalid(db, "the last valid spec")
	s.forgetLastValid(db)
	s.awaitInvalid(db, "the members are kept running")
	s.loseMembers(db)

	s.patch(db, `{"spec":{"config":{"no such name":"x"}}}`)
	s.awaitInvalid(db, "spec.config[")
	for _, condition := range db.Status.Conditions {
		if condition.Reason != "Invalid" && condition.Status != metav1.ConditionUnknown || db.Status.Ready != 0 || db.Status.Primary != "" {
			t.Errorf("without an engine nothing is known, but the status is %+v", db.Status)
		}
	}
	must(t, s.kube.Delete(t.Context(), db))
	s.awaitGone(db)
	s.requireOnlyClaims(t, db)
}

func aResourceThatWasNeverValidGoes(t *testing.T, s *server) {
	db := s.create(t, "never", `config: {"no such name": x}`)
	s.awaitInvalid(db, "spec.config[")
	// An earlier operator added its finalizer before it knew.
	s.patch(db, `{"metadata":{"finalizers":["example.podwright.dev/teardown"]}}`)
	must(t, s.kube.Delete(t.Context(), db))
	s.awaitGone(db)
}

func keptClaimsWaitForNoBootstrap(t *testing.T, s *server) {
	db := s.create(t, "again", ``)
	s.awaitSettled()
	must(t, s.kube.Delete(t.Context(), db))
	s.awaitGone(db)
	const bootstrap = `bootstrap: {repository: {s3: {bucket: old, secretName: long-gone}}}`
	s.create(t, "again", bootstrap)
	s.awaitSettled()

	fresh := s.create(t, "fresh", bootstrap)
	s.awaitStatus(fresh, "to wait", func(status *driver.Status) bool {
		return strings.Contains(meta.FindStatusCondition(status.Conditions, driver.ConditionProgressing).Message, "long-gone")
	})
	must(t, s.kube.Delete(t.Context(), fresh))
	s.awaitGone(fresh)
}

// awaitRest outwaits the turn that follows each write, which would hide a missing watch.
func (s *server) awaitRest(operator *process) {
	last := 0
	s.await("the operator to rest", func() bool {
		time.Sleep(time.Second)
		before := last
		last = operator.metric("controller_runtime_reconcile_total")
		return last == before
	})
}

func aCordonWakesTheCluster(t *testing.T, s *server, operator *process) {
	db, node := s.create(t, "drained", ``), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "worker"}}
	must(t, s.kube.Create(t.Context(), node))
	s.awaitSettled()
	primary := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: db.Namespace, Name: naming.Member(db.Name, 0)}}
	must(t, s.kube.SubResource("binding").Create(t.Context(), primary, &corev1.Binding{ObjectMeta: primary.ObjectMeta, Target: corev1.ObjectReference{Name: node.Name}}))
	s.awaitStatus(db, "to know its node", func(status *driver.Status) bool { return status.State.Nodes == node.Name })
	s.awaitRest(operator)
	s.patch(node, `{"spec":{"unschedulable":true}}`)
	s.awaitStatus(db, "to hand over", func(status *driver.Status) bool { return status.Phase != driver.ConditionSettled })
}

func aLongNamesClaimsAreWatched(t *testing.T, s *server, operator *process) {
	db := s.create(t, strings.Repeat("long.", 12)+"name", `labels: {team: a}`)
	s.awaitSettled()
	s.awaitRest(operator)
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: db.Namespace, Name: naming.Claim(db.Name, "data", 1)}}
	s.patch(claim, `{"metadata":{"labels":{"team":"b"}}}`)
	s.await("the label to be put back", func() bool {
		must(t, s.kube.Get(t.Context(), client.ObjectKeyFromObject(claim), claim))
		return claim.Labels["team"] == "a"
	})
}
