package generate

import (
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/plan"
)

// Shared returns the objects that belong to no single member and need no observation, in apply order.
func Shared(c *resolve.Resolved) ([]plan.Object, error) {
	objects, err := Access(c)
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
