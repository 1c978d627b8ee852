package postgres

import "testing"

func TestShortenKeepsEachLineInItsPlace(t *testing.T) {
	for _, test := range []struct {
		reason, source, want string
		isPython             bool
	}{
		{"shell keeps its shebang, and loses its indentation", "#!/bin/sh\n# why\n    #\n    a # b\n", "#!/bin/sh\n\n\na # b\n", false},
		{"shell has no docstrings", `"""a"""`, `"""a"""`, false},
		{"a level of Python takes one space", "if a:\n    if b:\n        c\n      d\n", "if a:\n if b:\n  c\n   d\n", true},
		{"a docstring of one line", "def f():\n    \"\"\"Why.\"\"\"\n    g()\n", "def f():\n \"\"\n g()\n", true},
		{"one of several", "\"\"\"\nWhy.\n\n\"\"\"\nf()\n", "\"\"\n\n\n\nf()\n", true},
		{"another string stays", "A = \"\"\"a\n  b\"\"\"\n", "A = \"\"\"a\n  b\"\"\"\n", true},
	} {
		if got := shorten(test.source, test.isPython); got != test.want {
			t.Errorf("%s: got %q, want %q", test.reason, got, test.want)
		}
	}
}
