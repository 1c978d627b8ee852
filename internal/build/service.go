package build

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// Services returns all of a cluster's Services.
func Services(c *resolve.Resolved) ([]*corev1.Service, error) {
	generators := []func(*resolve.Resolved) (*corev1.Service, error){Peers, Primary, Replicas}
	if c.Engine.Primary.By == model.ByNone {
		generators = generators[:1]
	}
	if c.Engine.Primary.By == model.ByEndpoints {
		generators = append(generators, Leader)
	}
	for _, object := range c.Engine.AgentObjects {
		if object.Protect {
			generators = append(generators, func(c *resolve.Resolved) (*corev1.Service, error) {
				return resolve.Finish(c, headless(c, object.Name))
			})
		}
	}
	services := make([]*corev1.Service, len(generators))
	for i, generate := range generators {
		var err error
		if services[i], err = generate(c); err != nil {
			return nil, err
		}
	}
	more, err := memberServices(c)
	if err != nil {
		return nil, err
	}
	return slices.Concat(services, more), nil
}

// Peers returns the headless Service that gives each member a DNS name.
func Peers(c *resolve.Resolved) (*corev1.Service, error) {
	service := headless(c, c.PeerService())
	service.Spec.Selector = c.Selector()
	service.Spec.Ports = servicePorts(c, c.Engine.Ports)
	// A member must resolve its peers before it can become ready.
	service.Spec.PublishNotReadyAddresses = true
	return resolve.Finish(c, service)
}

// Primary returns the Service that leads to the primary.
func Primary(c *resolve.Resolved) (*corev1.Service, error) {
	if err := needPrimary(c); err != nil {
		return nil, err
	}
	name := c.PrimaryService()
	if c.Engine.Primary.By == model.ByEndpoints {
		// Headless, because kube-proxy does not forward to another Service's address. DNS hands it out.
		service := headless(c, name)
		service.Spec.Ports = servicePorts(c, clientPorts(c))
		return resolve.Finish(c, service)
	}
	service := clientService(c, name, &c.Spec.Services.Primary)
	service.Spec.Selector = c.RoleSelector(c.Engine.Primary.PrimaryRole)
	service.Spec.PublishNotReadyAddresses = c.RoutesByLabelAlone()
	return resolve.Finish(c, service)
}

// Replicas returns the Service that leads to the ready replicas.
func Replicas(c *resolve.Resolved) (*corev1.Service, error) {
	if err := needPrimary(c); err != nil {
		return nil, err
	}
	service := clientService(c, c.ReplicaService(), &c.Spec.Services.Replicas)
	service.Spec.Selector = c.RoleSelector(c.Engine.Primary.ReplicaRole)
	if c.SomeNeverPrimary() {
		// Those that never lead may be far behind on purpose, and have a Service of their own.
		service.Spec.Selector[c.Keys.Electable] = "true"
	}
	return resolve.Finish(c, service)
}

// Leader returns the Service whose Endpoints the engine's agent writes.
func Leader(c *resolve.Resolved) (*corev1.Service, error) {
	if err := needEndpointsForm(c); err != nil {
		return nil, err
	}
	// A selector would make Kubernetes overwrite the agent's lock.
	return resolve.Finish(c, clientService(c, naming.Scope(c.Name), &c.Spec.Services.Primary))
}

func needPrimary(c *resolve.Resolved) error {
	if by := c.Engine.Primary.By; by == model.ByNone {
		return field.Invalid(field.NewPath("engine", "primary", "by"), by, "this engine has no primary and no replicas: use the Service over all members")
	}
	return nil
}

func needEndpointsForm(c *resolve.Resolved) error {
	if by := c.Engine.Primary.By; by != model.ByEndpoints {
		return field.Invalid(field.NewPath("engine", "primary", "by"), by, "only an engine whose agent writes Endpoints has a leader Service")
	}
	return nil
}

func newService(c *resolve.Resolved, name string) *corev1.Service {
	return &corev1.Service{TypeMeta: kind.Service.Type(), ObjectMeta: c.Meta(kind.Service, name)}
}

func headless(c *resolve.Resolved, name string) *corev1.Service {
	service := newService(c, name)
	service.Spec.ClusterIP = corev1.ClusterIPNone
	return service
}

func clientService(c *resolve.Resolved, name string, options *model.Service) *corev1.Service {
	service := newService(c, name)
	resolve.Add(&service.ObjectMeta, options.Labels, options.Annotations)
	service.Spec = corev1.ServiceSpec{
		// Always spelt out, so that a Service that was exposed by hand is seen and closed again.
		Type:                     corev1.ServiceTypeClusterIP,
		Ports:                    servicePorts(c, clientPorts(c)),
		LoadBalancerSourceRanges: slices.Clone(options.LoadBalancerSourceRanges),
		ExternalTrafficPolicy:    options.ExternalTrafficPolicy,
		IPFamilies:               slices.Clone(options.IPFamilies),
	}
	spec := &service.Spec
	if options.Type != "" {
		spec.Type = options.Type
	}
	if options.Headless {
		spec.ClusterIP = corev1.ClusterIPNone
	}
	if len(spec.Ports) > 0 {
		spec.Ports[0].NodePort = options.NodePort
	}
	if options.LoadBalancerClass != nil {
		spec.LoadBalancerClass = ptr.To(*options.LoadBalancerClass)
	}
	if options.InternalTrafficPolicy != "" {
		spec.InternalTrafficPolicy = ptr.To(options.InternalTrafficPolicy)
	}
	if options.IPFamilyPolicy != "" {
		spec.IPFamilyPolicy = ptr.To(options.IPFamilyPolicy)
	}
	return service
}

func clientPorts(c *resolve.Resolved) []model.Port {
	return slices.DeleteFunc(slices.Clone(c.Engine.Ports), func(port model.Port) bool { return port.Internal })
}

func servicePorts(c *resolve.Resolved, ports []model.Port) []corev1.ServicePort {
	published := make([]corev1.ServicePort, len(ports))
	for i, port := range ports {
		published[i] = corev1.ServicePort{
			Name:     port.Name,
			Protocol: corev1.ProtocolTCP,
			Port:     port.Port,
			// By name, so that old and new Pods are both reached while a port changes.
			TargetPort:  intstr.FromString(port.InContainer()),
			AppProtocol: appProtocol(port),
		}
		if len(c.Names.Selector) > 0 && port.TargetPort == "" {
			// Someone else's Pods need not name their ports.
			published[i].TargetPort = intstr.FromInt32(port.Port)
		}
	}
	return published
}

func appProtocol(port model.Port) *string {
	if port.AppProtocol == "" {
		return nil
	}
	return &port.AppProtocol
}
