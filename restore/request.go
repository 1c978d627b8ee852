package restore

import (
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/fill"
	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/plan"
)

// Request holds the restore that is asked for, and what exists.
type Request struct {
	// Bootstrap is the Job that fills a new cluster. It is ignored once the cluster has a PVC or a member.
	Bootstrap *batchv1.Job
	// InPlace is the Job that replaces the cluster's data. It wins over Bootstrap.
	InPlace *batchv1.Job
	// ID numbers the restore in place, from 1. It runs only if ID is higher than every ID used before.
	ID int64
	// Target holds the data PVCs of the member to restore on, as they are to be created if they are missing.
	// Under a StatefulSet, it must be the first member. Always set it, also when no restore is asked for.
	Target []corev1.PersistentVolumeClaim
	// Status is that of the last decision.
	Status Status

	// StatefulSets are those that run this cluster's members. Create a missing one first, with no replicas. A restore scales them to zero.
	// When a restore in place has succeeded, the other members' PVCs for the templates of Target are deleted.
	// One that lacks the labels of the set's selector may be someone else's, and keeps the restore from starting.
	StatefulSets []appsv1.StatefulSet
	// OtherClaims names the other members' data PVCs, where no StatefulSet does. They are deleted in the same way.
	OtherClaims []string
	// Locks are those of the agent's objects that exist and describe the old data, such as its leader
	// election's Endpoints. They are deleted once the members have stopped.
	Locks []plan.Object

	// Claims, Jobs and Pods are those that exist. The lists may hold more than this cluster's, such as the whole namespace.
	Claims []corev1.PersistentVolumeClaim
	Jobs   []batchv1.Job
	Pods   []corev1.Pod
}

// options holds the digests of the two Jobs, where they are set.
type options struct{ bootstrap, inPlace hash.Digest }

func (r *Request) validate() (options, field.ErrorList) {
	var c validate.Checker
	if len(r.Target) == 0 {
		c.Required(validate.Top("target"), "list the data PVCs of the member to restore on")
		return options{}, c.Errs
	}
	namespace := r.Target[0].Namespace
	c.Need(validate.Top("target").Index(0).Child("namespace"), namespace, validate.DNSLabel)
	inNamespace := func(p *validate.Path, other string) {
		if other != namespace {
			c.Invalid(p.Child("namespace"), other, "use the namespace of target[0]")
		}
	}
	var names validate.NameSet
	for i := range r.Target {
		pvc, p := &r.Target[i], validate.Top("target").Index(i)
		inNamespace(p, pvc.Namespace)
		if c.Need(p.Child("name"), pvc.Name, validate.ObjectName); names.Repeats(pvc.Name) {
			c.Duplicate(p.Child("name"), pvc.Name, "list each PVC once")
		}
	}
	for i := range r.StatefulSets {
		inNamespace(validate.Top("statefulSets").Index(i), r.StatefulSets[i].Namespace)
	}
	for i, lock := range r.Locks {
		ref, p := plan.RefOf(lock), validate.Top("locks").Index(i)
		if ref.APIVersion == "" || ref.Name == "" {
			c.Required(p, "pass an object as the API server returned it")
		}
		inNamespace(p, ref.Namespace)
	}
	if r.InPlace != nil {
		c.AtLeast(validate.Top("id"), r.ID, 1)
	}
	digests := options{r.checkJob(&c, "bootstrap", r.Bootstrap), r.checkJob(&c, "inPlace", r.InPlace)}
	return digests, c.Errs
}

// checkTargetStartsFirst refuses a target on which no StatefulSet could start a member alone. A restore would delete
// the PVCs of the member that has to start first, or would succeed on a PVC that no member reads.
func (r *Request) checkTargetStartsFirst() field.ErrorList {
	if len(r.StatefulSets) == 0 {
		return nil
	}
	var first []string
	for i := range r.StatefulSets {
		set := &r.StatefulSets[i]
		for j := range set.Spec.VolumeClaimTemplates {
			first = append(first, set.Spec.VolumeClaimTemplates[j].Name+"-"+set.Name+"-"+strconv.Itoa(fill.FirstOrdinal(set)))
		}
		first = append(first, fill.PVCNames(&set.Spec.Template.Spec)...)
	}
	var c validate.Checker
	for i := range r.Target {
		if name := r.Target[i].Name; !slices.Contains(first, name) {
			c.Invalid(validate.Top("target").Index(i).Child("name"), name, "use a PVC of a StatefulSet's first member: "+validate.Printable(strings.Join(first, ", ")))
		}
	}
	return c.Errs
}

func (r *Request) checkJob(c *validate.Checker, name string, job *batchv1.Job) hash.Digest {
	if job == nil {
		return ""
	}
	c.Need(validate.Top(name).Child("metadata").Child("name"), job.Name, validate.DNSLabel)
	mounted := fill.PVCNames(&job.Spec.Template.Spec)
	for i := range r.Target {
		if pvc := r.Target[i].Name; !slices.Contains(mounted, pvc) {
			c.Required(validate.Top(name).Child("spec").Child("template").Child("spec").Child("volumes"), "the Job must fill the target's PVC "+validate.Printable(pvc))
		}
	}
	digest, errs := fill.CheckJob(job, field.NewPath(name), r.StatefulSets...)
	c.Errs = append(c.Errs, errs...)
	return digest
}
