package validate

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func (c *Checker) probe(p *Path, probe *corev1.Probe, maxSuccesses int32) {
	if probe == nil {
		return
	}
	c.ExactlyOne(p, Given("exec", probe.Exec != nil), Given("httpGet", probe.HTTPGet != nil),
		Given("tcpSocket", probe.TCPSocket != nil), Given("grpc", probe.GRPC != nil))
	c.actions(p, probe.Exec, probe.HTTPGet, probe.TCPSocket)
	if probe.GRPC != nil {
		c.Port(p.Child("grpc").Child("port"), probe.GRPC.Port)
	}
	c.AtLeast(p.Child("initialDelaySeconds"), int64(probe.InitialDelaySeconds), 0)
	c.AtLeast(p.Child("timeoutSeconds"), int64(probe.TimeoutSeconds), 0)
	c.AtLeast(p.Child("periodSeconds"), int64(probe.PeriodSeconds), 0)
	c.Between(p.Child("successThreshold"), int64(probe.SuccessThreshold), 0, int64(maxSuccesses))
	c.AtLeast(p.Child("failureThreshold"), int64(probe.FailureThreshold), 0)
}

func (c *Checker) hook(p *Path, hook *corev1.LifecycleHandler) {
	if hook == nil {
		return
	}
	c.ExactlyOne(p, Given("exec", hook.Exec != nil), Given("httpGet", hook.HTTPGet != nil),
		Given("tcpSocket", hook.TCPSocket != nil), Given("sleep", hook.Sleep != nil))
	c.actions(p, hook.Exec, hook.HTTPGet, hook.TCPSocket)
}

func (c *Checker) actions(p *Path, exec *corev1.ExecAction, get *corev1.HTTPGetAction, socket *corev1.TCPSocketAction) {
	if exec != nil {
		if len(exec.Command) == 0 {
			c.Required(p.Child("exec").Child("command"), "list the program and its arguments")
		}
		c.Texts(p.Child("exec").Child("command"), exec.Command)
	}
	if get != nil {
		c.portOrName(p.Child("httpGet").Child("port"), get.Port)
		c.Allow(p.Child("httpGet").Child("path"), get.Path, OneLine)
		OneOf(c, p.Child("httpGet").Child("scheme"), get.Scheme, corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
	}
	if socket != nil {
		c.portOrName(p.Child("tcpSocket").Child("port"), socket.Port)
	}
}

func (c *Checker) portOrName(p *Path, port intstr.IntOrString) {
	if port.Type == intstr.Int {
		c.Port(p, port.IntVal)
	} else if port.Type != intstr.String || !isPortName(port.StrVal) {
		c.Invalid(p, port.StrVal, "use a port's name, or a number without quotes")
	}
}
