package store

import (
	"github.com/podwright/podwright/clone"
	"github.com/podwright/podwright/restore"
)

// planScaling copies the primary onto each new member's PVC, and says how many members may run now.
func (s *Store) planScaling(live existing) (clone.Scaling, error) {
	job, err := s.owned(restore.JobFrom(s.template(), restore.Task{
		Container: "postgres", Command: shell(cloneScript), Claims: map[string]string{"pg-data": ""},
	}))
	if err != nil {
		return clone.Scaling{}, err
	}
	return clone.Volumes(clone.Request{
		StatefulSet: &live.sets[0], Replicas: s.Spec.Replicas, Fill: job,
		Claims: live.claims.Items, Jobs: live.jobs.Items, Pods: live.pods.Items,
	})
}
