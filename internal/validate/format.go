package validate

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Format is a syntax and the advice to give when a value breaks it.
type Format struct {
	Matches func(string) bool
	Remedy  string
}

// The formats of names, paths and addresses.
var (
	ObjectName    = Format{isSubdomain, "use up to 253 lower-case letters, digits, hyphens and dots, with a letter or digit at each end"}
	DomainName    = Format{isSubdomain, "use a lower-case DNS name such as example.com, without a dot at either end"}
	DNSLabel      = Format{isDNSLabel, "use up to 63 lower-case letters, digits and hyphens, with a letter or digit at each end"}
	PortName      = Format{isPortName, "use up to 15 lower-case letters, digits and single hyphens, with at least one letter and no hyphen at either end"}
	LabelKey      = Format{isLabelKey, "use up to 63 letters, digits and -_. with a letter or digit at each end, after an optional prefix such as example.com/"}
	LabelValue    = Format{isLabelValue, "use up to 63 letters, digits and -_. with a letter or digit at each end"}
	FileName      = Format{isFileName, "use up to 253 letters, digits and -_. that do not start with two dots"}
	EnvName       = Format{isEnvName, "use printable ASCII characters other than ="}
	ImageName     = Format{isImage, "use an image reference such as registry.example/database:17, with a lower-case name and no scheme or spaces"}
	OneLine       = Format{isOneLine, "use one line of UTF-8 text without control characters"}
	AnyPath       = Format{isPath, "use a path without .. or control characters"}
	RootedPath    = Format{isRootedPath, "use an absolute path such as /data, without .. or control characters"}
	InnerPath     = Format{isInnerPath, "use a relative path without .. or control characters"}
	StoreName     = Format{isStoreName, "use up to 255 letters, digits and -_. with a letter or digit at each end"}
	ServiceName   = Format{isServiceName, "use up to 63 lower-case letters, digits and hyphens, with a letter at the start and no hyphen at the end"}
	HostName      = Format{isHost, "use a DNS name or an IP address, without a scheme or a port"}
	HostPort      = Format{isHostPort, "use a host with an optional port"}
	CertifiedName = Format{isCertifiedName, "use a lower-case DNS name, which may start with *."}
	network       = Format{isNetwork, "use a range of addresses such as 10.0.0.0/8"}
	LoginURL      = Format{isLoginURL, "use a URL with a user, as in scheme://user@host"}
	KindName      = Format{isKindName, "use the name of a kind, such as ClusterIssuer"}
	GroupVersion  = Format{isGroupVersion, "use a group and a version, such as apps/v1"}
	TimeZone      = Format{isTimeZone, "use a name from the IANA time zone database, such as Europe/Paris or Etc/UTC"}
)

// Word returns the format of a name with no separator in it, which can be joined to others without ambiguity.
func Word(most int) Format {
	return Format{
		func(s string) bool { return len(s) <= most && consistsOf(s, isLowerAlnum) },
		fmt.Sprintf("use up to %d lower-case letters and digits", most),
	}
}

