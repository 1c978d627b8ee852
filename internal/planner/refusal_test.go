package planner_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

func TestNextRefusesWhatMustNotChange(t *testing.T) {
	by := func(form model.PrimaryForm) func(*model.Cluster) {
		return func(c *model.Cluster) { c.Engine.Primary.By = form }
	}
	for _, test := range []struct {
		field  string
		from   model.PrimaryForm
		change func(*model.Cluster)
	}{
		{"engine.name", model.ByLabel, func(c *model.Cluster) { c.Engine.Name, c.Engine.Primary.PrimaryRole = "other", "leader" }},
		{"environment.labelDomain", model.ByLabel, func(c *model.Cluster) { c.Environment.LabelDomain = "example.test" }},
		{"engine.primary.by", model.ByLabel, by(model.ByEndpoints)},
		{"engine.primary.by", model.ByLabel, by(model.ByCaller)},
		{"engine.primary.by", model.ByEndpoints, by(model.ByLabel)},
		{"engine.primary.by", model.ByCaller, by(model.ByLabel)},
		{"environment.encrypt", model.ByLabel, func(c *model.Cluster) { c.Engine.OptionalTLS, c.Environment.Encrypt = true, true }},
		{"spec.tls", model.ByLabel, func(c *model.Cluster) { c.Engine.TLSNeedsStop, c.Spec.TLS = true, &model.TLS{SecretName: "tls"} }},
	} {
		t.Run(test.field+" from "+string(test.from), func(t *testing.T) {
			r := run(t, plain(test.from))
			test.change(r.cluster)
			result := r.next(plan.Blocked)
			if requireNote(t, result, "ChangeRefused", test.field); result.Primary != "shop-0" || result.Ready != 3 {
				t.Errorf("the primary is %q, and %d members are ready", result.Primary, result.Ready)
			}
		})
	}
}

func TestNextLetsTLSChangeInHibernation(t *testing.T) {
	r := run(t, plain(model.ByLabel, func(c *model.Cluster) { c.Engine.TLSNeedsStop = true }))
	r.cluster.Spec.TLS, r.cluster.Spec.Hibernate = &model.TLS{SecretName: "tls"}, true
	r.next(plan.Progressing, "Patch PersistentVolumeClaim data-shop-0", "Delete Pod shop-1", "Delete Pod shop-2")
	r.remove("shop-0", "shop-1", "shop-2")
	r.cluster.Spec.Hibernate = false
	r.next(plan.Progressing, "Create Pod shop-0")
}

func TestNextPutsBackThePrimarysFileWithoutTakingThatForAChange(t *testing.T) {
	r := run(t, plain(model.ByCaller))
	delete(live[*corev1.ConfigMap](r, "shop-files").Data, "primary")
	r.next(plan.Progressing, "Apply ConfigMap shop-files")
}
