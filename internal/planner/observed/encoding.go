package observed

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/annotation"
)

// This file gives each [Annotation] its stored form. What is stored never changes.

func (d Data) entry(k *annotation.Keys) (string, string)        { return k.Data, string(d) }
func (r Request) entry(k *annotation.Keys) (string, string)     { return k.Request, r.ID() }
func (t Term) entry(k *annotation.Keys) (string, string)        { return k.Term, unlessZero(t) }
func (s Standing) entry(k *annotation.Keys) (string, string)    { return k.Standing, string(s) }
func (id UpgradeID) entry(k *annotation.Keys) (string, string)  { return k.UpgradeID, unlessZero(id) }
func (f UpgradeFrom) entry(k *annotation.Keys) (string, string) { return k.UpgradeFrom, string(f) }
func (i Image) entry(k *annotation.Keys) (string, string)       { return k.Image, string(i) }
func (s StoppedFor) entry(k *annotation.Keys) (string, string)  { return k.StoppedFor, string(s) }
func (o Origin) entry(k *annotation.Keys) (string, string)      { return k.Origin, o.String() }
func (v DataVolumes) entry(k *annotation.Keys) (string, string) { return k.DataVolumes, string(v) }
func (p LastPod) entry(k *annotation.Keys) (string, string)     { return k.LastPod, string(p) }
func (f Following) entry(k *annotation.Keys) (string, string)   { return k.Following, string(f) }
func (s JoinState) entry(k *annotation.Keys) (string, string)   { return k.JoinState, string(s) }

func (id RestoreID) entry(k *annotation.Keys) (string, string) {
	return k.RestoreID, strconv.FormatInt(int64(id), 10)
}

func (id ClosedRestoreID) entry(k *annotation.Keys) (string, string) {
	return k.ClosedRestoreID, unlessZero(id)
}

func (id ClosedUpgradeID) entry(k *annotation.Keys) (string, string) {
	return k.ClosedUpgradeID, unlessZero(id)
}

func (id UndoneUpgradeID) entry(k *annotation.Keys) (string, string) {
	return k.UndoneUpgradeID, unlessZero(id)
}

func (s StalePrimary) entry(k *annotation.Keys) (string, string) {
	return k.StalePrimary, unlessFalse(s)
}

func (id RebuildID) entry(k *annotation.Keys) (string, string) { return k.RebuildID, unlessZero(id) }

func (n ReplicaNode) entry(k *annotation.Keys) (string, string) { return k.ReplicaNode, string(n) }

func (l NodeLost) entry(k *annotation.Keys) (string, string) { return k.NodeLost, unlessFalse(l) }

func (s Superseded) entry(k *annotation.Keys) (string, string) {
	return k.LastPodSuperseded, unlessFalse(s)
}

func (v PodVersion) entry(k *annotation.Keys) (string, string) {
	return k.PodVersion, unlessZero(v)
}

func (l StaleLabel) entry(k *annotation.Keys) (string, string) {
	if l.Since.IsZero() {
		return k.StaleLabel, l.Readiness
	}
	return k.StaleLabel, l.Readiness + " " + l.Since.Format(time.RFC3339)
}

func parseStaleLabel(stored string) StaleLabel {
	readiness, since, _ := strings.Cut(stored, " ")
	return StaleLabel{Readiness: readiness, Since: parseTime(since)}
}

func (s SpareSince) entry(k *annotation.Keys) (string, string) {
	if time.Time(s).IsZero() {
		return k.SpareSince, ""
	}
	return k.SpareSince, time.Time(s).UTC().Format(time.RFC3339)
}

// parseTime counts a damaged time as none.
func parseTime(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	parsed, _ := time.Parse(time.RFC3339, text)
	return parsed
}

func (u Untouched) entry(k *annotation.Keys) (string, string) {
	if !u.Is {
		return k.Untouched, ""
	}
	text := strconv.FormatInt(u.RestoreID, 10)
	if u.FromSnapshot {
		text += untouchedSnapshot
	}
	return k.Untouched, text
}

const untouchedSnapshot = "/snapshot"

func (w UsedWaivers) entry(k *annotation.Keys) (string, string) {
	var used []string
	if w.Rewind {
		used = append(used, "rewind")
	}
	if w.TakeOver {
		used = append(used, "takeOver")
	}
	return k.UsedWaivers, strings.Join(used, ",")
}

func (w *UsedWaivers) add(stored string) {
	for name := range strings.SplitSeq(stored, ",") {
		w.Rewind, w.TakeOver = w.Rewind || name == "rewind", w.TakeOver || name == "takeOver"
	}
}

func (m *Membership) entry(k *annotation.Keys) (string, string) {
	if m == nil {
		return k.Membership, ""
	}
	text, _ := json.Marshal(m) // Numbers and a string cannot fail.
	return k.Membership, string(text)
}

// Encode returns an annotation's key and value. The value is empty if the PVC is to have no such annotation.
func (v *View) Encode(a Annotation) (key, value string) { return a.entry(&v.Cluster.Private) }

// Holds reports whether an object's annotations have a key as [View.Encode] gave it.
func Holds(annotations map[string]string, key, value string) bool {
	got, has := annotations[key]
	return has == (value != "") && got == value
}

// AllHold reports whether each of a member's data PVCs [Holds] a key.
func (m *Member) AllHold(key, value string) bool {
	return !slices.ContainsFunc(m.DataPVCs, func(pvc *corev1.PersistentVolumeClaim) bool { return !Holds(pvc.Annotations, key, value) })
}

func unlessFalse[T ~bool](is T) string {
	if !is {
		return ""
	}
	return "true"
}

func unlessZero[T ~int64](n T) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatInt(int64(n), 10)
}

// parseNumber counts anything but a number as 0.
func parseNumber(text string) int64 {
	if text == "" {
		return 0
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return 0
	}
	return n
}
