package model

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/validate"
)

func (c *checker) probeTimings(p *validate.Path, timings ProbeTimings) {
	c.AtLeast(p.Child("periodSeconds"), int64(timings.PeriodSeconds), 0)
	c.AtLeast(p.Child("timeoutSeconds"), int64(timings.TimeoutSeconds), 0)
	c.AtLeast(p.Child("failureThreshold"), int64(timings.FailureThreshold), 0)
}

// probesFit refuses timings that would have no probe to apply to.
func (c *checker) probesFit(cluster *Cluster) {
	main, probes := &cluster.Engine.Template.Spec.Containers[cluster.Engine.mainIndex()], cluster.Spec.Pod.Probes
	check := func(name string, timings ProbeTimings, probe *corev1.Probe) {
		if probe == nil && timings != (ProbeTimings{}) {
			c.Forbidden(validate.Top("spec").Child("pod").Child("probes").Child(name), "the engine has no "+name+" probe: remove this, or add one with an overlay")
		}
	}
	check("startup", probes.Startup, main.StartupProbe)
	check("liveness", probes.Liveness, main.LivenessProbe)
	check("readiness", probes.Readiness, main.ReadinessProbe)
}
