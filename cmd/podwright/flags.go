package main

import (
	"errors"
	"flag"
	"io"
	"slices"
	"strings"

	"github.com/podwright/podwright"
)

// parseFlags returns the operands. Unlike the flag package alone, it lets flags follow them, and
// takes kubectl's -oyaml.
func parseFlags(flags *flag.FlagSet, args []string) ([]string, error) {
	flags.SetOutput(io.Discard)
	var operands, literal []string
	if end := slices.Index(args, "--"); end >= 0 {
		args, literal = args[:end], args[end+1:]
	}
	args = slices.Clone(args)
	for i, arg := range args {
		if slices.Contains([]string{"-oyaml", "-ojson", "-otext", "-oname", "-omarkdown"}, arg) {
			args[i] = "-o=" + arg[2:]
		}
	}
	for {
		if err := flags.Parse(args); errors.Is(err, flag.ErrHelp) {
			return nil, err
		} else if err != nil {
			return nil, usageError(err.Error())
		}
		if flags.NArg() == 0 {
			return append(operands, literal...), nil
		}
		operands, args = append(operands, flags.Arg(0)), flags.Args()[1:]
	}
}

// choice declares a flag that takes one of a few words, the first by default.
func choice(flags *flag.FlagSet, names []string, words ...string) *string {
	chosen := words[0]
	for _, name := range names {
		flags.Func(name, "", func(word string) error {
			if chosen = strings.ToLower(word); !slices.Contains(words, chosen) {
				return errors.New("use one of " + strings.Join(words, ", "))
			}
			return nil
		})
	}
	return &chosen
}

func outputFlag(flags *flag.FlagSet, formats ...string) *string {
	return choice(flags, []string{"o", "output"}, formats...)
}

func workloadFlag(flags *flag.FlagSet) *string {
	return choice(flags, []string{"workload"}, string(podwright.Pods), string(podwright.StatefulSet))
}

// fileFlag declares a flag that names one file. An unset shell variable or a second use is refused,
// since planning without that file would mislead.
func fileFlag(flags *flag.FlagSet, name string) *string {
	var file string
	flags.Func(name, "", func(value string) error {
		if value == "" || file != "" {
			return errors.New("name one file")
		}
		file = value
		return nil
	})
	return &file
}
