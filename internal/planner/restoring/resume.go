package restoring

import (
	"github.com/podwright/podwright/internal/planner/observed"
	"github.com/podwright/podwright/internal/planner/safety"
	"github.com/podwright/podwright/plan"
)

const resumeField = "spec.bootstrap.resume"

// resumes reports whether the spec fills a cluster without data from its own archive.
func (r restorer) resumes() bool {
	return r.Cluster.Standby == nil && r.Cluster.Spec.Bootstrap != nil && r.Cluster.Spec.Bootstrap.Resume
}

// awaitsFirstStart reports whether a resume has ended, and nothing shows yet that there is a database.
func (r restorer) awaitsFirstStart() bool {
	untried := r.Some(func(m *observed.Member) bool { return m.Request == observed.ResumeUntried })
	return untried && !r.Some((*observed.Member).Ready)
}

// makeWayForResume is for a first member that has refused to create a database, because its archive holds one. Once the spec
// resumes that archive, the member's PVCs are reserved, and then its Pod is stopped. It reports whether the others must wait.
func (r restorer) makeWayForResume() bool {
	m := r.First(r.RefusesToCreate)
	if m == nil {
		return false
	}
	if !r.resumes() || !safety.MayResumeOn(r.View, m) {
		r.blockOnUsedArchive(m)
		return false
	}
	reason := resumeField + " fills " + m.Name
	if !r.Some(r.plan.Held) && r.plan.Annotate(m, reason, observed.Filling, observed.Request{For: observed.ForBootstrap, Detail: "resume"}) {
		r.plan.StopAsSeen(m, reason)
	}
	r.plan.HoldAll()
	return true
}

func (r restorer) blockOnUsedArchive(m *observed.Member) {
	remedy := "set " + resumeField + " to go on from it"
	if r.resumes() {
		remedy = "delete the members' PVCs and Pods to have " + resumeField + " go on from it"
	}
	r.plan.Block(plan.ReasonArchiveNotEmpty, resumeField, m.Name+" has no data, and creates no empty database because the cluster's archive holds an earlier one: "+
		remedy+", or set another spec.backup.archive or path to begin empty")
}
