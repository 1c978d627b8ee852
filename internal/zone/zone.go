// Package zone looks up time zones for the callers of a plan, which reads no file itself.
package zone

import (
	"time"
	// An operator's image often has no zone files.
	_ "time/tzdata"

	"github.com/podwright/podwright/model"
)

// OfWindow returns a moment in the zone of a cluster's window. A zone that does not exist is left for the plan to report.
func OfWindow(cluster *model.Cluster, moment time.Time) time.Time {
	if cluster == nil || cluster.Spec.Rollout.Window == nil {
		return moment
	}
	location, err := time.LoadLocation(cluster.Spec.Rollout.Window.TimeZone)
	if err != nil {
		return moment
	}
	return moment.In(location)
}
