// Command podwright turns cluster files into Kubernetes objects and plans. It reads files and
// standard input, and never talks to a cluster. Run podwright help, or see docs/command-line.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	exitInput = 1
	exitUsage = 2
)

func main() {
	in := &input{stdin: os.Stdin}
	if info, err := os.Stdin.Stat(); err == nil {
		in.terminal = info.Mode()&os.ModeCharDevice != 0
	}
	os.Exit(run(os.Args[1:], in, os.Stdout, os.Stderr))
}

// run returns the exit status. A command returns its whole output, so a failure prints none of it.
// Only render prints as it goes, once it has built every object.
func run(args []string, in *input, stdout, stderr io.Writer) int {
	in.stdout = stdout
	out, err := dispatch(args, in)
	if err == nil || errors.As(err, new(verdict)) {
		_, writeErr := stdout.Write(out)
		err = errors.Join(err, writeErr)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, strings.TrimSuffix(err.Error(), "\n"))
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitInput
}

// verdict fails a command that has done its work, and so keeps its output.
type verdict string

func (v verdict) Error() string { return string(v) }

// usageError is a fault of the arguments, and not of the files that they name.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }

// command is one verb of the command line.
type command struct {
	name, summary, help string
	// bind declares the flags, and returns what to do once they are parsed.
	bind func(*flag.FlagSet) action
}

type action func(in *input, operands []string) ([]byte, error)

func commands() []command {
	return []command{
		initCommand, explainCommand, validateCommand, secretsCommand, renderCommand, rehearseCommand, planCommand, schemaCommand, functionCommand, versionCommand,
	}
}

func dispatch(args []string, in *input) ([]byte, error) {
	if len(args) == 0 {
		// Kustomize runs a function without arguments.
		if in.terminal || in.isEmpty() {
			return nil, usageError(overview())
		}
		args = []string{functionCommand.name}
	}
	switch args[0] {
	case "help", "-h", "-help", "--help":
		if len(args) == 1 || args[1] == "help" {
			return []byte(overview()), nil
		}
		args = []string{args[1], "--help"}
	case "-version", "--version":
		args = []string{versionCommand.name}
	}
	for _, c := range commands() {
		if c.name == args[0] {
			return c.run(args[1:], in)
		}
	}
	return nil, usagef("podwright: unknown command %q\n\n%s", args[0], overview())
}

func (c command) run(args []string, in *input) ([]byte, error) {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	act := c.bind(flags)
	operands, err := parseFlags(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		return []byte(c.help), nil
	}
	var out []byte
	if err == nil {
		out, err = act(in, operands)
	}
	if errors.As(err, new(usageError)) {
		return nil, usagef("podwright %s: %v\nRun 'podwright help %[1]s' for its usage.", c.name, err)
	}
	return out, err
}

func overview() string {
	var b strings.Builder
	b.WriteString("Podwright turns a description of a database cluster into Kubernetes objects.\n\n")
	b.WriteString("Usage: podwright COMMAND [FILE...] [flags]\n\nCommands:\n")
	for _, c := range commands() {
		fmt.Fprintf(&b, "  %-10s%s\n", c.name, c.summary)
	}
	b.WriteString(`  help      print the flags and examples of a command

A folder stands for the cluster files in and below it, and - for standard input.
Flags may stand before or after files.
Exit status: 0 for success, 1 for bad input or a rehearsal that meets --fail-on, 2 for bad usage.

Examples:
  podwright init postgres shop > cluster.yaml
  podwright validate cluster.yaml
  podwright secrets cluster.yaml
  podwright render cluster.yaml --workload statefulset | kubectl apply --server-side -f -
`)
	return b.String()
}
