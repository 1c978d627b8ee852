package golden

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
)

// maxFindings keeps a failure readable where nearly everything differs.
const maxFindings = 20

// revision is one object as the files have it and as it is made now. Either may be nil.
type revision struct {
	was, now object
	// hashed is now, before anything was left out.
	hashed object
}

func (r revision) either() object {
	if r.now == nil {
		return r.was
	}
	return r.now
}

func (r revision) changes() []change {
	if r.was == nil || r.now == nil {
		return nil
	}
	return diff("", map[string]any(r.was), map[string]any(r.now))
}

// finding is one difference, with the objects of one kind that all have it.
type finding struct {
	kind, what string
	names      []string
}

func explainText(want, got string) string { return cmp.Diff(want, got) + "\n" }

// explainYAML falls back on the text where the fields say nothing, as when only the order of the objects differs.
func explainYAML(want, got string) string {
	was, wasErr := parseStream(want)
	now, nowErr := parseStream(got)
	if wasErr != nil || nowErr != nil {
		return explainText(want, got)
	}
	var revisions []revision
	for _, o := range now {
		r := revision{now: o, hashed: o}
		if i := slices.IndexFunc(was, func(old object) bool { return old.identity() == o.identity() }); i >= 0 {
			r.was = was[i]
			was = slices.Delete(was, i, i+1)
		}
		revisions = append(revisions, r)
	}
	for _, o := range was {
		revisions = append(revisions, revision{was: o})
	}
	if text := explain(revisions); text != "" {
		return text
	}
	return explainText(want, got)
}

// explain says what differs and what that costs, or nothing if no field differs.
func explain(revisions []revision) string {
	findings := find(revisions, true)
	if findings == nil {
		findings = find(revisions, false)
	}
	if findings == nil {
		return ""
	}
	var text strings.Builder
	for _, f := range findings[:min(len(findings), maxFindings)] {
		if subject := strings.TrimSpace(f.kind + " " + list(f.names)); subject != "" {
			text.WriteString(subject + ": ")
		}
		text.WriteString(f.what)
	}
	if more := len(findings) - maxFindings; more > 0 {
		fmt.Fprintf(&text, "and %d more differences\n", more)
	}
	return text.String() + costOf(revisions)
}

// find lists the differences, if need be without the digests that only follow from the others.
func find(revisions []revision, hideDigests bool) []finding {
	filesDiffer := slices.ContainsFunc(revisions, revision.filesDiffer)
	var findings []finding
	for _, r := range revisions {
		o := r.either()
		add := func(what string) {
			i := slices.IndexFunc(findings, func(f finding) bool { return f.kind == o.kind() && f.what == what })
			if i < 0 {
				i, findings = len(findings), append(findings, finding{kind: o.kind(), what: what})
			}
			findings[i].names = append(findings[i].names, o.name())
		}
		if r.was == nil {
			add("new\n")
		} else if r.now == nil {
			add("no longer made\n")
		}
		digests := r.hashed.hashes()
		if keys := r.hashed.keys(); filesDiffer {
			digests = append(digests, keys.Restart, keys.Settings)
		}
		for _, c := range r.changes() {
			if !hideDigests || !slices.ContainsFunc(digests, func(key string) bool { return strings.HasSuffix(c.path, item("metadata.annotations", key)) }) {
				add(c.path + "\n" + show(c.was, c.now))
			}
		}
	}
	return findings
}

func (r revision) filesDiffer() bool {
	return r.either().kind() == "ConfigMap" && !reflect.DeepEqual(r.was.at("data"), r.now.at("data"))
}

// list names a few, and counts the rest.
func list(names []string) string {
	const most = 5
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
	}
	return strings.Join(names, ", ")
}
