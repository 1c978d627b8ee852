package postgres

import (
	"net/netip"
	"regexp"
	"slices"
	"strings"
)

// localMap lets the container's user act as the replication role on the socket. Patroni reads its
// timeline that way, and so needs no password to hold an election.
const localMap = "podwright"

var (
	hbaTypes   = []string{"local", "host", "hostssl", "hostnossl", "hostgssenc", "hostnogssenc"}
	hbaMethods = []string{
		"scram-sha-256", "reject", "trust", "md5", "password", "cert", "peer", "ident",
		"gss", "sspi", "ldap", "radius", "pam", "bsd", "oauth",
	}
	// hbaField matches one field or a comment. A list may have blanks after its commas.
	hbaField = regexp.MustCompile(`#.*|(?:"[^"]*"|,[ \t]*|[^ \t"#])+|"`)
)

// hba returns the lines of pg_hba.conf. The first match wins, so no line of the user's can lock out
// a member or a Job.
func (b *builder) hba() []string {
	if len(b.options.HBA) > 0 {
		return append(b.ownHBA(), b.options.HBA...)
	}
	return append(b.ownHBA(), "local all all scram-sha-256", b.hostType()+" all all all scram-sha-256")
}

func (b *builder) ownHBA() []string {
	// Replicas use TLS wherever the primary offers it, and keep streaming while it is turned on or off.
	replication := "host"
	if b.alwaysTLS() {
		replication = "hostssl"
	}
	lines := []string{
		"local all " + superuser + " peer",
		"local replication " + replicator + " peer map=" + localMap,
		replication + " replication " + replicator + " all scram-sha-256",
		// Under restrictSuperuser, admission.py replaces this line on each member.
		b.hostType() + " all " + superuser + " all scram-sha-256",
	}
	lines = append(lines, b.monitorHBA()...)
	if b.requiresTLS() {
		lines = append(lines, "hostnossl all all all reject")
	}
	return lines
}

func (b *builder) hostType() string {
	if b.requiresTLS() {
		return "hostssl"
	}
	return "host"
}

func hbaFields(line string) []string {
	return slices.DeleteFunc(hbaField.FindAllString(line, -1), func(f string) bool { return f[0] == '#' })
}

// hbaError catches the usual mistakes in a line, since one bad line keeps PostgreSQL from starting.
func hbaError(line string, tls bool) string {
	if fieldErr := lineError(line); fieldErr != "" {
		return fieldErr
	}
	if strings.HasSuffix(line, `\`) {
		return "a backslash at the end would join this line to the next: remove it"
	}
	fields := hbaFields(line)
	switch {
	case slices.Contains(fields, `"`):
		return "close the double quote"
	case len(fields) < 4 || !slices.Contains(hbaTypes, fields[0]):
		return "write a type (" + strings.Join(hbaTypes, ", ") + "), a database, a role, an address unless the type is local, and a method"
	case fields[0] == "hostssl" && !tls:
		return "hostssl matches nothing without spec.tls"
	}
	rest := fields[3:]
	if fields[0] != "local" {
		width, ok := hbaAddress(rest)
		if !ok {
			return "write the address as 10.0.0.0/8, as an address and a mask, as a host name, or as all"
		}
		rest = rest[width:]
	}
	if len(rest) == 0 || !slices.Contains(hbaMethods, rest[0]) {
		return "end with a method: " + strings.Join(hbaMethods, ", ")
	}
	if slices.ContainsFunc(rest[1:], func(option string) bool { return !strings.Contains(option, "=") }) {
		return "write the method's options as name=value"
	}
	return ""
}

// hbaAddress returns how many fields the address at the start takes.
func hbaAddress(fields []string) (int, bool) {
	if strings.Contains(fields[0], "/") {
		_, err := netip.ParsePrefix(fields[0])
		return 1, err == nil
	}
	isIP := func(text string) bool {
		_, err := netip.ParseAddr(text)
		return err == nil
	}
	if isIP(fields[0]) {
		return 2, len(fields) > 1 && isIP(fields[1])
	}
	return 1, true
}
