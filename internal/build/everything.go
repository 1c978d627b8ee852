package build

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
)

// Everything returns the steady state, and one of each object that a cluster has only at times. It is
// for finding faults before they stand in the way of a switchover or a restore.
func Everything(c *resolve.Resolved) ([]plan.Object, error) {
	objects, err := SteadyState(c, false)
	if err != nil {
		return nil, err
	}
	requests, err := everyRequest(c)
	if err != nil {
		return nil, err
	}
	for _, request := range requests {
		job, err := Job(c, request)
		if err != nil {
			return nil, err
		}
		objects = append(objects, job)
	}
	if err := admitOccasional(c); err != nil {
		return nil, err
	}
	return objects, nil
}

func everyRequest(c *resolve.Resolved) ([]JobRequest, error) {
	var requests []JobRequest
	for _, task := range slices.Sorted(maps.Keys(c.Engine.Tasks)) {
		requests = append(requests, JobRequest{Task: task, Name: naming.Job(c.Name, string(task))})
	}
	if bootstrap := c.Spec.Bootstrap; c.Standby != nil || bootstrap != nil && len(bootstrap.Snapshot) == 0 {
		request, err := BootstrapRequest(c, 0)
		if err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	if restore := c.Spec.Restore; restore != nil && restore.Enabled {
		request, err := RestoreRequest(c, 0)
		return append(requests, request), err
	}
	return requests, nil
}

// admitOccasional builds, for a tenant only, the objects that take an observation.
func admitOccasional(c *resolve.Resolved) error {
	if c.Environment.Tenant == nil {
		return nil
	}
	if c.Engine.Primary.By == model.ByEndpoints {
		leader := &corev1.Service{Spec: corev1.ServiceSpec{ClusterIPs: []string{"192.0.2.1", "2001:db8::1"}}}
		if _, err := PrimaryEndpoints(c, leader); err != nil {
			return err
		}
	}
	if c.Spec.Standby != nil && c.Standby == nil {
		// Until a takeover is through, the members go on following the other cluster.
		following := *c
		following.Standby = c.OtherCluster()
		if _, err := Template(&following); err != nil {
			return err
		}
	}
	if err := c.AdmitAdoption(); err != nil {
		return err
	}
	for _, volume := range c.Volumes {
		if _, err := Snapshot(c, SnapshotRequest{Name: naming.Snapshot(c.Name, volume.Name), Volume: volume.Name}); err != nil {
			return err
		}
		if c.Spec.Bootstrap == nil || c.Spec.Bootstrap.Snapshot[volume.Name] == "" {
			continue
		}
		pvc, source := volumePVC(c, volume, c.ClaimName(volume.Name, 0)), &VolumeSnapshot{}
		source.Name = c.Spec.Bootstrap.Snapshot[volume.Name]
		FromSnapshot(c, pvc, source)
		if err := c.Admit(pvc); err != nil {
			return err
		}
	}
	return nil
}
