package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"
)

var rehearseCommand = command{
	name:    "rehearse",
	summary: "tell what a change would do to a running cluster",
	help: `Usage: podwright rehearse OLD NEW [-o text|json] [--fail-on LIST] [--primary POD]
       podwright rehearse OLD --deleting [flags]

Runs the cluster in the file OLD in a simulator, changes it to NEW, and prints what an operator
does: which members restart, how often the primary moves, and whether any data is deleted.
It needs no Kubernetes cluster, and takes every member to be healthy and every Job to succeed.

Flags:
  -o, --output FORMAT   text (the default) or json
  --fail-on LIST        exit with 1 if any of these happens, separated by commas:
                          restart     a member is stopped and started again
                          stop        a member is stopped, and stays so
                          switchover  the primary moves
                          delete      a claim is deleted, or its data is overwritten
                          blocked     the change does not come to its end
  --primary POD         the member that is the primary now; by default the first
  --deleting            rehearse the cluster's teardown, in place of a change

Examples:
  podwright rehearse cluster.yaml changed.yaml
  git show origin/main:cluster.yaml | podwright rehearse - cluster.yaml --fail-on restart,delete
`,
	bind: func(flags *flag.FlagSet) action {
		output, failOn := outputFlag(flags, "text", "json"), failOnFlag(flags)
		primary, deleting := flags.String("primary", "", ""), flags.Bool("deleting", false, "")
		return func(in *input, files []string) ([]byte, error) {
			if *deleting && len(files) != 1 || !*deleting && len(files) != 2 {
				return nil, usageError("name the old cluster file and the new one, or only the old one with --deleting")
			}
			rehearsal, err := rehearse(in, files, *primary)
			if err != nil {
				return nil, err
			}
			out := []byte(rehearsal.Text())
			if *output == "json" {
				if out, err = encode(rehearsal, *output); err != nil {
					return nil, err
				}
			}
			if met := slices.DeleteFunc(*failOn, func(event string) bool { return !events[event](rehearsal) }); len(met) > 0 {
				return out, verdict("podwright rehearse: the change meets --fail-on " + strings.Join(met, ","))
			}
			return out, nil
		}
	},
}

// events holds what --fail-on can name.
var events = map[string]func(simulate.Rehearsal) bool{
	"restart":    func(r simulate.Rehearsal) bool { return len(r.Restarts) > 0 },
	"stop":       func(r simulate.Rehearsal) bool { return len(r.Stops) > 0 },
	"switchover": func(r simulate.Rehearsal) bool { return r.Switchovers > 0 },
	"delete":     func(r simulate.Rehearsal) bool { return len(r.DeletedClaims)+len(r.OverwrittenClaims) > 0 },
	"blocked":    func(r simulate.Rehearsal) bool { return r.Status != plan.Settled },
}

func failOnFlag(flags *flag.FlagSet) *[]string {
	var chosen []string
	flags.Func("fail-on", "", func(list string) error {
		for word := range strings.SplitSeq(strings.ToLower(list), ",") {
			if word = strings.TrimSpace(word); events[word] == nil {
				return errors.New("use any of " + strings.Join(slices.Sorted(maps.Keys(events)), ", "))
			}
			if !slices.Contains(chosen, word) {
				chosen = append(chosen, word)
			}
		}
		return nil
	})
	return &chosen
}

// rehearse plays the change from the first file to the second, or the teardown if there is no second.
func rehearse(in *input, files []string, primary string) (simulate.Rehearsal, error) {
	var documents []clusterfile.Document
	var errs []error
	// One at a time, since the two clusters have one name.
	for _, file := range files {
		loaded, err := in.clusters([]string{file})
		if err == nil && len(loaded) > 1 {
			err = loaded[1].Locate(errors.New("a rehearsal is for one cluster: move this second one to a file of its own"))
		}
		documents, errs = append(documents, loaded...), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return simulate.Rehearsal{}, err
	}
	change := simulate.Change{Old: documents[0].Cluster, Primary: primary}
	if len(documents) > 1 {
		change.New = documents[1].Cluster
	}
	rehearsal, err := simulate.Rehearse(change)
	if fieldErr := new(field.Error); errors.As(err, &fieldErr) && fieldErr.Field == "primary" {
		return rehearsal, usagef("--primary %s: %s", primary, fieldErr.Detail)
	} else if errors.Is(err, simulate.ErrOld) {
		return rehearsal, fmt.Errorf("%s: %w", shownName(files[0]), err)
	}
	return rehearsal, documents[len(documents)-1].Locate(err)
}
