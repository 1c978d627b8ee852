package build

import (
	"cmp"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// memberServices returns the Services that lead to members whatever their role: to all, to each group, and to each one.
func memberServices(c *resolve.Resolved) ([]*corev1.Service, error) {
	var services []*corev1.Service
	add := func(name string, options *model.Service) map[string]string {
		service := clientService(c, name, options)
		service.Spec.Selector = c.Selector()
		services = append(services, service)
		return service.Spec.Selector
	}
	if c.HasAllService() {
		add(naming.AllService(c.Name), cmp.Or(c.Spec.Services.All, &model.Service{}))
	}
	for i := range c.Spec.Groups {
		group := &c.Spec.Groups[i]
		add(naming.GroupService(c.Name, group.Name), &group.Service)[c.Keys.Group] = group.Name
	}
	if each := c.Spec.Services.PerMember; each != nil {
		for member := range c.Members {
			options := *each
			if options.NodePort != 0 {
				options.NodePort += member
			}
			add(naming.Member(c.Name, member), &options)[c.Keys.Member] = strconv.Itoa(int(member))
		}
	}
	for i, service := range services {
		var err error
		if services[i], err = resolve.Finish(c, service); err != nil {
			return nil, err
		}
	}
	return services, nil
}
