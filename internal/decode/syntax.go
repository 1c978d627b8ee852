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

const tabbed = "the line is indented with a tab: YAML needs spaces"

// slips explain a failing line better than the parser does.
var slips = []struct {
	shape *regexp.Regexp
	cause string
}{
	{regexp.MustCompile(`^ *\t`), tabbed},
	{regexp.MustCompile(`^[- ]*([\w./-]+:)?\x{A0}`), "the line has a no-break space, as text copied from a web page can: type an ordinary one"},
	{regexp.MustCompile("^```"), "the line is a Markdown fence: remove it, and the one that closes it"},
}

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
		return faultf(max(line, 1), "%w", errTooDeep)
	}
	if len(text) <= maxSearched {
		line = failingLine(text, err)
	}
	if strings.Contains(problem, "tab character") {
		return faultf(line, "%s", tabbed)
	}
	// The parser notices some slips only on the next line.
	for _, number := range []int{line, line - 1} {
		for _, slip := range slips {
			if slip.shape.MatchString(lineOf(text, number)) && (number == line || slip.cause != tabbed) {
				return faultf(number, "%s", slip.cause)
			}
		}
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
