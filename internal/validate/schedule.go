package validate

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/podwright/podwright/internal/cron"
)

// Schedule checks a CronJob's schedule, which may be empty.
func (c *Checker) Schedule(p *Path, schedule string) {
	if schedule == "" {
		return
	}
	if remedy := scheduleRemedy(schedule); remedy != "" {
		c.Invalid(p, schedule, remedy)
	}
}

// scheduleRemedy returns what to do about a schedule, or nothing if it is valid.
func scheduleRemedy(schedule string) string {
	if strings.Contains(schedule, "TZ") {
		return "move the zone to timeZone"
	}
	if every, ok := strings.CutPrefix(schedule, "@every "); ok {
		if period, err := time.ParseDuration(every); err != nil || period < time.Minute {
			return "use a period of a minute or more, as in @every 6h"
		}
		return ""
	}
	return cronRemedy(schedule)
}

// cronRemedy does the same for a schedule of fixed times.
func cronRemedy(schedule string) string {
	_, err := cron.Parse(schedule)
	var bad *cron.FieldError
	switch {
	case err == nil && isText(schedule):
		return ""
	case !isText(schedule) || errors.Is(err, cron.ErrShape):
		return cron.ErrShape.Error()
	case errors.As(err, &bad):
		bad.Text = shorten(bad.Text)
	}
	return err.Error()
}

// The bounds of a window. A shorter one could close before a busy operator has looked.
const minWindow, maxWindow = 5 * time.Minute, 7 * 24 * time.Hour

// Window checks the times at which a window opens, and how long it stays open.
func (c *Checker) Window(p *Path, start, duration string) {
	switch {
	case start == "":
		c.Required(p.Child("start"), `say when the window opens, as in "0 2 * * 6"`)
	case strings.HasPrefix(start, "@every"):
		c.Invalid(p.Child("start"), start, `a period has no time of day: use five fields, as in "0 2 * * 6"`)
	default:
		c.Schedule(p.Child("start"), start)
	}
	if length, err := time.ParseDuration(duration); err != nil || length < minWindow || length > maxWindow {
		c.Invalid(p.Child("duration"), duration, "use a duration from 5m to 168h, such as 3h")
	}
}

var (
	zoneAreas = []string{
		"Africa", "America", "Antarctica", "Arctic", "Asia", "Atlantic", "Australia", "Brazil", "Canada", "Chile",
		"Etc", "Europe", "Indian", "Mexico", "Pacific", "US",
	}
	zonesWithoutArea = strings.Fields(`CET CST6CDT Cuba EET EST EST5EDT Egypt Eire GB GB-Eire GMT GMT+0 GMT-0 GMT0 Greenwich HST
		Hongkong Iceland Iran Israel Jamaica Japan Kwajalein Libya MET MST MST7MDT NZ NZ-CHAT Navajo PRC PST8PDT Poland Portugal
		ROC ROK Singapore Turkey UCT UTC Universal W-SU WET Zulu`)
)

// isTimeZone checks a zone's area and spelling. Whether its city exists is left to the API server,
// because looking it up would read the machine's zone files.
func isTimeZone(name string) bool {
	area, rest, ok := strings.Cut(name, "/")
	if !ok {
		return slices.Contains(zonesWithoutArea, name)
	}
	for part := range strings.SplitSeq(rest, "/") {
		if !consistsOf(part, func(b byte) bool { return isAlnum(b) || b == '_' || b == '-' || b == '+' }) || part[0] < 'A' || part[0] > 'Z' {
			return false
		}
	}
	return slices.Contains(zoneAreas, area)
}
