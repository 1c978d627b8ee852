package decode

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var syntaxPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

// noBreakSpace finds one where YAML needs a space. Nobody would see it from the parser's message.
var noBreakSpace = regexp.MustCompile(`(?m)^[- ]*([\w./-]+:)?\x{A0}`)

const quoteIt = "put the value in single quotes"

// syntaxRemedies are tried in order against the parser's message. The last fits any.
var syntaxRemedies = []struct{ problem, remedy string }{
	{"unknown anchor", "define the anchor first, or if the * is text, " + quoteIt},
	{"alphabetic or numeric", "if the * or & is text, " + quoteIt},
	{"escape", `write \\ for a backslash, or ` + quoteIt},
	{"hexdecimal", `write \\ for a backslash, or ` + quoteIt},
	{"tab character", "indent with spaces, not tabs"},
	{"cannot start any token", "indent with spaces, not tabs, and if the text starts with punctuation, " + quoteIt},
	{"mapping values are not allowed", `check the indentation and the colon on the line above, or if the text holds ": ", ` + quoteIt},
	{"expected ':'", "write key: value, with a space after the colon"},
	{"expected ','", "close the bracket that opens here or just below, or add the missing comma; text with brackets needs quotes"},
	{"unexpected end of stream", "close the quote that opens here"},
	{"unexpected document indicator", "close the quote that opens here"},
	{"document start", "separate documents with a line of ---, and check the indentation"},
	{"", "check the indentation, quotes and brackets from here on"},
}

// syntaxError gives the parser's error a remedy. The parser's line can be that of the enclosing block, or missing.
func syntaxError(text string, err error) *Error {
	problem, line := err.Error(), 0
	if match := syntaxPrefix.FindStringSubmatch(problem); match != nil {
		problem = problem[len(match[0]):]
		line, _ = strconv.Atoi(match[1])
	}
	if strings.Contains(problem, "exceeded max depth") {
		return errorf(max(line, 1), "%w", errTooDeep)
	}
	i := 0
	for !strings.Contains(problem, syntaxRemedies[i].problem) {
		i++
	}
	remedy := syntaxRemedies[i].remedy
	// Inside a block of text it is harmless, so it must not hide what the parser found.
	if at := noBreakSpace.FindStringIndex(text); at != nil {
		remedy += fmt.Sprintf(". Line %d has a no-break space, as text copied from a web page can: type an ordinary one", lineAt(text, at[0]))
	}
	return errorf(line, "%s: %s", shorten(problem), remedy)
}
