package naming

import (
	"slices"
	"strings"

	"github.com/podwright/podwright/hash"
)

const (
	// maxJoined is the tightest limit of any kind: that of a StatefulSet and of a CronJob.
	maxJoined = 52
	// digestMark stands before the digest of a derived name, and in no plain one.
	digestMark   = "--"
	digestLength = 20
)

// Join returns a name that is valid for an object of any kind, for a container or a volume, and as a label's
// value: a DNS-1035 label of at most 52 characters. The same parts give the same name in every release, and
// different parts give different names.
//
// Parts of lower-case letters and digits are joined with hyphens, as in shop-restore. If a part is empty or has
// any other character, a hyphen included, or if the result would be too long or start with a digit, the name is
// cleaned and shortened, and ends with 80 bits of a digest of the parts.
func Join(parts ...string) string {
	joined := strings.Join(parts, "-")
	unambiguous := len(parts) > 0 && !slices.ContainsFunc(parts, isNoWord)
	if unambiguous && len(joined) <= maxJoined && isLetter(rune(joined[0])) {
		return joined
	}
	return readable(joined, maxJoined-len(digestMark)-digestLength) + digestMark + hash.Strings(parts...).Hex()[:digestLength]
}

func isNoWord(part string) bool {
	return part == "" || strings.ContainsFunc(part, func(r rune) bool { return clean(r) == '-' })
}
