package decode

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// toText returns a file as UTF-8 with Unix line ends and no byte-order mark.
func toText(data []byte) (string, *Error) {
	decoded, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(unmarked(data).NewDecoder()), encoding.UTF8Validator), data)
	text := lineEnds.Replace(string(decoded))
	if err != nil {
		return "", errorf(lineAt(text, len(text)), "the line is not UTF-8: save the file as UTF-8")
	}
	// The UTF-16 decoder writes U+FFFD for half a character, which would change a value unseen.
	if at := strings.Index(text, "\uFFFD"); at >= 0 && !slices.ContainsFunc(replacements, func(r []byte) bool { return bytes.Contains(data, r) }) {
		return "", errorf(lineAt(text, at), "the file starts as UTF-16 but does not go on so: save it as UTF-8")
	}
	// Joined files have a mark at the start of each part, and Windows' copy ends them with Ctrl-Z.
	return strings.TrimSuffix(strings.ReplaceAll(strings.TrimLeft(text, "\uFEFF"), "\n\uFEFF", "\n"), "\x1A"), nil
}

// replacements are U+FFFD as a file itself can hold it.
var replacements = [][]byte{[]byte("\uFFFD"), {0xFD, 0xFF}, {0xFF, 0xFD}}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// unmarked is YAML's rule for a file without a mark: its first character is ASCII.
func unmarked(data []byte) encoding.Encoding {
	switch bytes.IndexByte(data, 0) {
	case 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case 1:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return encoding.Nop
}

// checkCharacters refuses what YAML forbids, which the parser reports without a line, and what the
// parser takes for a line end or a mark although editors do not.
func checkCharacters(text string) *Error {
	for i, r := range text {
		switch {
		case r == '\t', r == '\n':
		case r == 0:
			return errorf(lineAt(text, i), "the file is UTF-32 or is not text: save it as UTF-8")
		case r < ' ', 0x7F <= r && r <= 0x9F, r == 0x2028, r == 0x2029, r == 0xFEFF, r == 0xFFFE, r == 0xFFFF:
			return errorf(lineAt(text, i), `the invisible character %U cannot stand in YAML: delete it, or write \u%04X inside double quotes`, r, r)
		}
	}
	return nil
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
