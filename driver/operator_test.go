package driver_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
	"sigs.k8s.io/yaml"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/driver"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestAnOperatorValidatesForAWebhook(t *testing.T) {
	webhook := driver.Operator[*store]{
		Model: func(s *store, cluster *model.Cluster) (err error) {
			cluster.Spec = s.Spec
			cluster.Engine, err = postgres.Engine(cluster, postgres.Options{})
			return err
		},
		Status: func(s *store) *driver.Status { return &s.Status },
	}.Webhook()
	const (
		valid   = `image: db, volumes: [{name: data, size: 1Gi}]`
		withWAL = `image: db, volumes: [{name: data, size: 1Gi}, {name: wal, size: 1Gi}]`
		typo    = `, config: {"no such name": x}`
		endless = `, pod: {resources: {requests: {cpu: "1e-1000000000"}}}`
	)
	toJSON := func(text string) []byte {
		data, err := yaml.YAMLToJSON([]byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	for _, test := range []struct{ reason, lastValid, old, spec, refusal, warning string }{
		{reason: "a valid spec", spec: valid},
		{reason: "a preset's fault", spec: valid + typo, refusal: "spec.config"},
		{reason: "a tenant's wish", spec: valid + `, pod: {serviceAccountName: operator}`, refusal: "a tenant may not"},
		{reason: "an idle overlay", spec: valid + `, overlays: [{target: {name: none}, operations: [{op: remove, path: /spec}]}]`, warning: "matches none"},
		{reason: "a new data volume", old: valid, spec: withWAL, refusal: "cannot be added"},
		{reason: "the same, by way of an invalid spec", lastValid: valid, old: withWAL + typo, spec: withWAL, refusal: "cannot be added"},
		{reason: "taking an invalid spec back", lastValid: valid, old: withWAL + typo, spec: valid},
		{reason: "a first valid spec", old: valid + typo, spec: withWAL},
		{reason: "a quantity that would take minutes to parse", spec: valid + endless, refusal: "spec.pod.resources.requests[cpu]"},
		{reason: "a number that Go cannot hold", spec: valid + `, members: 9999999999`, refusal: "spec.members"},
		{reason: "correcting a stored spec that does not decode", lastValid: valid, old: withWAL + endless, spec: valid},
		{reason: "its metadata", old: valid + endless, spec: valid + endless},
		{reason: "an invalid spec's metadata", old: valid + typo, spec: valid + typo},
	} {
		last := []byte(`""`)
		if test.lastValid != "" {
			last, _ = json.Marshal(string(toJSON("{" + test.lastValid + "}")))
		}
		raw := func(spec string) runtime.RawExtension {
			return runtime.RawExtension{Raw: toJSON(`{apiVersion: example.com/v1, kind: Store, metadata: {name: shop}, spec: {` + spec + `}, status: {lastValidSpec: ` + string(last) + `}}`)}
		}
		request := admissionv1.AdmissionRequest{Operation: admissionv1.Create, Object: raw(test.spec)}
		if test.old != "" {
			request.Operation, request.OldObject = admissionv1.Update, raw(test.old)
		}
		response := webhook.Handle(t.Context(), admission.Request{AdmissionRequest: request})
		if response.Allowed != (test.refusal == "") || !strings.Contains(response.Result.Message, test.refusal) ||
			!strings.Contains(strings.Join(response.Warnings, " "), test.warning) {
			t.Errorf("%s: got %v and %q", test.reason, response.Result, response.Warnings)
		}
	}
}

func TestWhatATurnCannotWorkOutIsUnknown(t *testing.T) {
	var outage error
	server := fake.NewClientBuilder().WithInterceptorFuncs(interceptor.Funcs{
		List: func(ctx context.Context, c client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			return errors.Join(outage, c.List(ctx, list, options...))
		},
	}).Build()
	conditions := []metav1.Condition{{Type: "Available", Status: "True"}, {Type: "BackedUp", Status: "True"}, {Type: "Restored", Status: "True"}, {Type: "Billed", Status: "True"}}
	owner := driver.Owner[model.State]{Conditions: &conditions, Save: func(context.Context, model.State) error { return nil }}
	input := podwright.Input{Cluster: testcluster.Custom(model.ByLabel)}
	turn := func(want string) (driver.ClusterResult, error) {
		t.Helper()
		result, err := (&driver.Driver{Client: server}).Cluster(t.Context(), input, owner)
		var got []string
		for _, kind := range []string{"Available", "BackedUp", "Restored", "Billed"} {
			if condition := meta.FindStatusCondition(conditions, kind); condition != nil {
				got = append(got, kind+"="+string(condition.Status))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("got %v and %v, want %s", got, err, want)
		}
		return result, err
	}

	outage = errors.New("the server is away")
	if _, err := turn("Available=Unknown BackedUp=Unknown Restored=Unknown Billed=True"); !errors.Is(err, outage) {
		t.Errorf("got %v", err)
	}
	outage, input.Cluster.Spec.Image = nil, ""
	if _, err := turn("Available=False BackedUp=Unknown Restored=Unknown Billed=True"); !errors.Is(err, reconcile.TerminalError(nil)) {
		t.Errorf("an invalid spec gives %v", err)
	}
	input.Deleting = true
	if result, err := turn("Available=False BackedUp=Unknown Restored=Unknown Billed=True"); err != nil || result.Status != plan.Settled {
		t.Errorf("its teardown gives %v\n%s", err, result.Text())
	}
	input.Cluster.Spec.Image = "store"
	if _, err := turn("Available=False Billed=True"); err != nil {
		t.Error(err)
	}
}
