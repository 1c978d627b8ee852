package world

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

type memberSet map[int32]*Member

func (w *World) read() {
	members := memberSet{}
	for number := range w.C.Members {
		members.get(w.C, number)
	}
	w.readClaims(members)
	w.readJobs()
	w.readPods(members)
	for _, m := range members {
		m.readMarks(w.C)
	}
	w.readRoster(members)
	w.Members = slices.SortedFunc(maps.Values(members), func(a, b *Member) int { return cmp.Compare(a.Number, b.Number) })
	w.Lineage, w.Closed, w.Origin, w.tracked = 0, 0, Origin{}, w.Roster != nil
	w.Upgraded, w.Following = 0, ""
	originTerm := Term(-1)
	for _, m := range w.Members {
		w.Closed, w.tracked = max(w.Closed, m.ClosedID), w.tracked || m.Term > 0 || m.Standing != Leading
		if m.Data == Filled {
			w.Lineage, w.Upgraded = max(w.Lineage, m.RestoreID), max(w.Upgraded, m.UpgradeID)
		}
		// Peers have no terms, and one that has just been cloned has no origin.
		if (m.Data == Filled || m.Data == Broken) && (m.Term > originTerm || w.Roster != nil && w.Origin == Origin{}) && (w.Roster == nil || w.Seated(m)) {
			w.Origin, w.Following, originTerm = m.origin, m.following, m.Term
		}
	}
	if wanted := w.C.WantedStandby(); wanted != nil && w.Following != "" {
		// A standby may follow another at any time.
		w.Following = Follow(wanted)
	}
}

func (s memberSet) get(c *resolve.Resolved, number int32) *Member {
	if s[number] == nil {
		s[number] = &Member{
			Number: number, Name: naming.Member(c.Name, number), Wanted: number < c.Members,
			Claims: make([]*corev1.PersistentVolumeClaim, len(c.Volumes)),
		}
	}
	return s[number]
}

func (w *World) memberOf(name string) (int32, bool) {
	number, ok := naming.MemberOf(w.C.Name, name)
	return number, ok && number < model.MaxMembers
}

func (w *World) readClaims(members memberSet) {
	repository := naming.RepositoryClaim(w.C.Name)
	w.Misnamed = nil
	for _, claim := range w.claims {
		if claim.Name == repository {
			w.Repository = claim
			continue
		}
		volume, number, ok := w.placeOf(claim)
		if !ok {
			continue
		}
		m := members.get(w.C, number)
		i := slices.IndexFunc(w.C.Volumes, func(v resolve.Volume) bool { return v.Name == volume })
		expected := claim.Name == w.C.ClaimName(volume, number)
		if i >= 0 && !expected && w.Labelled(claim) {
			w.Misnamed = append(w.Misnamed, Misnamed{claim.Name, i, number})
		}
		switch {
		case !w.Labelled(claim):
			m.Unlabelled = append(m.Unlabelled, claim)
		case i >= 0 && (expected || m.Claims[i] == nil):
			m.Claims[i] = claim
		case i < 0:
			m.Leftovers = append(m.Leftovers, claim)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(members)) {
		m := members[number]
		// A claim that a refused change names must not keep the member from the one that it has.
		if slices.ContainsFunc(w.Misnamed, func(claim Misnamed) bool { return claim.Member == number }) {
			continue
		}
		for _, claim := range m.Unlabelled {
			m.Foreign, m.Held = true, true
			w.Foreign(kind.Claim, claim.Name)
		}
	}
}

// Misnamed is a claim of the cluster for which the spec has another name.
type Misnamed struct {
	Name   string
	Volume int
	Member int32
}

// placeOf returns the volume and the member that a claim is for. One with a chosen name says so itself,
// so that it is still known once the spec has lost that name.
func (w *World) placeOf(claim *corev1.PersistentVolumeClaim) (volume string, member int32, ok bool) {
	keys := &w.C.Keys
	if w.Labelled(claim) && claim.Annotations[keys.Named] == claim.Name {
		member, ok = w.memberOf(w.C.Base + "-" + claim.Labels[keys.Member])
		return claim.Labels[keys.Volume], member, ok
	}
	for i := range w.C.Spec.Volumes {
		if n := slices.Index(w.C.Spec.Volumes[i].ClaimNames, claim.Name); n >= 0 {
			return w.C.Spec.Volumes[i].Name, int32(n), true
		}
	}
	volume, pod, _ := strings.Cut(claim.Name, "-")
	member, ok = w.memberOf(pod)
	return volume, member, ok
}

func (w *World) readJobs() {
	w.Jobs, w.foreignJobs = map[string]*batchv1.Job{}, map[string]*batchv1.Job{}
	schedules := kind.CronJob.Names(kind.Cluster{Name: w.C.Name})
	for _, job := range w.jobs {
		controller := metav1.GetControllerOfNoCopy(job)
		if w.Ours(job) || w.Labelled(job) && controller != nil && controller.Kind == kind.CronJob.Name && slices.Contains(schedules, controller.Name) {
			w.Jobs[job.Name] = job
		} else {
			w.foreignJobs[job.Name] = job
		}
	}
}

func (w *World) readPods(members memberSet) {
	for _, pod := range w.livePods {
		number, isMember := w.memberOf(pod.Name)
		switch {
		case w.Labelled(pod) && pod.Labels[w.C.Keys.Component] == naming.ComponentJob:
			w.JobPods = append(w.JobPods, pod)
		case !isMember:
		case w.Ours(pod) || w.inSet && w.Labelled(pod):
			members.get(w.C, number).Pod = pod
			w.readAdopted(pod, number)
		default:
			m := members.get(w.C, number)
			m.Foreign, m.Held = true, true
			w.Foreign(kind.Pod, pod.Name)
		}
	}
}
