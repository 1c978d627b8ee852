package decode

import (
	"fmt"
	"strings"
	"testing"
)

func TestFilesAsToolsSaveThem(t *testing.T) {
	wantValues(t, []readCase{
		{"CRLF, inside a block too", "text: |\r\n  a\r\n  b\r\n", `{"text":"a\nb\n"}`},
		{"UTF-16 with a surrogate pair", "\xFF\xFEt\x00e\x00x\x00t\x00:\x00 \x00\x3D\xD8\x00\xDE", `{"text":"😀"}`},
		{"UTF-16 without a mark", "\x00{\x00}", `{}`},
		{"marked files joined with cat", "\uFEFFtext: a\n---\n\uFEFFtext: b\n", "{\"text\":\"a\"}\n{\"text\":\"b\"}"},
		{"joined after an empty marked file", "\uFEFF\uFEFFtext: a\n", `{"text":"a"}`},
		{"joined with Windows' copy", "text: a\r\n\x1A", `{"text":"a"}`},
		{"a replacement character", "text: \uFFFD", "{\"text\":\"\uFFFD\"}"},
		{"one in UTF-16", "t\x00e\x00x\x00t\x00:\x00 \x00\xFD\xFF", "{\"text\":\"\uFFFD\"}"},
		{"empty documents", "---\n# c\n---\ntext: a\n...\n---\n", `{"text":"a"}`},
		{"a directive", "%YAML 1.2\n---\ntext: a", `{"text":"a"}`},
		{"JSON's own escapes", `{"text": "\ud83d\ude00\/\u0085"}`, "{\"text\":\"😀/\u0085\"}"},
		{"JSON with tabs", "\t{\n\t\"members\"\n:\t3}", `{"members":3}`},
		{"JSON with a trailing comma", `{"members": 3,}`, `{"members":3}`},
		{"JSON lines", "{\"members\":1}\n{\"members\":2}", "{\"members\":1}\n{\"members\":2}"},
		{"a top-level list", `[{"members":1}]`, `{"members":1}`},
		{"kubectl's List", "apiVersion: v1\nkind: List\nitems:\n- members: 1", `{"members":1}`},
		{"an empty List", "kind: List\nitems: []", ``},
	})
}

func TestSyntaxErrorsHaveARemedy(t *testing.T) {
	const top = "text: a\nlabels:\n  a: b\n  c: d\n"
	wantFault(t, []readCase{
		{"a tab", top + "\te: f\nflag: y\n", `f:4: …not tabs`},
		{"a tab that starts a block", "labels:\n\ta: b\n", `f:2: …not tabs`},
		{"too little indentation", top + " e: f\nflag: y\n", `f:4: …indentation`},
		{"too much", top + "   e: f\nflag: y\n", `f:5: …indentation`},
		{"an open quote", top + "  e: \"f\nflag: y\n", `f:5: …close the quote`},
		{"an open bracket", top + "args: [a, b\nflag: y\n", `f:4: …close the bracket`},
		{"an unquoted schedule", top + "  e: */5 * * * *\nflag: y\n", `f:5: …single quotes`},
		{"an unquoted macro", top + "  e: @daily\nflag: y\n", `f:5: …single quotes`},
		{"an unknown anchor", top + "  e: *pass\nflag: y\n", `f: unknown anchor 'pass'`},
		{"a Windows path", top + "  e: \"C:\\dir\"\n", `f:5: …backslash`},
		{"a no-break space after a key", "text:\u00A0a\nflag: y\n", `…Line 1 has a no-break space`},
		{"a harmless one above the fault", "text: |\n  \u00A0a\nflag: @y\n", `f:3: …single quotes`},
		{"a missing comma in JSON with tabs", "{\n\t\"a\": 1,\n\t\"b\": 2\n\t\"c\": 3\n}", `f:4: …JSON's commas`},
		{"cut JSON", "{\n\"a\": {\"b", `f:2: the JSON ends too soon`},
		{"Windows-1252", top + "  e: caf\xE9\n", `f:5: the line is not UTF-8`},
		{"a control character", top + "  e: \x1B\n", `f:5: …U+001B`},
		{"a line end that editors do not show", top + "  e: 'a\u0085b'\n", `f:5: …U+0085`},
		{"cut UTF-16", "\xFF\xFEa\x00\n\x00b", `f:2: …UTF-16`},
		{"half a surrogate pair", "\xFF\xFEt\x00e\x00x\x00t\x00:\x00 \x00\x3D\xD8a\x00", `f:1: …UTF-16`},
		{"UTF-32", "\xFF\xFE\x00\x00a\x00\x00\x00", `f:1: …UTF-32`},
	})
}

// doubling returns anchors that each use the one before twice, as pattern says.
func doubling(first, pattern string) string {
	text := "x-0: &a0 " + first + "\n"
	for i := 1; i <= 60; i++ {
		text += fmt.Sprintf("x-%d: &a%[1]d %s\n", i, strings.ReplaceAll(pattern, "*", fmt.Sprintf("*a%d", i-1)))
	}
	return text
}

func TestLimits(t *testing.T) {
	wantFault(t, []readCase{
		{"size", strings.Repeat(" ", testLimits.Bytes+1), `f: …limit of 1 MiB`},
		{"separators", "[" + strings.Repeat("a,", 3*testLimits.Values) + "]", `f: …limit of 30000 separators`},
		{"values", "args: [" + strings.Repeat("a,", testLimits.Values) + "]", `f:1: …limit of 10000 values`},
		{"nesting", "raw: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), `f:1: …limit of 100`},
		{"nesting in JSON", `{"raw": ` + strings.Repeat("[", 200) + strings.Repeat("]", 200) + "}", `f:1: …limit of 100`},
		{"nesting past the parser's own limit", strings.Repeat("[", 20_000), `f:1: …limit of 100`},
		{"an alias inside its anchor", "raw: &a [*a]", `f:1: …its own anchor`},
		{"a merge inside its anchor", "labels: &a {<<: *a}", `f:1: …its own anchor`},
		{"doubling aliases", doubling("a", "[*, *]") + "raw: *a60", `f:…limit of 10000 values`},
		{"doubling merges", doubling("{}", "{<<: [*, *]}") + "labels: *a60", `f:…limit of 10000 values`},
		{"repeated text", "text: &a " + strings.Repeat("a", 500_000) + "\nargs: [" + strings.Repeat("*a,", 9) + "]", `f:2: …2 MiB of text`},
		{"text that grows when escaped", `text: "` + strings.Repeat(`\0`, 400_000) + `"`, `f:1: …2 MiB of text`},
		{"tag declarations", "# a\n%TAG !a! b\n---\n", `f:2: custom tags`},
	})
	if got, err := read("args: [" + strings.Repeat("a,", testLimits.Values-2) + "]"); err != nil || strings.Count(got, `"a"`) != testLimits.Values-2 {
		t.Errorf("a file at the limit: %v", err)
	}
	if _, err := read("text: &a '" + strings.Repeat(`"`, 400_000) + "'\nargs: [*a, *a, *a]"); err != nil {
		t.Errorf("quotes count as one byte each: %v", err)
	}
	_, err := read("env: [" + strings.Repeat("a,", 2*maxErrors) + "]")
	if all := Flatten(err); len(all) != maxErrors+1 || !strings.Contains(all[maxErrors].Error(), "more than 1000 faults") {
		t.Errorf("got %d faults, want %d and a remark", len(all), maxErrors)
	}
}
