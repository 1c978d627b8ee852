package postgres

import (
	"embed"
	"strings"
	"sync"

	"github.com/podwright/podwright/engine/internal/preset"
)

// A ConfigMap has no directories, so a Pod finds the two sets of files side by side. The tests in agent/tests stay out.
//
//go:embed scripts/*.sh scripts/*.conf agent/*.py
var embedded embed.FS

// scripts are shipped short, since client-side apply allows the ConfigMap only 256 KiB.
var scripts = sync.OnceValues(func() (map[string]string, error) {
	texts, err := preset.Load(embedded)()
	for name, text := range texts {
		texts[name] = shorten(text, strings.HasSuffix(name, ".py"))
	}
	return texts, err
})

// shorten leaves comment lines and docstrings blank, indents Python by one space in place of four, and shell by none.
// A traceback's line numbers are still those of the source. No string but a docstring may begin a line with three quotes.
//
// Each run of the command pays for this, and regular expressions would take most of its time.
func shorten(source string, isPython bool) string {
	const quotes = `"""`
	lines, inDocstring := strings.Split(source, "\n"), false
	for i, line := range lines {
		code := strings.TrimLeft(line, " ")
		var indent string
		if spaces := len(line) - len(code); isPython {
			indent = line[:spaces/4+spaces%4]
		}
		switch {
		case inDocstring:
			lines[i], inDocstring = "", !strings.HasSuffix(code, quotes)
		case isPython && strings.HasPrefix(code, quotes):
			// An empty one keeps its place, since it may be all that a class or a function has.
			lines[i], inDocstring = indent+`""`, !strings.HasSuffix(code[len(quotes):], quotes)
		case code == "#" || strings.HasPrefix(code, "# "):
			lines[i] = ""
		default:
			lines[i] = indent + code
		}
	}
	return strings.Join(lines, "\n")
}
