package model

import (
	"math"
	"path"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

const (
	reservedDirectory = "/podwright"
	// maxQuantity also keeps an absurd exponent away from exact arithmetic, which would not finish.
	maxQuantity = 1e18
)

// container checks all but the name, which a task may leave out. An engine's container may leave out its image.
func (c *checker) container(p *place, container *corev1.Container, who author) {
	if who == byUser || container.Image != "" {
		c.need(p.child("image"), container.Image, imageName)
	}
	c.texts(p.child("command"), container.Command)
	c.texts(p.child("args"), container.Args)
	c.allow(p.child("workingDir"), container.WorkingDir, anyPath)
	for i := range container.Ports {
		port, at := &container.Ports[i], p.child("ports").index(i)
		c.allow(at.child("name"), port.Name, portName)
		c.port(at.child("containerPort"), port.ContainerPort)
		c.between(at.child("hostPort"), int64(port.HostPort), 0, math.MaxUint16)
		oneOf(c, at.child("protocol"), port.Protocol, corev1.ProtocolTCP, corev1.ProtocolUDP, corev1.ProtocolSCTP)
	}
	c.envFrom(p.child("envFrom"), container.EnvFrom)
	c.env(p.child("env"), container.Env)
	c.resources(p.child("resources"), &container.Resources)
	c.mounts(p.child("volumeMounts"), container.VolumeMounts, who)
	c.probe(p.child("livenessProbe"), container.LivenessProbe, 1)
	c.probe(p.child("readinessProbe"), container.ReadinessProbe, math.MaxInt32)
	c.probe(p.child("startupProbe"), container.StartupProbe, 1)
	if hooks := container.Lifecycle; hooks != nil {
		c.hook(p.child("lifecycle").child("postStart"), hooks.PostStart)
		c.hook(p.child("lifecycle").child("preStop"), hooks.PreStop)
	}
	oneOf(c, p.child("terminationMessagePolicy"), container.TerminationMessagePolicy,
		corev1.TerminationMessageReadFile, corev1.TerminationMessageFallbackToLogsOnError)
	c.pullPolicy(p.child("imagePullPolicy"), container.ImagePullPolicy)
	c.containerSecurity(p.child("securityContext"), container.SecurityContext)
}

func (c *checker) initContainers(list *place, containers []corev1.Container, who author) {
	for i := range containers {
		container, p := &containers[i], list.index(i)
		c.need(p.child("name"), container.Name, dnsLabel)
		c.container(p, container, who)
		probed := container.LivenessProbe != nil || container.ReadinessProbe != nil || container.StartupProbe != nil
		if !keepsRunning(container) && (probed || container.Lifecycle != nil) {
			c.forbidden(p, "an init container has no probes or lifecycle hooks: remove them, or make it a sidecar")
		}
	}
}

func keepsRunning(init *corev1.Container) bool {
	return ptr.Deref(init.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
}

func (c *checker) port(p *place, port int32) { c.between(p, int64(port), 1, math.MaxUint16) }

func (c *checker) pullPolicy(p *place, policy corev1.PullPolicy) {
	oneOf(c, p, policy, corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever)
}

func (c *checker) mounts(list *place, mounts []corev1.VolumeMount, who author) {
	for i := range mounts {
		mount, p := &mounts[i], list.index(i)
		c.need(p.child("name"), mount.Name, dnsLabel)
		c.mountPath(p.child("mountPath"), mount.MountPath, who)
		c.allow(p.child("subPath"), mount.SubPath, innerPath)
		c.allow(p.child("subPathExpr"), mount.SubPathExpr, innerPath)
		c.atMostOne(p, choice{"subPath", mount.SubPath != ""}, choice{"subPathExpr", mount.SubPathExpr != ""})
		if mount.MountPropagation != nil {
			needOneOf(c, p.child("mountPropagation"), *mount.MountPropagation,
				corev1.MountPropagationNone, corev1.MountPropagationHostToContainer, corev1.MountPropagationBidirectional)
		}
	}
}

func (c *checker) mountPath(p *place, mountPath string, who author) {
	c.need(p, mountPath, rootedPath)
	clean := path.Clean(mountPath)
	if clean == "/" {
		c.invalid(p, mountPath, "would hide the image: mount it in a directory such as /data")
	}
	if who == byUser && (clean == reservedDirectory || strings.HasPrefix(clean, reservedDirectory+"/")) {
		c.invalid(p, mountPath, "paths under "+reservedDirectory+" are reserved: mount it elsewhere")
	}
}

func (c *checker) resources(p *place, r *corev1.ResourceRequirements) {
	count := len(c.errs)
	for name, limit := range r.Limits {
		c.resource(p.child("limits").key(string(name)), name, limit)
	}
	for name, request := range r.Requests {
		at := p.child("requests").key(string(name))
		c.resource(at, name, request)
		limit, limited := r.Limits[name]
		switch {
		case !inRange(request) || !inRange(limit):
		case limited && request.Cmp(limit) > 0:
			c.invalid(at, spell(request), "is above the limit of "+spell(limit)+": lower it, or raise the limit")
		case mustEqualLimit(name) && (!limited || request.Cmp(limit) != 0):
			c.invalid(at, spell(request), "this resource cannot be overcommitted: set a limit of the same amount")
		}
	}
	c.sortFrom(count)
}

func mustEqualLimit(name corev1.ResourceName) bool {
	return strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix) ||
		strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}

func (c *checker) resource(p *place, name corev1.ResourceName, amount resource.Quantity) {
	inBytes := name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage
	known := inBytes || name == corev1.ResourceCPU ||
		isLabelKey(string(name)) && (strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix) || strings.Contains(string(name), "/"))
	switch {
	case !known:
		c.invalid(p, string(name), "use cpu, memory, ephemeral-storage, hugepages-<size> or a name such as example.com/device")
	case !inRange(amount):
		c.invalid(p, spell(amount), "use an amount from 0 to 1E")
	case inBytes && !amount.IsZero() && amount.AsApproximateFloat64() < 1<<14:
		c.invalid(p, spell(amount), "is a few bytes, as m means a thousandth: use a unit such as Mi or Gi")
	}
}