func isDigit(b byte) bool      { return '0' <= b && b <= '9' }
func isLower(b byte) bool      { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool      { return 'A' <= b && b <= 'Z' }
func isLowerAlnum(b byte) bool { return isLower(b) || isDigit(b) }
func isAlnum(b byte) bool      { return isLowerAlnum(b) || isUpper(b) }
func isNameByte(b byte) bool   { return isAlnum(b) || b == '-' || b == '_' || b == '.' }
func isControl(r rune) bool    { return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' }

// consistsOf reports whether s has at least one byte, and only bytes that are allowed.
func consistsOf(s string, allowed func(byte) bool) bool {
	for i := range len(s) {
		if !allowed(s[i]) {
			return false
		}
	}
	return s != ""
}

func isDNSLabel(s string) bool      { return len(validation.IsDNS1123Label(s)) == 0 }
func isSubdomain(s string) bool     { return len(validation.IsDNS1123Subdomain(s)) == 0 }
func isPortName(s string) bool      { return len(validation.IsValidPortName(s)) == 0 }
func isLabelKey(s string) bool      { return len(validation.IsQualifiedName(s)) == 0 }
func isLabelValue(s string) bool    { return len(validation.IsValidLabelValue(s)) == 0 }
func isFileName(s string) bool      { return len(validation.IsConfigMapKey(s)) == 0 }
func isEnvName(s string) bool       { return len(validation.IsRelaxedEnvVarName(s)) == 0 }
func isServiceName(s string) bool   { return len(validation.IsDNS1035Label(s)) == 0 }
func isKindName(s string) bool      { return len(s) <= 63 && consistsOf(s, isAlnum) }
func isCertifiedName(s string) bool { return isSubdomain(strings.TrimPrefix(s, "*.")) }
func isDNSName(s string) bool       { return isSubdomain(strings.ToLower(strings.TrimSuffix(s, "."))) }

func isGroupVersion(s string) bool {
	gv, err := schema.ParseGroupVersion(s)
	validGroup := s == gv.Version || isSubdomain(gv.Group)
	return err == nil && validGroup && isDNSLabel(gv.Version)
}

func isHost(s string) bool {
	if address, err := netip.ParseAddr(s); err == nil {
		return address.Zone() == ""
	}
	return isDNSName(s)
}

func isNetwork(s string) bool {
	_, err := netip.ParsePrefix(s)
	return err == nil
}

func isLoginURL(s string) bool {
	u, err := url.Parse(s)
	return err == nil && u.User != nil
}

// InDomain reports whether a DNS name is the domain, or lies under it.
func InDomain(name, domain string) bool {
	return name == domain || strings.HasSuffix(name, "."+domain)
}

func isStoreName(s string) bool {
	return len(s) <= 255 && consistsOf(s, isNameByte) && isAlnum(s[0]) && isAlnum(s[len(s)-1])
}

func isText(s string) bool    { return strings.IndexByte(s, 0) < 0 && utf8.ValidString(s) }
func isOneLine(s string) bool { return utf8.ValidString(s) && !strings.ContainsFunc(s, isControl) }

func isPath(s string) bool {
	for segment := range strings.SplitSeq(s, "/") {
		if segment == ".." {
			return false
		}
	}
	return isOneLine(s)
}

func isRootedPath(s string) bool { return strings.HasPrefix(s, "/") && isPath(s) }
func isInnerPath(s string) bool  { return !strings.HasPrefix(s, "/") && isPath(s) }

func isHostPort(s string) bool {
	if i := strings.LastIndexByte(s, ':'); i > strings.LastIndexByte(s, ']') {
		if port, err := strconv.ParseUint(s[i+1:], 10, 16); err != nil || port == 0 {
			return false
		}
		s = s[:i]
	}
	if strings.HasPrefix(s, "[") && strings.HasSuffix(s, "]") {
		address, err := netip.ParseAddr(s[1 : len(s)-1])
		return err == nil && address.Is6() && address.Zone() == ""
	}
	return isDNSName(s)
}

var imageDigest = regexp.MustCompile(`^(sha256:[0-9a-f]{64}|sha384:[0-9a-f]{96}|sha512:[0-9a-f]{128})$`)

// isImage matches [registry/]name[:tag][@digest]. The API server takes nearly any text as an image, so
// a mistake would show only once a running member had been replaced by one that cannot start.
func isImage(s string) bool {
	s, digest, pinned := strings.Cut(s, "@")
	if pinned && !imageDigest.MatchString(digest) {
		return false
	}
	if i := strings.LastIndexByte(s, ':'); i > strings.LastIndexByte(s, '/') {
		tag := s[i+1:]
		if len(tag) > 128 || !consistsOf(tag, isNameByte) || tag[0] == '-' || tag[0] == '.' {
			return false
		}
		s = s[:i]
	}
	if registry, rest, ok := strings.Cut(s, "/"); ok && isHostPort(registry) {
		s = rest
	}
	for part := range strings.SplitSeq(s, "/") {
		if !isStoreName(part) || strings.ContainsFunc(part, unicode.IsUpper) {
			return false
		}
	}
	return len(s) <= 255
}
