package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// cronField is one column of a schedule. The grammar is that of Kubernetes' CronJobs.
type cronField struct {
	name      string
	low, high int
	words     []string
}

var (
	cronFields = [...]cronField{
		{"minute", 0, 59, nil},
		{"hour", 0, 23, nil},
		{"day of the month", 1, 31, nil},
		{"month", 1, 12, []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}},
		{"day of the week", 0, 6, []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}},
	}
	cronMacros = []string{"@hourly", "@daily", "@midnight", "@weekly", "@monthly", "@yearly", "@annually"}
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
	const shape = `use five fields (minute, hour, day, month, day of the week) as in "0 3 * * *", or a macro such as @daily`
	if strings.Contains(schedule, "TZ") {
		return "move the zone to timeZone"
	}
	if every, ok := strings.CutPrefix(schedule, "@every "); ok {
		if period, err := time.ParseDuration(every); err != nil || period < time.Minute {
			return "use a period of a minute or more, as in @every 6h"
		}
		return ""
	}
	if slices.Contains(cronMacros, schedule) {
		return ""
	}
	columns := strings.Fields(schedule)
	if len(columns) != len(cronFields) || !isText(schedule) {
		return shape
	}
	var sets [len(cronFields)]uint64
	for i, f := range cronFields {
		if sets[i] = f.parse(columns[i]); sets[i] == 0 {
			return fmt.Sprintf("the %s is %q: use *, numbers from %d to %d, rising ranges, lists or steps", f.name, shorten(columns[i]), f.low, f.high)
		}
	}
	// A named weekday fires whatever the day of the month is.
	if anyWeekday := columns[4] == "*" || columns[4] == "?"; anyWeekday && !hasDate(sets[2], sets[3]) {
		return "no such date exists, so no backup would be taken: change the day or the month"
	}
	return ""
}

func hasDate(days, months uint64) bool {
	for i, length := range [...]int{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31} {
		if months&(2<<i) != 0 && days&(2<<length-1) != 0 {
			return true
		}
	}
	return false
}

// parse returns a bit for each value that the column matches, or none if it is malformed.
func (f cronField) parse(column string) uint64 {
	var set uint64
	for item := range strings.SplitSeq(column, ",") {
		span, stepText, stepped := strings.Cut(item, "/")
		first, last, step := f.low, f.high, 1
		if from, to, ranged := strings.Cut(span, "-"); ranged {
			first, last = f.value(from), f.value(to)
		} else if span != "*" && span != "?" {
			if first = f.value(span); !stepped {
				last = first
			}
		}
		if stepped {
			step = cronNumber(stepText)
		}
		if first < f.low || last > f.high || first > last || step < 1 {
			return 0
		}
		for n := first; n <= last; n += step {
			set |= 1 << n
		}
	}
	return set
}

func (f cronField) value(text string) int {
	if i := slices.Index(f.words, strings.ToLower(text)); i >= 0 {
		return f.low + i
	}
	return cronNumber(text)
}

func cronNumber(text string) int {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return -1
	}
	return int(n)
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
