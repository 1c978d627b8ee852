package model

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	timePattern = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d(?:\.\d{1,9})?) ?([Zz]|UTC|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?$`)

	logPosition = format{regexp.MustCompile(`^[0-9A-Fa-f]{1,8}/[0-9A-Fa-f]{1,8}$`).MatchString, "use a log position such as 0/3000060"}
	transaction = format{func(s string) bool { return isCount(s, 64) }, "use a transaction's ID, which is a positive number"}
	timeline    = format{func(s string) bool { return s == "latest" || s == "current" || isCount(s, 32) }, "use latest, current or a positive number"}
)

// isCount refuses a leading zero, which some tools take for octal.
func isCount(s string, bits int) bool {
	_, err := strconv.ParseUint(s, 10, bits)
	return err == nil && s[0] != '0'
}

// ParseTime returns the target's time in UTC. It takes RFC 3339 and SQL's spelling, as in
// 2030-03-04T05:06:07.25Z and 2030-03-04 14:06:07.25+09. A time without a zone is an error, since a guess
// would recover to the wrong hour; so is an empty one.
func (t Target) ParseTime() (time.Time, error) {
	parts := timePattern.FindStringSubmatch(t.Time)
	if parts == nil {
		return time.Time{}, errors.New("use a date, a time and a zone, as in 2030-03-04T05:06:07Z or 2030-03-04 14:06:07+09")
	}
	zone := strings.ReplaceAll(parts[3], ":", "")
	switch zone {
	case "":
		return time.Time{}, errors.New("add the time zone, such as Z for UTC or +09:00")
	case "Z", "z", "UTC":
		zone = "+00"
	}
	// The location keeps the parser from loading the machine's own zone.
	parsed, err := time.ParseInLocation("2006-01-02 15:04:05-0700", parts[1]+" "+parts[2]+(zone + "00")[:5], time.UTC)
	if err != nil {
		return time.Time{}, errors.New("use a day and a time that exist, in the order year, month, day")
	}
	return parsed.UTC(), nil
}

func (c *checker) target(p *place, t *Target) {
	c.atMostOne(p, choice{"time", t.Time != ""}, choice{"lsn", t.LSN != ""}, choice{"transaction", t.Transaction != ""},
		choice{"name", t.Name != ""}, choice{"immediate", t.Immediate})
	if t.Time != "" {
		if _, err := t.ParseTime(); err != nil {
			c.invalid(p.child("time"), t.Time, err.Error())
		}
	}
	c.allow(p.child("lsn"), t.LSN, logPosition)
	c.allow(p.child("transaction"), t.Transaction, transaction)
	c.allow(p.child("name"), t.Name, oneLine)
	if t.Exclusive && t.Time == "" && t.LSN == "" && t.Transaction == "" {
		c.invalid(p.child("exclusive"), true, "remove it, or set time, lsn or transaction")
	}
	c.allow(p.child("timeline"), t.Timeline, timeline)
	c.allow(p.child("backupID"), t.BackupID, storeName)
	if t.BackupID == "" && (t.Transaction != "" || t.Name != "") {
		c.required(p.child("backupID"), "name a backup from before the target, as none can be chosen by a transaction or a name")
	}
}
