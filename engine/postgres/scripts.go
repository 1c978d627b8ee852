package postgres

import (
	"embed"
	"regexp"
	"strings"
	"sync"

	"github.com/podwright/podwright/engine/internal/preset"
)

// A ConfigMap has no directories, so a Pod finds the two sets of files side by side. The tests in agent/tests stay out.
//
//go:embed scripts/*.sh scripts/*.conf agent/*.py
var embedded embed.FS

// commentLine matches a line that is all comment, in shell and in Python, and no shebang.
var commentLine = regexp.MustCompile(`(?m)^ *#( .*)?$`)

// docstring matches one of Python's, from its indentation on. No other string begins a line.
var docstring = regexp.MustCompile(`(?ms)^ *""".*?"""$`)

// emptied keeps a docstring's place, since it may be all that a class or a function has.
func emptied(text string) string {
	indentation, _, _ := strings.Cut(text, `"`)
	return indentation + `""` + strings.Repeat("\n", strings.Count(text, "\n"))
}

// pythonIndent matches the four spaces of each level that a line of Python begins with.
var pythonIndent = regexp.MustCompile(`(?m)^(    )+`)

// scripts leaves comment lines and docstrings blank, and indents Python by one space,
// since client-side apply allows the ConfigMap only 256 KiB. A traceback's line numbers are still those of the source.
var scripts = sync.OnceValues(func() (map[string]string, error) {
	texts, err := preset.Load(embedded)()
	for name, text := range texts {
		if strings.HasSuffix(name, ".py") {
			text = docstring.ReplaceAllStringFunc(text, emptied)
			text = pythonIndent.ReplaceAllStringFunc(text, func(spaces string) string { return spaces[:len(spaces)/4] })
		}
		texts[name] = commentLine.ReplaceAllString(text, "")
	}
	return texts, err
})
