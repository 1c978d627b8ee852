package clone

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/model"
)

// Request is what [Volumes] works from. Set either Fill or BySnapshot.
type Request struct {
	// StatefulSet is the set as the API server has it now. Create a new one with no replicas, and let Volumes raise it.
	StatefulSet *appsv1.StatefulSet
	// Replicas is the wanted count.
	Replicas int32
	// DataVolumes names the set's PVC templates that hold the data. It defaults to all. New members' other PVCs are left empty.
	DataVolumes []string

	// Fill is the Job that fills a new member's PVCs, from a backup or from a running member. restore.JobFrom makes one.
	// Each new member gets a copy with a name of its own, whose volumes with the names of PVC templates are the member's PVCs.
	Fill *batchv1.Job
	// Backup, if set, is a Job that runs once before Fill, for all the new members.
	Backup *batchv1.Job
	// BySnapshot makes the data PVCs from one VolumeSnapshot of a running member. The data must be on one
	// volume, and the database must be able to start from a copy that is only crash-consistent.
	BySnapshot bool
	// SnapshotClassName defaults to the driver's default class.
	SnapshotClassName string

	// Claims, Jobs, Pods and Snapshots are those that exist. The lists may hold more than this set's, such as
	// the whole namespace. Snapshots is needed only where BySnapshot is set, or was.
	Claims    []corev1.PersistentVolumeClaim
	Jobs      []batchv1.Job
	Pods      []corev1.Pod
	Snapshots []unstructured.Unstructured
}

// options holds the digests of the two Jobs, where they are set.
type options struct{ fill, backup hash.Digest }

func (r *Request) templateNames() []string {
	names := make([]string, len(r.StatefulSet.Spec.VolumeClaimTemplates))
	for i := range names {
		names[i] = r.StatefulSet.Spec.VolumeClaimTemplates[i].Name
	}
	return names
}

// dataVolumes returns the names of the templates that hold data, in the set's order.
func (r *Request) dataVolumes() []string {
	return slices.DeleteFunc(r.templateNames(), func(name string) bool { return len(r.DataVolumes) > 0 && !slices.Contains(r.DataVolumes, name) })
}

func (r *Request) validate() (options, field.ErrorList) {
	var c validate.Checker
	set := validate.Top("statefulSet")
	if r.StatefulSet == nil {
		c.Required(set, "pass the StatefulSet as the API server has it")
		return options{}, c.Errs
	}
	c.Need(set.Child("metadata").Child("name"), r.StatefulSet.Name, validate.ObjectName)
	c.Need(set.Child("metadata").Child("namespace"), r.StatefulSet.Namespace, validate.DNSLabel)
	c.Between(validate.Top("replicas"), int64(r.Replicas), 0, model.MaxMembers)
	templates := r.templateNames()
	if len(templates) == 0 {
		c.Required(set.Child("spec").Child("volumeClaimTemplates"), "the members have no PVCs, so there is nothing to clone: set the count yourself")
	}
	for i, name := range r.DataVolumes {
		validate.NeedOneOf(&c, validate.Top("dataVolumes").Index(i), name, templates...)
	}
	c.ExactlyOne(validate.Top("request"), validate.Given("fill", r.Fill != nil), validate.Given("bySnapshot", r.BySnapshot))
	c.Allow(validate.Top("snapshotClassName"), r.SnapshotClassName, validate.ObjectName)
	if data := r.dataVolumes(); r.BySnapshot && len(data) > 1 {
		c.Invalid(validate.Top("dataVolumes"), data, "snapshots of several volumes would not be of one moment: name the one with the data, or use fill")
	}
	if r.Backup != nil && r.Fill == nil {
		c.Forbidden(validate.Top("backup"), "nothing would restore this backup: remove it, or set fill")
	}
	if r.Fill != nil {
		r.checkFillsData(&c)
	}
	digests := options{r.checkJob(&c, "fill", r.Fill), r.checkJob(&c, "backup", r.Backup)}
	return digests, c.Errs
}

func (r *Request) checkFillsData(c *validate.Checker) {
	for _, name := range r.dataVolumes() {
		if !slices.ContainsFunc(r.Fill.Spec.Template.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name }) {
			c.Required(validate.Top("fill").Child("spec").Child("template").Child("spec").Child("volumes"),
				"the Job must fill the volume "+validate.Printable(name)+": add it, or leave it out of dataVolumes")
		}
	}
}

func (r *Request) checkJob(c *validate.Checker, name string, job *batchv1.Job) hash.Digest {
	if job == nil {
		return ""
	}
	digest, errs := fill.CheckJob(job, field.NewPath(name), *r.StatefulSet)
	c.Errs = append(c.Errs, errs...)
	return digest
}
