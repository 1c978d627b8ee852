package generate

import (
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/plan"
)

// Shared returns the objects that belong to no single member and need no observation, in apply order.
// inUse lists the ServiceAccounts of the running members.
func Shared(c *resolve.Resolved, inUse []string) ([]plan.Object, error) {
	objects, err := Access(c, inUse)
	if err != nil {
		return nil, err
	}
	files, err := ConfigMap(c)
	if err != nil {
		return nil, err
	}
	objects = append(objects, files)
	services, err := Services(c)
	if err != nil {
		return nil, err
	}
	for _, service := range services {
		objects = append(objects, service)
	}
	budget, err := Budget(c)
	if err != nil {
		return nil, err
	}
	if budget != nil {
		objects = append(objects, budget)
	}
	return objects, nil
}
