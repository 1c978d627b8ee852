// Package cron reads a schedule by the grammar of Kubernetes' CronJobs, and says when it is next due.
package cron

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// field is one column of a schedule.
type field struct {
	name      string
	low, high int
	words     []string
}

var (
	fields = [...]field{
		{"minute", 0, 59, nil},
		{"hour", 0, 23, nil},
		{"day of the month", 1, 31, nil},
		{"month", 1, 12, []string{"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"}},
		{"day of the week", 0, 6, []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}},
	}
	macros = map[string]string{
		"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
		"@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
	}
)

// ErrShape is the error for a text that is no macro, and does not have five fields.
var ErrShape = errors.New(`use five fields (minute, hour, day, month, day of the week) as in "0 3 * * *", or a macro such as @daily`)

// FieldError is the error for a column that is malformed.
type FieldError struct {
	Text  string
	field field
}

func (e *FieldError) Error() string {
	return fmt.Sprintf("the %s is %q: use *, numbers from %d to %d, rising ranges, lists or steps", e.field.name, e.Text, e.field.low, e.field.high)
}

// Schedule has a bit for each value that a column matches.
type Schedule struct {
	minutes, hours, days, months, weekdays uint64
	// eitherDay says that both columns for the day are restricted, in which case one match is enough.
	eitherDay bool
}

// Parse reads five fields or a macro. Each error's text is its remedy.
func Parse(text string) (Schedule, error) {
	if spelled, isMacro := macros[text]; isMacro {
		text = spelled
	}
	columns := strings.Fields(text)
	if len(columns) != len(fields) {
		return Schedule{}, ErrShape
	}
	var sets [len(fields)]uint64
	for i, f := range fields {
		if sets[i] = f.parse(columns[i]); sets[i] == 0 {
			return Schedule{}, &FieldError{columns[i], f}
		}
	}
	s := Schedule{sets[0], sets[1], sets[2], sets[3], sets[4], !isAny(columns[2]) && !isAny(columns[4])}
	if !s.eitherDay && !hasDate(s.days, s.months) {
		return Schedule{}, errors.New("no such date exists, so it would never be due: change the day or the month")
	}
	return s, nil
}

func isAny(column string) bool {
	return slices.ContainsFunc(strings.Split(column, ","), func(item string) bool { return slices.Contains([]string{"*", "?", "*/1", "?/1"}, item) })
}

// Next returns the first time after a moment at which a parsed schedule is due, by the clocks of that moment's zone.
// A time that the clocks skip is due once they have jumped, and one that they repeat is due once.
func (s Schedule) Next(after time.Time) time.Time {
	year, month, day := after.Date()
	// The 29th of February can be eight years away.
	for ahead := range 8*366 + 1 {
		date := time.Date(year, month, day+ahead, 0, 0, 0, 0, time.UTC)
		if !s.isDueOn(date) {
			continue
		}
		var first time.Time
		for minute := range 24 * 60 {
			if !has(s.hours, minute/60) || !has(s.minutes, minute%60) {
				continue
			}
			at := inZone(date.Add(time.Duration(minute)*time.Minute), after.Location())
			if isEarliest := first.IsZero() || at.Before(first); isEarliest && at.After(after) {
				first = at
			}
		}
		if !first.IsZero() {
			return first
		}
	}
	return time.Time{}
}

func (s Schedule) isDueOn(date time.Time) bool {
	byDay, byWeekday := has(s.days, date.Day()), has(s.weekdays, int(date.Weekday()))
	if s.eitherDay {
		return has(s.months, int(date.Month())) && (byDay || byWeekday)
	}
	return has(s.months, int(date.Month())) && byDay && byWeekday
}

// inZone returns the moment at which a zone's clocks show what those of UTC show at wall.
func inZone(wall time.Time, zone *time.Location) time.Time {
	at := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), 0, 0, zone)
	// For a time that is skipped, Date may choose a moment before the jump.
	_, offset := at.Zone()
	return at.Add(max(0, wall.Sub(at.Add(time.Duration(offset)*time.Second))))
}

func has(set uint64, value int) bool { return set&(1<<value) != 0 }

func hasDate(days, months uint64) bool {
	for i, length := range [...]int{31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31} {
		if months&(2<<i) != 0 && days&(2<<length-1) != 0 {
			return true
		}
	}
	return false
}

// parse returns a bit for each value that the column matches, or none if it is malformed.
func (f field) parse(column string) uint64 {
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
			step = number(stepText)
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

func (f field) value(text string) int {
	if i := slices.Index(f.words, strings.ToLower(text)); i >= 0 {
		return f.low + i
	}
	return number(text)
}

func number(text string) int {
	n, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return -1
	}
	return int(n)
}