func inRange(q resource.Quantity) bool {
	value := q.AsApproximateFloat64()
	return value == 0 && q.IsZero() || value >= 1e-10 && value <= maxQuantity
}

// spell prints a quantity of any size in little time.
func spell(q resource.Quantity) string {
	if value := q.AsApproximateFloat64(); !(math.Abs(value) <= maxQuantity) {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return q.String()
}

func (c *checker) probe(p *place, probe *corev1.Probe, maxSuccesses int32) {
	if probe == nil {
		return
	}
	c.exactlyOne(p, choice{"exec", probe.Exec != nil}, choice{"httpGet", probe.HTTPGet != nil},
		choice{"tcpSocket", probe.TCPSocket != nil}, choice{"grpc", probe.GRPC != nil})
	c.actions(p, probe.Exec, probe.HTTPGet, probe.TCPSocket)
	if probe.GRPC != nil {
		c.port(p.child("grpc").child("port"), probe.GRPC.Port)
	}
	c.atLeast(p.child("initialDelaySeconds"), int64(probe.InitialDelaySeconds), 0)
	c.atLeast(p.child("timeoutSeconds"), int64(probe.TimeoutSeconds), 0)
	c.atLeast(p.child("periodSeconds"), int64(probe.PeriodSeconds), 0)
	c.between(p.child("successThreshold"), int64(probe.SuccessThreshold), 0, int64(maxSuccesses))
	c.atLeast(p.child("failureThreshold"), int64(probe.FailureThreshold), 0)
}

func (c *checker) hook(p *place, hook *corev1.LifecycleHandler) {
	if hook == nil {
		return
	}
	c.exactlyOne(p, choice{"exec", hook.Exec != nil}, choice{"httpGet", hook.HTTPGet != nil},
		choice{"tcpSocket", hook.TCPSocket != nil}, choice{"sleep", hook.Sleep != nil})
	c.actions(p, hook.Exec, hook.HTTPGet, hook.TCPSocket)
}

func (c *checker) actions(p *place, exec *corev1.ExecAction, get *corev1.HTTPGetAction, socket *corev1.TCPSocketAction) {
	if exec != nil {
		if len(exec.Command) == 0 {
			c.required(p.child("exec").child("command"), "list the program and its arguments")
		}
		c.texts(p.child("exec").child("command"), exec.Command)
	}
	if get != nil {
		c.portOrName(p.child("httpGet").child("port"), get.Port)
		c.allow(p.child("httpGet").child("path"), get.Path, oneLine)
		oneOf(c, p.child("httpGet").child("scheme"), get.Scheme, corev1.URISchemeHTTP, corev1.URISchemeHTTPS)
	}
	if socket != nil {
		c.portOrName(p.child("tcpSocket").child("port"), socket.Port)
	}
}

func (c *checker) portOrName(p *place, port intstr.IntOrString) {
	if port.Type == intstr.Int {
		c.port(p, port.IntVal)
	} else if port.Type != intstr.String || !isPortName(port.StrVal) {
		c.invalid(p, port.StrVal, "use a port's name, or a number without quotes")
	}
}
