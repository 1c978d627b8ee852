package driver

import (
	"bytes"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/model"
)

func TestARolesPasswordIsGeneratedOnce(t *testing.T) {
	withBench(t, func(b *bench) {
		options := postgres.Options{Roles: []postgres.Role{{Name: "jobs", GeneratePassword: true}}}
		b.Model = func(db *database, cluster *model.Cluster) (err error) {
			cluster.Spec = db.Spec
			cluster.Engine, err = postgres.Engine(cluster, options)
			return err
		}
		b.rest()
		first := stored[corev1.Secret](b, "shop.jobs-password").Data["password"]

		options.Roles = append(options.Roles, postgres.Role{Name: "reporting"})
		options.Connections = []postgres.Connection{{Name: "reports", Role: "reporting"}}
		b.edit(func(spec *model.Spec) { spec.Labels = map[string]string{"edited": "once"} })
		b.rest()
		added := stored[corev1.Secret](b, "shop.reporting-password")
		password := added.Data["password"]
		if len(first) == 0 || bytes.Equal(password, first) || !bytes.Equal(stored[corev1.Secret](b, "shop-reports-connection").Data["PGPASSWORD"], password) {
			b.t.Error("want a password for each role, and the second in its connection")
		}

		b.must(b.kube.Delete(b.t.Context(), added))
		b.edit(func(spec *model.Spec) { spec.Labels["edited"] = "twice" })
		b.rest()
		b.require(ConditionBlocked, "create secret generic shop.reporting-password --from-literal=generate=true")
		b.createSecret(added.Name, consent)
		b.rest()
		if made := stored[corev1.Secret](b, added.Name).Data["password"]; len(made) == 0 || bytes.Equal(made, password) {
			b.t.Error("want a new password on request")
		}
	})
}
