package decode

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const byteOrderMark = "\uFEFF"

// toText returns a file as UTF-8 with Unix line ends and no byte-order mark.
func toText(data []byte) (string, *Fault) {
	if bytes.HasPrefix(data, []byte("\xFF\xFE\x00\x00")) || bytes.HasPrefix(data, []byte("\x00\x00")) {
		return "", faultf(1, "the file is UTF-32 or is not text: save it as UTF-8")
	}
	if order := utf16Order(data); order != nil {
		var fault *Fault
		if data, fault = fromUTF16(data, order); fault != nil {
			return "", fault
		}
	}
	text := strings.ReplaceAll(strings.ReplaceAll(string(data), "\r\n", "\n"), "\r", "\n")
	// Files joined with cat have a mark at the start of each part.
	text = strings.ReplaceAll(strings.TrimLeft(text, byteOrderMark), "\n"+byteOrderMark, "\n")
	// The copy command of Windows ends a joined file with Ctrl-Z.
	text = strings.TrimSuffix(text, "\x1A")
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], "\uFFFD") {
			return "", faultf(lineAt(text, i), "the byte 0x%02X is not UTF-8: save the file as UTF-8", text[i])
		}
	}
	return text, nil
}

// utf16Order returns nil unless data starts with UTF-16's mark, or with an ASCII character in UTF-16.
func utf16Order(data []byte) binary.ByteOrder {
	switch {
	case len(data) < 2:
		return nil
	case data[0] == 0xFF && data[1] == 0xFE, data[1] == 0:
		return binary.LittleEndian
	case data[0] == 0xFE && data[1] == 0xFF, data[0] == 0:
		return binary.BigEndian
	}
	return nil
}

func fromUTF16(data []byte, order binary.ByteOrder) ([]byte, *Fault) {
	out := make([]byte, 0, len(data)/2)
	for len(data) >= 2 {
		r, size := rune(order.Uint16(data)), 2
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			if r, size = utf16.DecodeRune(r, rune(order.Uint16(data[2:]))), 4; r == utf8.RuneError {
				break
			}
		}
		out, data = utf8.AppendRune(out, r), data[size:]
	}
	if len(data) > 0 {
		return nil, faultf(1+bytes.Count(out, []byte("\n")), "the file starts as UTF-16 but does not go on so: save it as UTF-8")
	}
	return out, nil
}

// checkCharacters refuses what YAML forbids, which the parser reports without a line, and what the
// parser takes for a line end or a mark although editors do not.
func checkCharacters(text string) *Fault {
	for i, r := range text {
		switch {
		case r == '\t', r == '\n':
		case r < ' ', 0x7F <= r && r <= 0x9F, r == 0x2028, r == 0x2029, r == 0xFEFF, r == 0xFFFE, r == 0xFFFF:
			return faultf(lineAt(text, i), `the invisible character %U cannot stand in YAML: delete it, or write \u%04X inside double quotes`, r, r)
		}
	}
	return nil
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
