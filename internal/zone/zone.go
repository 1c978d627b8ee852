// Package zone looks up time zones for the callers of a plan, which reads no file itself.
package zone

import (
	"time"
	// An operator's image often has no zone files.
	_ "time/tzdata"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/model"
)

// Check returns an error if the zone of a cluster's window does not exist, which validation cannot know.
func Check(cluster *model.Cluster) error {
	window := cluster.Spec.Rollout.Window
	if window == nil {
		return nil
	}
	if _, err := time.LoadLocation(window.TimeZone); err != nil {
		return invalid.Error(field.ErrorList{
			field.Invalid(field.NewPath("spec", "rollout", "window", "timeZone"), window.TimeZone, "use a name from the IANA time zone database, such as Europe/Paris"),
		})
	}
	return nil
}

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
