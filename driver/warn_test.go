package driver

import (
	"context"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// warnings drains a recorder.
func warnings(recorder *events.FakeRecorder) []string {
	var got []string
	for len(recorder.Events) > 0 {
		if event, ok := strings.CutPrefix(<-recorder.Events, "Warning "); ok {
			got = append(got, event)
		}
	}
	return got
}

func TestAPodThatCannotStartEarnsOneWarning(t *testing.T) {
	recorder := events.NewFakeRecorder(10)
	r := reporter{events: recorder, object: &corev1.ConfigMap{}, conditions: &[]metav1.Condition{}}
	waiting := plan.Note{Status: plan.Progressing, Reason: "JobRunning", Message: "Job shop-backup is running"}
	member := plan.Note{Status: plan.Progressing, Reason: "MemberCannotStart", Message: "Pod shop-1: 0/3 nodes are available"}
	job := plan.Note{Status: plan.Progressing, Reason: "JobCannotStart", Message: `Job shop-backup: secret "s3" not found`}
	lost := plan.Note{Status: plan.Settled, Reason: "WritesLost", Message: "after a failover, shop-0 reports: 3 rows are lost"}
	for _, turn := range []struct {
		reason string
		notes  []plan.Note
		want   []string
	}{
		{"waiting is no alarm", []plan.Note{waiting}, nil},
		{"it need not be the first note", []plan.Note{waiting, member}, []string{"MemberCannotStart " + member.Message}},
		{"it is said once", []plan.Note{member}, nil},
		{"a Job has its own", []plan.Note{member, job}, []string{"JobCannotStart " + job.Message}},
		{"all is well", nil, nil},
		{"a remark waits until the conditions can remember it", []plan.Note{waiting, lost}, nil},
		{"it is said then", []plan.Note{lost}, []string{"WritesLost " + lost.Message}},
		{"and not again", []plan.Note{lost}, nil},
		{"it is said again when it comes back", []plan.Note{member}, []string{"MemberCannotStart " + member.Message}},
	} {
		r.outcome(plan.New(nil, turn.notes))
		if got := warnings(recorder); !slices.Equal(got, turn.want) {
			t.Errorf("%s: got %q, want %q", turn.reason, got, turn.want)
		}
	}
}

func TestAFalseFactEarnsOneWarningAndGoesWithItsFeature(t *testing.T) {
	cluster := &model.Cluster{Name: "shop", Namespace: "store", Spec: model.Spec{
		Image: "database:1", Volumes: []model.Volume{{Name: "data", Size: resource.MustParse("1Gi")}},
		Backup: &model.Backup{Repository: model.Location{S3: &model.S3{Bucket: "backups", Access: model.Access{SecretName: "s3"}}}},
	}}
	server, recorder := fake.NewFakeClient(), events.NewFakeRecorder(1000)
	var state model.State
	conditions := []metav1.Condition{
		{Type: "TheCallersOwn", Status: metav1.ConditionTrue}, {Type: "Upgraded", Status: metav1.ConditionTrue}, {Type: "Following", Status: metav1.ConditionTrue},
	}
	turns := func() {
		t.Helper()
		var err error
		if cluster.Engine, err = postgres.Engine(cluster, postgres.Options{}); err != nil {
			t.Fatal(err)
		}
		owner := Owner[model.State]{Object: &corev1.ConfigMap{}, Conditions: &conditions, Save: func(_ context.Context, s model.State) error {
			state = s
			return nil
		}}
		for range 4 {
			if _, err := (&Driver{Client: server, Events: recorder}).Cluster(t.Context(), podwright.Input{Cluster: cluster, State: state}, owner); err != nil {
				t.Fatal(err)
			}
		}
	}
	turns()
	var pods corev1.PodList
	if err := server.List(t.Context(), &pods); err != nil || len(pods.Items) == 0 {
		t.Fatalf("got %d Pods: %v", len(pods.Items), err)
	}
	pods.Items[0].Annotations["podwright.dev/facts"] = `{"conditions": {"Archiving": {"status": "False", "reason": "PushFailing", "message": "403"}}}`
	if err := server.Update(t.Context(), &pods.Items[0]); err != nil {
		t.Fatal(err)
	}
	turns()
	if got, want := warnings(recorder), []string{"PushFailing Archiving is false: shop-0: 403"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}

	cluster.Spec.Backup = nil
	turns()
	for kind, want := range map[string]bool{"Archiving": false, "BackedUp": false, "Upgraded": false, "Following": false, "TheCallersOwn": true} {
		if have := meta.FindStatusCondition(conditions, kind) != nil; have != want {
			t.Errorf("without its feature, having the condition %s is %t", kind, have)
		}
	}
}
