package cron_test

import (
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/podwright/podwright/internal/cron"
)

func TestNext(t *testing.T) {
	for _, test := range []struct{ reason, schedule, zone, after, want string }{
		{"a weekday", "0 2 * * sat", "UTC", "2030-01-01T00:00:00Z", "2030-01-05T02:00:00Z"},
		{"the moment itself does not count", "0 2 * * 6", "UTC", "2030-01-05T02:00:00Z", "2030-01-12T02:00:00Z"},
		{"a macro", "@monthly", "Asia/Kolkata", "2030-01-31T19:00:00Z", "2030-03-01T00:00:00+05:30"},
		{"either of two restricted days", "0 0 13 * 5", "UTC", "2030-01-01T00:00:00Z", "2030-01-04T00:00:00Z"},
		{"a century without a leap day", "0 0 29 2 *", "UTC", "2096-03-01T00:00:00Z", "2104-02-29T00:00:00Z"},
		{"a skipped time, east of Greenwich", "30 2 * * 0", "Europe/Berlin", "2030-03-30T00:00:00Z", "2030-03-31T03:30:00+02:00"},
		{"and west of it", "30 2 * * 0", "America/New_York", "2030-03-09T00:00:00Z", "2030-03-10T03:30:00-04:00"},
		{"a repeated time is due once", "30 1 * * 0", "America/New_York", "2030-11-03T05:30:00Z", "2030-11-10T01:30:00-05:00"},
	} {
		schedule, err := cron.Parse(test.schedule)
		zone, zoneErr := time.LoadLocation(test.zone)
		after, timeErr := time.Parse(time.RFC3339, test.after)
		if err != nil || zoneErr != nil || timeErr != nil {
			t.Fatal(err, zoneErr, timeErr)
		}
		if got := schedule.Next(after.In(zone)).Format(time.RFC3339); got != test.want {
			t.Errorf("%s: got %s, want %s", test.reason, got, test.want)
		}
	}
}
