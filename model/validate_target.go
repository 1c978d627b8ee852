package model

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/podwright/podwright/internal/validate"
)

var (
	timePattern = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d(?:\.\d{1,9})?) ?([Zz]|UTC|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?$`)

	logPosition = validate.Format{Matches: regexp.MustCompile(`^[0-9A-Fa-f]{1,8}/[0-9A-Fa-f]{1,8}$`).MatchString, Remedy: "use a log position such as 0/3000060"}
	transaction = validate.Format{Matches: func(s string) bool { return isCount(s, 64) }, Remedy: "use a transaction's ID, which is a positive number"}
	timeline    = validate.Format{Matches: func(s string) bool { return s == "latest" || s == "current" || isCount(s, 32) }, Remedy: "use latest, current or a positive number"}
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

func (c *checker) target(p *validate.Path, t *Target) {
	c.AtMostOne(p, validate.Given("time", t.Time != ""), validate.Given("lsn", t.LSN != ""), validate.Given("transaction", t.Transaction != ""),
		validate.Given("name", t.Name != ""), validate.Given("immediate", t.Immediate))
	if t.Time != "" {
		if _, err := t.ParseTime(); err != nil {
			c.Invalid(p.Child("time"), t.Time, err.Error())
		}
	}
	c.Allow(p.Child("lsn"), t.LSN, logPosition)
	c.Allow(p.Child("transaction"), t.Transaction, transaction)
	c.Allow(p.Child("name"), t.Name, validate.OneLine)
	if t.Exclusive && t.Time == "" && t.LSN == "" && t.Transaction == "" {
		c.Invalid(p.Child("exclusive"), true, "remove it, or set time, lsn or transaction")
	}
	c.Allow(p.Child("timeline"), t.Timeline, timeline)
	c.Allow(p.Child("backupID"), t.BackupID, validate.StoreName)
	if t.BackupID == "" && (t.Transaction != "" || t.Name != "") {
		c.Required(p.Child("backupID"), "name a backup from before the target, as none can be chosen by a transaction or a name")
	}
}
