package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/plan"
	"github.com/podwright/podwright/simulate"
)

// change says what becomes of a cluster.
type change string

const (
	added     change = "added"
	changed   change = "changed"
	unchanged change = "unchanged"
	removed   change = "removed"
	tornDown  change = "deleted"
)

// outcome is the rehearsal of one cluster.
type outcome struct {
	clusterName
	Change change `json:"change"`
	simulate.Rehearsal
}

func (o outcome) lostData() []string {
	return slices.Concat(o.DeletedClaims, o.OverwrittenClaims, o.Drops)
}

func (o outcome) isQuiet() bool { return o.Change == unchanged && len(o.Notes) == 0 }

// report is what rehearse prints. Its own Rehearsal is the sum of the clusters'.
type report struct {
	simulate.Rehearsal
	Workload podwright.Workload `json:"workload"`
	Clusters []outcome          `json:"clusters"`
}

func reportOf(workload podwright.Workload, outcomes []outcome) report {
	sum := outcomes[0].Rehearsal
	for _, o := range outcomes[1:] {
		sum.Status = plan.New(nil, []plan.Note{{Status: sum.Status}, {Status: o.Status}}).Status
		sum.Switchovers += o.Switchovers
		extend(&sum.Notes, o.Notes)
		extend(&sum.Restarts, o.Restarts)
		extend(&sum.Stops, o.Stops)
		extend(&sum.DeletedClaims, o.DeletedClaims)
		extend(&sum.OverwrittenClaims, o.OverwrittenClaims)
		extend(&sum.Drops, o.Drops)
		extend(&sum.Steps, o.Steps)
	}
	return report{sum, workload, outcomes}
}

// extend writes to no array that the list shares, and leaves an empty list as [].
func extend[T any](list *[]T, more []T) { *list = append(slices.Clip(*list), more...) }

// print takes the events of --fail-on that are met.
func (r report) print(format string, met []string) ([]byte, error) {
	switch format {
	case "json":
		return encode(r, format)
	case "markdown":
		return r.markdown(met), nil
	}
	var out []byte
	for _, o := range r.Clusters {
		if len(r.Clusters) > 1 || o.Change == added || o.Change == removed {
			out = fmt.Appendf(out, "== %s is %s\n", o.clusterName, o.Change)
		}
		if len(r.Clusters) == 1 || !o.isQuiet() {
			out = fmt.Appendf(out, "%s\n", o.Text())
		}
	}
	return fmt.Appendf(out, "%s\n", r.premise()), nil
}

// premise is always printed, since the other workload's answer is a wrong one.
func (r report) premise() string {
	if r.Workload == podwright.StatefulSet {
		return "This is for StatefulSets, whose objects are applied and pruned."
	}
	return "This is for an operator. If you render a StatefulSet, add --workload statefulset."
}

func (r report) markdown(met []string) []byte {
	out := []byte("### What this change does to the databases\n\n")
	if len(met) > 0 {
		out = fmt.Appendf(out, "**The check fails on: %s.**\n\n", strings.Join(met, ", "))
	}
	out = append(out, "| Cluster | Change | Restarts | Stops | Primary moves | Data lost | Ends |\n|---|---|---|---|---|---|---|\n"...)
	for _, o := range r.Clusters {
		out = fmt.Appendf(out, "| %s | %s | %s | %s | %d | %s | %s |\n", o.clusterName, o.Change, cell(o.Restarts), cell(o.Stops), o.Switchovers, cell(o.lostData()), o.Status)
	}
	for _, o := range r.Clusters {
		if o.isQuiet() {
			continue
		}
		out = fmt.Appendf(out, "\n#### %s\n", o.clusterName)
		if len(o.Notes) > 0 {
			out = append(out, '\n')
		}
		for _, note := range o.Notes {
			out = fmt.Appendf(out, "- **%s** %s\n", note.Reason, plainText.Replace(strings.TrimPrefix(note.Field+": "+note.Message, ": ")))
		}
		if len(o.Steps) == 0 {
			continue
		}
		out = append(out, "\n<details><summary>Steps</summary>\n\n"...)
		for i, step := range o.Steps {
			out = fmt.Appendf(out, "%d. %s\n", i+1, plainText.Replace(step))
		}
		out = append(out, "\n</details>\n"...)
	}
	return fmt.Appendf(out, "\n%s\n", r.premise())
}

func cell(values []string) string {
	return cmp.Or(plainText.Replace(strings.Join(values, ", ")), "none")
}

// plainText keeps a name from a cluster file from becoming markup, with which a pull request could hide a line of its own report.
var plainText = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`, "[", `\[`, "]", `\]`, "|", `\|`, "$", `\$`, "<", "&lt;", "&", "&amp;", "\n", " ", "\r", " ")
