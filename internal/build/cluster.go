// Package build makes every object of a resolved cluster, with one file for each kind. It knows nothing of
// plans. The public generators wrap it, and Render and Next call it directly, so that a cluster is
// validated once for each call.
package build

import (
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/plan"
)

// Shared returns the ConfigMap and the Services, which belong to no single member and need no observation. They come after [Access].
func Shared(c *resolve.Resolved) ([]plan.Object, error) {
	files, err := ConfigMap(c)
	if err != nil {
		return nil, err
	}
	objects := []plan.Object{files}
	services, err := Services(c)
	if err != nil {
		return nil, err
	}
	for _, service := range services {
		objects = append(objects, service)
	}
	return objects, nil
}

// SteadyState returns every object of a running cluster that needs no observation, in apply order.
// The members are bare Pods and their PVCs, or one StatefulSet.
func SteadyState(c *resolve.Resolved, asSet bool) ([]plan.Object, error) {
	objects, err := Access(c, nil)
	if err != nil {
		return nil, err
	}
	shared, err := Shared(c)
	if err != nil {
		return nil, err
	}
	objects = append(objects, shared...)
	pdbs, err := PDBs(c, c.Members, true)
	if err != nil {
		return nil, err
	}
	for _, pdb := range pdbs {
		objects = append(objects, pdb)
	}
	if repository, err := RepositoryPVC(c); err != nil {
		return nil, err
	} else if repository != nil {
		objects = append(objects, repository)
	}
	if objects, err = appendMembers(objects, c, asSet); err != nil {
		return nil, err
	}
	schedules, err := CronJobs(c, false)
	if err != nil {
		return nil, err
	}
	for _, schedule := range schedules {
		objects = append(objects, schedule)
	}
	more, err := More(c)
	if err != nil {
		return nil, err
	}
	return append(objects, more...), nil
}

func appendMembers(objects []plan.Object, c *resolve.Resolved, asSet bool) ([]plan.Object, error) {
	if asSet {
		set, err := StatefulSet(c)
		if err != nil {
			return nil, err
		}
		return append(objects, set), nil
	}
	for member := range c.Members {
		pvcs, err := PVCs(c, member)
		if err != nil {
			return nil, err
		}
		for _, pvc := range pvcs {
			objects = append(objects, pvc)
		}
	}
	pods, err := NewPods(c)
	if err != nil {
		return nil, err
	}
	for member := range c.Members {
		pod, err := pods.Pod(member)
		if err != nil {
			return nil, err
		}
		objects = append(objects, pod)
	}
	return objects, nil
}
