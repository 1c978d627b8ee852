package plan

import (
	"fmt"
	"strings"
)

// Text renders the plan for a person: each action with its reason, the notes,
// and a line of totals. It shows no object's contents, so it is safe to log.
// The layout is not stable; programs should read the JSON.
func (p Plan) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Status: %s\n", p.Status)
	counts := map[string]int{}
	for i, action := range p.Actions {
		if i == 0 {
			b.WriteString("\nActions, in order:\n")
		}
		sign := action.sign()
		counts[sign]++
		fmt.Fprintf(&b, "  %3s %s\n", sign, action)
		if action.Reason != "" {
			fmt.Fprintf(&b, "        %s\n", action.Reason)
		}
	}
	for i, note := range p.Notes {
		if i == 0 {
			b.WriteString("\nNotes:\n")
		}
		fmt.Fprintf(&b, "  %s\n", note.text())
	}
	if len(p.Actions) == 0 {
		b.WriteString("\nNo actions.\n")
	} else {
		fmt.Fprintf(&b, "\nPlan: %d to add, %d to change, %d to replace, %d to delete.\n", counts["+"], counts["~"], counts["-/+"], counts["-"])
	}
	return b.String()
}

// String returns the verb and its target, as in "patch Pod store/shop-0 (resize)".
func (a Action) String() string {
	text := strings.ToLower(string(a.Verb)) + " " + a.Ref.String()
	if a.Subresource != "" {
		text += " (" + a.Subresource + ")"
	}
	return text
}

func (a Action) sign() string {
	switch {
	case a.Verb == Delete && a.Replacement != nil:
		return "-/+"
	case a.Verb == Delete:
		return "-"
	case a.Verb == Create, a.Verb == Apply && a.Ref.UID == "":
		return "+"
	}
	return "~"
}

func (n Note) text() string {
	label := "remark "
	switch n.Status {
	case Blocked:
		label = "blocked"
	case Progressing:
		label = "waiting"
	case Settled:
	}
	text := label + "  " + n.Reason + ": " + n.Message
	if n.Field != "" {
		text += " (" + n.Field + ")"
	}
	return text
}
