package main

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const shopFile = "testdata/shop.yaml"

// shop returns the text of shopFile, which ends inside spec on line 11.
func shop(t testing.TB) string {
	t.Helper()
	text, err := os.ReadFile(shopFile)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func call(stdin string, args ...string) (status int, stdout, stderr string) {
	var out, errs strings.Builder
	status = run(args, &input{stdin: strings.NewReader(stdin)}, &out, &errs)
	return status, out.String(), errs.String()
}

func succeed(t testing.TB, stdin string, args ...string) string {
	t.Helper()
	status, stdout, stderr := call(stdin, args...)
	if status != 0 || stderr != "" {
		t.Fatalf("podwright %v exited with %d: %s", args, status, stderr)
	}
	return stdout
}

func write(t *testing.T, text string) string {
	t.Helper()
	name := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return name
}

func TestFailuresExitWithTheirStatusAndPrintNoOutput(t *testing.T) {
	other := strings.Replace(shop(t), "name: shop", "name: blog", 1)
	for _, c := range []struct {
		reason, args, stdin string
		status              int
		says                string
	}{
		{"no arguments", "", "", 2, "Usage:"},
		{"an unknown command", "rendre", "", 2, `unknown command "rendre"`},
		{"help for one", "help rendre", "", 2, "unknown command"},
		{"no file", "render", "", 2, "name a cluster file"},
		{"an unknown flag", "render - --force", "", 2, "podwright help render"},
		{"an unknown format", "render - -o text", "", 2, "use one of yaml, json"},
		{"a flag without its value", "render - --workload", "", 2, "needs an argument"},
		{"an empty file name", "plan - --observed=", "", 2, "name one file"},
		{"standard input twice", "plan - --observed -", other, 2, "only once"},
		{"two files to plan", "plan a b", "", 2, "name one cluster file"},
		{"one file to rehearse", "rehearse -", other, 2, "the new one"},
		{"an unknown event", "rehearse a b --fail-on restarts", "", 2, "use any of blocked, delete"},
		{"a primary that is no member", "rehearse " + shopFile + " - --primary shop-7", shop(t), 2, "such as shop-0"},
		{"a rehearsal of another name", "rehearse " + shopFile + " -", other, 1, "starts without the data"},
		{"git show printed nothing", "rehearse - " + shopFile, "", 1, "compare two folders"},
		{"nothing to rehearse", "rehearse /dev/null " + t.TempDir(), "", 1, "there is no cluster"},
		{"a primary of no cluster", "rehearse /dev/null " + shopFile + " --primary shop-0", "", 2, "no old cluster"},
		{"what a StatefulSet cannot do", "rehearse " + shopFile + " - --workload statefulset", shop(t) + "  upgrade: {id: 1, withoutBackup: true}", 1, "<stdin>:12: spec.upgrade"},
		{"an unknown engine", "init ../starters/valkey shop", "", 2, "use postgres or valkey"},
		{"a name that is YAML", "init valkey {a}", "", 2, "will not do"},
		{"an unknown field", "explain spec.backups", "", 1, "spec has no field"},
		{"too many members to rehearse", "rehearse - " + shopFile, strings.Replace(shop(t), "members: 2", "members: 101", 1), 1, "<stdin>:1: the old cluster"},
		{"JSON in a folder", "render - -o json --output-dir x", "", 2, "writes YAML"},
		{"a file for a folder", "render - --output-dir " + shopFile, other, 1, "cannot be read"},
		{"a file for version", "version a", "", 2, "no file"},
		{"a missing file", "validate missing.yaml", "", 1, "missing.yaml: cannot be read"},
		{"a folder without a cluster", "validate " + t.TempDir(), "", 1, "holds no cluster file"},
		{"a name like a flag, after --", "validate -- -o", "", 1, "-o: cannot be read"},
		{"a missing file hides no other fault", "validate missing.yaml -", "kind: Pod", 1, "<stdin>:1: kind"},
		{"a bad file after a good one", "render " + shopFile + " -", other + "  hibernate: maybe", 1, "<stdin>:12: spec.hibernate"},
		{"a cluster that takes an operator", "render " + shopFile + " -", other + "  hibernate: true", 1, "<stdin>:12: spec.hibernate"},
		{"one cluster twice", "render " + shopFile + " " + shopFile, "", 1, "same name"},
		{"two clusters to plan", "plan -", shop(t) + "---\n" + other, 1, "<stdin>:13: a plan is for one cluster"},
		{"kubectl printed nothing", "plan " + shopFile + " --observed -", "\n", 1, "the file is empty"},
		{"nothing, saved as UTF-16", "plan " + shopFile + " --observed -", "\xFF\xFE", 1, "the file is empty"},
		{"a small file of nested aliases", "plan " + shopFile + " --observed -", "{apiVersion: v1, kind: Pod, metadata: {name: a}, a: &a [0,0,0,0,0,0,0,0,0,0], " +
			"b: &b [*a,*a,*a,*a,*a,*a,*a,*a,*a,*a], c: &c [*b,*b,*b,*b,*b,*b,*b,*b,*b,*b], d: &d [*c,*c,*c,*c,*c,*c,*c,*c,*c,*c], e: [*d,*d,*d,*d,*d,*d]}", 1, "use fewer aliases"},
		{"kubectl printed a table", "plan " + shopFile + " --observed -", "NAME READY\nshop-0 1/1\n", 1, "use a mapping"},
		{"an empty state", "plan " + shopFile + " --state -", "", 1, "leave --state out"},
		{"a misspelt state", "plan " + shopFile + " --state -", "restor: {}", 1, "did you mean restore?"},
		{"a cluster file for the function", "", other, 1, "podwright render -"},
	} {
		status, stdout, stderr := call(c.stdin, strings.Fields(c.args)...)
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.says) {
			t.Errorf("%s: got status %d, output %.50q and %q; want %d and %q", c.reason, status, stdout, stderr, c.status, c.says)
		}
	}
}

func TestHelpCoversEveryCommandAndFlag(t *testing.T) {
	all := succeed(t, "", "--help")
	for _, c := range commands() {
		help := succeed(t, "", "help", c.name)
		if !strings.HasPrefix(help, "Usage: podwright "+c.name) || help != succeed(t, "", c.name, "a", "-h") || !strings.Contains(all, "\n  "+c.name+" ") {
			t.Errorf("%s: help is missing or differs:\n%s", c.name, help)
		}
		flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
		c.bind(flags)
		flags.VisitAll(func(f *flag.Flag) {
			if !strings.Contains(help, "-"+f.Name) {
				t.Errorf("%s: help lacks the flag %s", c.name, f.Name)
			}
		})
	}
}

func TestVersion(t *testing.T) {
	if got := succeed(t, "", "version"); !strings.HasPrefix(got, "podwright ") || got != succeed(t, "", "--version") {
		t.Errorf("got %q", got)
	}
}

func TestValidateAcceptsWhatOnlyAnOperatorCanDo(t *testing.T) {
	if got, want := succeed(t, shop(t)+"  hibernate: true\n", "validate", "-"), "cluster store/shop is valid\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
