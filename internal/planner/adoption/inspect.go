package adoption

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/plan"
)

// finding is what a passed inspection says: which database the PVCs hold, and a rank. docs/engine-contract.md requires
// of the rank that it sorts later, byte by byte, for newer data.
type finding struct{ database, rank string }

// mayBeNewerThan reports whether starting on the other member's data could lose this one's writes.
//
//guard:return false breaks TestCases/an adoption notices a failover
func (f finding) mayBeNewerThan(other finding) bool { return f.rank >= other.rank }

// inspect has the engine read each member's PVCs, and reports whether all have passed. It does so beside
// the old workload, so that a problem costs no downtime, and again once that is gone.
func (a adopter) inspect() bool {
	passed, findings := true, map[*observed.Member]finding{}
	for _, m := range a.found {
		request, possible := a.request(m)
		if !possible {
			a.plan.Remark(plan.ReasonInspectionPutOff, adoptField, "only one Pod can mount the PVCs of "+m.Name+", so they are inspected once the old one is gone")
			continue
		}
		outcome := a.plan.RunJob(request, "the PVCs of "+m.Name+" are inspected, read-only")
		if outcome.Failed {
			a.plan.Block(plan.ReasonInspectionFailed, adoptField, "the PVCs of "+m.Name+" cannot be adopted; correct the spec, or delete Job "+request.Name+" to try again: "+outcome.Why)
		}
		if !outcome.Complete {
			passed = false
			continue
		}
		message, known := a.TerminationMessage(a.Jobs[request.Name])
		if !known {
			passed = false
			a.plan.RemoveJob(request.Name, "its Pod, which held what it found, is gone")
		}
		database, rank, _ := strings.Cut(message, " ")
		findings[m] = finding{database, rank}
	}
	return passed && a.agree(findings)
}

// request reports false while another Pod keeps the Job from mounting a PVC.
func (a adopter) request(m *observed.Member) (build.JobRequest, bool) {
	pvcs := pvcsOf(m)
	users := a.old.users(namesOf(pvcs))
	var node string
	for _, u := range users {
		node = cmp.Or(node, u.node)
	}
	if len(users) > 0 && slices.ContainsFunc(pvcs, func(pvc *corev1.PersistentVolumeClaim) bool {
		return slices.Contains(pvc.Spec.AccessModes, corev1.ReadWriteOncePod)
	}) {
		// One that ran earlier would pass for the final one.
		a.plan.RemoveJob(build.InspectRequest(a.Cluster, m.Number, false, "").Name, "the PVCs are in use")
		return build.JobRequest{}, false
	}
	parts := []string{a.plan.Fingerprint(), a.Cluster.Engine.DataDirectory, strconv.FormatBool(isProvisional(users)), node}
	for _, pvc := range pvcs {
		parts = append(parts, string(pvc.UID))
	}
	request := build.InspectRequest(a.Cluster, m.Number, m == a.first, node)
	request.ID = "inspect/" + string(hash.Strings(parts...))
	return request, true
}

// isProvisional reports whether an inspection must be repeated. The old workload may still fail over as it stops.
//
//guard:return false breaks TestAdoptionGoesStepByStep
func isProvisional(users []user) bool { return len(users) > 0 }

// agree reports whether every member holds the first one's database, and older data.
func (a adopter) agree(findings map[*observed.Member]finding) bool {
	first, agreed := findings[a.first], true
	for _, m := range a.found {
		switch other := findings[m]; {
		case m == a.first || first.database == "" || other.database == "":
		case other.database != first.database:
			agreed = false
			a.plan.Block(plan.ReasonInspectionFailed, "spec.volumes", "the PVCs of "+m.Name+" hold another database than those of "+a.first.Name+": correct claimNames")
		case other.mayBeNewerThan(first):
			agreed = false
			a.plan.Block(plan.ReasonNotTheLastPrimary, adoptField+".primary", "the data of "+a.first.Name+" is no newer than another member's, whose writes would be lost: "+
				"delete that member's PVCs if they are of no value, or else set spec.adopt.primary to "+m.Name)
		}
	}
	return agreed
}
