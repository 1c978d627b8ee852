package build_test

import (
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/model"
)

func TestPodsAskForAzuresWorkloadIdentity(t *testing.T) {
	const label = "azure.workload.identity/use"
	identity := model.Access{WorkloadIdentity: true}
	for _, c := range []struct {
		reason string
		access model.Access
		tenant *model.Tenant
		want   string
	}{
		{"an identity", identity, nil, "true"},
		{"a key", model.Access{SecretName: "keys"}, nil, ""},
		{"a tenant", identity, &model.Tenant{}, ""},
		{"a tenant who may have it", identity, &model.Tenant{Keys: []string{label}}, "true"},
	} {
		cluster := testcluster.Postgres(postgres.Options{BackupTool: postgres.BarmanCloud}, func(cluster *model.Cluster) {
			cluster.Environment.Tenant = c.tenant
			cluster.Spec.Backup.Repository = model.Location{Azure: &model.Azure{Account: "store", Container: "backups", Access: c.access}}
		})
		var got []string
		for _, obj := range testcluster.Must(podwright.Render(cluster, podwright.Options{})) {
			switch obj := obj.(type) {
			case *corev1.Pod:
				got = append(got, obj.Labels[label])
			case *batchv1.CronJob:
				got = append(got, obj.Spec.JobTemplate.Spec.Template.Labels[label])
			}
		}
		if len(got) != 4 || got[0] != c.want || got[3] != c.want {
			t.Errorf("%s: the members and the backup have %q, want %q", c.reason, got, c.want)
		}
	}
}
