package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/naming"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"
)

var rehearseCommand = command{
	name:    "rehearse",
	summary: "tell what a change would do to running clusters",
	help: `Usage: podwright rehearse OLD NEW [--workload pods|statefulset] [-o text|json|markdown]
                          [--fail-on LIST] [--primary PODS]
       podwright rehearse OLD --deleting [flags]

Prints what going from the clusters in OLD to those in NEW does: which members restart, how often
the primary moves, and whether any data is deleted. Each is a file or a folder, and /dev/null or
an empty folder has no cluster. It needs no Kubernetes cluster, and takes every member to be
healthy and every Job to succeed.

Flags:
  --workload KIND       pods (the default) if an operator runs the clusters, or statefulset if
                        you apply what render prints with that flag
  -o, --output FORMAT   text (the default), json, or markdown for a pull request
  --fail-on LIST        exit with 1 if any of these happens, separated by commas:
                          restart     a member is stopped and started again
                          stop        a member is stopped, and stays so
                          switchover  the primary moves
                          delete      a PVC is deleted or overwritten, something such as a
                                      database is dropped, or NEW lacks a cluster of OLD
                          blocked     the change is refused, or does not come to its end
                          warning     a setting looks mistaken, an image may be another major
                                      version, a paused or held rollout is resumed, or backups
                                      are stopped or kept for less long
  --primary PODS        the members that are primaries now, separated by commas; by default
                        the first of each cluster
  --deleting            rehearse the clusters' teardown, in place of a change

Examples:
  podwright rehearse cluster.yaml changed.yaml
  podwright rehearse base/clusters clusters --workload statefulset --fail-on restart,delete,blocked
`,
	bind: func(flags *flag.FlagSet) action {
		output, workload, failOn := outputFlag(flags, "text", "json", "markdown"), workloadFlag(flags), failOnFlag(flags)
		primaries, deleting := flags.String("primary", "", ""), flags.Bool("deleting", false, "")
		return func(in *input, operands []string) ([]byte, error) {
			if *deleting && len(operands) != 1 || !*deleting && len(operands) != 2 {
				return nil, usageError("name the old cluster file or folder and the new one, or only the old one with --deleting")
			}
			pairs, err := in.pairs(operands)
			if err == nil {
				err = assignPrimaries(pairs, *primaries)
			}
			if err != nil {
				return nil, err
			}
			r, err := rehearse(pairs, podwright.Workload(*workload), *deleting)
			if err != nil {
				return nil, err
			}
			met := slices.DeleteFunc(*failOn, func(event string) bool { return !slices.ContainsFunc(r.Clusters, events[event]) })
			out, err := r.print(*output, met)
			if err == nil && len(met) > 0 {
				err = verdict("podwright rehearse: the change meets --fail-on " + strings.Join(met, ","))
			}
			return out, err
		}
	},
}

// events holds what --fail-on can name.
var events = map[string]func(outcome) bool{
	"restart":    func(o outcome) bool { return len(o.Restarts) > 0 },
	"stop":       func(o outcome) bool { return len(o.Stops) > 0 },
	"switchover": func(o outcome) bool { return o.Switchovers > 0 },
	// A renamed cluster keeps its PVCs, but starts without their data.
	"delete":  func(o outcome) bool { return len(o.lostData()) > 0 || o.Change == removed },
	"blocked": func(o outcome) bool { return o.Status != plan.Settled },
	"warning": func(o outcome) bool { return slices.ContainsFunc(o.Notes, isWarning) },
}

func isWarning(note plan.Note) bool {
	return slices.Contains([]string{
		plan.ReasonNoEffect, plan.ReasonSettingsConflict, plan.ReasonMajorVersion, plan.ReasonRolloutResumed, plan.ReasonFewerBackups,
	}, note.Reason)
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

// pair is one cluster before and after. A side that lacks it has no Cluster.
type pair struct {
	old, changed clusterfile.Document
	primary      string
}

func (p pair) name() clusterName { return nameOf(cmp.Or(p.changed.Cluster, p.old.Cluster)) }

// pairs matches the clusters of the old side with those of the new one, if there is one.
func (in *input) pairs(operands []string) ([]pair, error) {
	var sides [2][]clusterfile.Document
	var errs [2]error
	for i, operand := range operands {
		sides[i], errs[i] = in.side(operand)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	old, changed := sides[0], sides[1]
	if len(old) == 1 && len(changed) == 1 && !slices.ContainsFunc(operands, isFolder) {
		// These are meant to be one cluster, so another name is an error.
		return []pair{{old: old[0], changed: changed[0]}}, nil
	}
	byName := map[clusterName]pair{}
	for _, document := range old {
		byName[nameOf(document.Cluster)] = pair{old: document}
	}
	for _, document := range changed {
		name := nameOf(document.Cluster)
		byName[name] = pair{old: byName[name].old, changed: document}
	}
	if len(byName) == 0 {
		return nil, fmt.Errorf("there is no cluster in %s", strings.Join(operands, " or "))
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b pair) int { return strings.Compare(a.name().String(), b.name().String()) }), nil
}

// side loads clusters, of which there may be none. An empty file does not say so, since it is also what git show leaves for a branch that was never fetched.
func (in *input) side(operand string) ([]clusterfile.Document, error) {
	if isNull(operand) {
		return nil, nil
	}
	if operand == "-" && !in.consumed && in.isEmpty() {
		return nil, errors.New("<stdin>: it is empty, as after a command that failed: compare two folders, or give /dev/null for a side that has no cluster")
	}
	documents, err := in.clusters([]string{operand})
	if errors.Is(err, errEmptyFolder) {
		return nil, nil
	}
	return documents, err
}

func assignPrimaries(pairs []pair, list string) error {
	for _, pod := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) {
		assigned := false
		for i, p := range pairs {
			if _, isMember := naming.MemberOf(p.name().Name, pod); p.old.Cluster != nil && (isMember || len(pairs) == 1) {
				pairs[i].primary, assigned = pod, true
			}
		}
		if !assigned {
			return usagef("--primary %s: no old cluster has such a Pod", pod)
		}
	}
	return nil
}

func rehearse(pairs []pair, workload podwright.Workload, deleting bool) (report, error) {
	var outcomes []outcome
	var errs []error
	for _, p := range pairs {
		rehearsal, err := simulate.Rehearse(simulate.Change{Old: p.old.Cluster, New: p.changed.Cluster, Primary: p.primary, Workload: workload})
		if fieldErr := new(field.Error); errors.As(err, &fieldErr) && fieldErr.Field == "primary" {
			return report{}, usagef("--primary %s: %s", p.primary, fieldErr.Detail)
		}
		if errors.Is(err, simulate.ErrOld) || p.changed.Cluster == nil {
			errs = append(errs, p.old.Locate(err))
		} else {
			errs = append(errs, p.changed.Locate(err))
		}
		outcomes = append(outcomes, outcome{clusterName: p.name(), Change: p.change(rehearsal, deleting), Rehearsal: rehearsal})
	}
	return reportOf(workload, outcomes), errors.Join(errs...)
}

func (p pair) change(rehearsal simulate.Rehearsal, deleting bool) change {
	switch {
	case deleting:
		return tornDown
	case p.old.Cluster == nil:
		return added
	case p.changed.Cluster == nil:
		return removed
	case len(rehearsal.Steps) == 0 && rehearsal.Status == plan.Settled:
		return unchanged
	}
	return changed
}
