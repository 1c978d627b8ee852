package decode

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
)

// maxSearched is the longest text that is parsed again to find a syntax error's line.
const maxSearched = 256 << 10

var syntaxPrefix = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)

const quoteIt = "put the value in single quotes"

// syntaxRemedies are tried in order against the parser's message.
var syntaxRemedies = []struct{ problem, remedy string }{
	{"unknown anchor", "define the anchor first, or if the * is text, " + quoteIt},
	{"alphabetic or numeric", "if the * or & is text, " + quoteIt},
	{"escape", `write \\ for a backslash, or ` + quoteIt},
	{"hexdecimal", `write \\ for a backslash, or ` + quoteIt},
	{"cannot start any token", quoteIt},
	{"mapping values are not allowed", `check the indentation and the colon on the line above, or if the text holds ": ", ` + quoteIt},
	{"expected ':'", "write key: value, with a space after the colon"},
	{"expected ','", "close the bracket that opens here or add the missing comma; text with brackets needs quotes"},
	{"unexpected end of stream", "close the quote that opens here"},
	{"unexpected document indicator", "close the quote that opens here"},
	{"document start", "separate documents with a line of ---, and check the indentation"},
	{"", "check the indentation, quotes and brackets"},
}

// syntaxFault gives the parser's error its true line and a remedy.
func syntaxFault(text string, err error) *Fault {
	problem, line := err.Error(), 0
	if match := syntaxPrefix.FindStringSubmatch(problem); match != nil {
		problem = problem[len(match[0]):]
		line, _ = strconv.Atoi(match[1])
	}
	if strings.Contains(problem, "exceeded max depth") {
		return faultf(max(line, 1), "%s", tooDeep)
	}
	if len(text) <= maxSearched {
		line = failingLine(text, err)
	}
	source := lineOf(text, line)
	indentation := source[:len(source)-len(strings.TrimLeft(source, " \t\u00A0"))]
	switch {
	case strings.Contains(indentation, "\t"), strings.Contains(problem, "tab character"):
		return faultf(line, "the line is indented with a tab: YAML needs spaces")
	case strings.Contains(indentation, "\u00A0"):
		return faultf(line, "the line is indented with no-break spaces, as text copied from a web page can be: type ordinary ones")
	}
	for _, r := range syntaxRemedies {
		if strings.Contains(problem, r.problem) {
			return faultf(line, "%s: %s", shorten(problem), r.remedy)
		}
	}
	return faultf(line, "%s", problem)
}

// failingLine returns the first line with which text fails as the whole does. The parser's own line
// is that of the enclosing block, which can be far above, and is sometimes off by one or missing.
func failingLine(text string, whole error) int {
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, err := parseYAML(text[:ends[i]])
		return err != nil && err.Error() == whole.Error()
	})
}

func lineOf(text string, number int) string {
	for line := range strings.Lines(text) {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}
