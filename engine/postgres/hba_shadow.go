package postgres

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/podwright/podwright/engine/internal/preset"
)

// hbaScope is what one line matches, for a single database and role.
type hbaScope struct{ transport, database, role, address string }

// hbaTransports lists the kinds of connection that each type of line matches.
var hbaTransports = map[string][]string{
	"local": {"socket"}, "host": {"plain", "tls", "gss"}, "hostssl": {"tls"}, "hostnossl": {"plain", "gss"},
	"hostgssenc": {"gss"}, "hostnogssenc": {"plain", "tls"},
}

// warnOfShadowedHBA reports the user's lines that earlier ones leave nothing to match. They are no fault,
// since such a cluster runs, and must stay alive.
func (b *builder) warnOfShadowedHBA() {
	if len(b.options.HBA) == 0 {
		return
	}
	var earlier []hbaScope
	for _, line := range b.ownHBA() {
		earlier = append(earlier, hbaScopes(line)...)
	}
	for i, line := range b.options.HBA {
		if hbaError(line, true) != "" {
			continue
		}
		scopes := hbaScopes(line)
		reachable := func(s hbaScope) bool { return !slices.ContainsFunc(earlier, s.within) }
		if !slices.ContainsFunc(scopes, reachable) {
			preset.NoEffect(&b.engine, optionsPath.Child("hba").Index(i), b.shadowedRemedy(scopes[0]))
		}
		earlier = append(earlier, scopes...)
	}
}

func (b *builder) shadowedRemedy(scope hbaScope) string {
	const fieldErr = "this line can never match, since earlier ones take all of its connections: "
	if scope.role == superuser && scope.transport != "socket" && !b.options.RestrictSuperuser {
		return fieldErr + "set engine.postgres.restrictSuperuser to keep the superuser to the cluster's own Pods"
	}
	return fieldErr + "remove it, or move it up. The lines for members and Jobs always come first"
}

// hbaScopes takes a valid line.
func hbaScopes(line string) []hbaScope {
	fields := hbaFields(line)
	address := "all"
	if fields[0] != "local" {
		width, _ := hbaAddress(fields[3:])
		address = strings.Join(fields[3:3+width], " ")
	}
	var scopes []hbaScope
	for _, transport := range hbaTransports[fields[0]] {
		for _, database := range hbaList(fields[1]) {
			for _, role := range hbaList(fields[2]) {
				scopes = append(scopes, hbaScope{transport, database, role, address})
			}
		}
	}
	return scopes
}

// hbaList keeps whole a list that is long or quoted. It then lies only within itself, or within all.
func hbaList(field string) []string {
	const longest = 16
	if strings.Contains(field, `"`) || strings.Count(field, ",") >= longest {
		return []string{field}
	}
	return strings.Split(strings.Join(strings.Fields(field), ""), ",")
}

// within errs towards false.
func (s hbaScope) within(other hbaScope) bool {
	// All databases do not include physical replication, which a list or a file may name.
	ordinary := !strings.Contains(s.database, "replication") && !strings.Contains(s.database, "@")
	return s.transport == other.transport &&
		(s.database == other.database || other.database == "all" && ordinary) &&
		(s.role == other.role || other.role == "all") &&
		addressWithin(s.address, other.address)
}

func addressWithin(address, other string) bool {
	inner, innerErr := netip.ParsePrefix(address)
	outer, outerErr := netip.ParsePrefix(other)
	return other == "all" || address == other || innerErr == nil && outerErr == nil && outer.Bits() <= inner.Bits() && outer.Contains(inner.Addr())
}
