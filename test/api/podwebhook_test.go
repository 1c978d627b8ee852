package api_test

import (
	"encoding/json"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/podspec"
)

// servePodWebhook mutates the Pods and Jobs that are created in one namespace, from a server on loopback.
// It returns once a dry run of probe has reached that server.
func servePodWebhook(t *testing.T, probe client.Object, mutate func(object []byte) (patch []byte, err error)) {
	t.Helper()
	reached := make(chan struct{}, 1)
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		select {
		case reached <- struct{}{}:
		default:
		}
		patch, err := mutate(review.Request.Object.Raw)
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true, Patch: patch, PatchType: new(admissionv1.PatchTypeJSONPatch)}
		if err := json.NewEncoder(w).Encode(review); err != nil {
			t.Log(err)
		}
	}))
	t.Cleanup(server.Close)

	webhook := registrationv1.MutatingWebhook{
		Name: "pods.test.example",
		ClientConfig: registrationv1.WebhookClientConfig{
			URL:      &server.URL,
			CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
		},
		NamespaceSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{"kubernetes.io/metadata.name": probe.GetNamespace()}},
		SideEffects:             new(registrationv1.SideEffectClassNone),
		TimeoutSeconds:          new(int32(30)),
		AdmissionReviewVersions: []string{"v1"},
	}
	for _, target := range (podspec.Hook{}).Targets() {
		rule := registrationv1.RuleWithOperations{Rule: registrationv1.Rule{
			APIGroups: []string{target.Group}, APIVersions: []string{target.Version}, Resources: []string{target.Resource},
		}}
		for _, operation := range target.Operations {
			rule.Operations = append(rule.Operations, registrationv1.OperationType(operation))
		}
		webhook.Rules = append(webhook.Rules, rule)
	}
	registration := &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: probe.GetNamespace()},
		Webhooks:   []registrationv1.MutatingWebhook{webhook},
	}
	if err := kube.Create(t.Context(), registration); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); len(reached) == 0; time.Sleep(100 * time.Millisecond) {
		if err := kube.Create(t.Context(), probe.DeepCopyObject().(client.Object), client.DryRunAll); time.Now().After(deadline) {
			t.Fatalf("the API server never called the webhook: %v", err)
		}
	}
}
