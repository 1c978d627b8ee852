package driver

import (
	"context"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podwright/podwright/internal/converge"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/workload"
	"github.com/podwright/podwright/plan"
)

// refusedPods says why the Jobs that have no Pod get none. Kubernetes says that only in events, which would take a
// further right to read, so this makes the Job controller's request again as a dry run.
func (d *Driver) refusedPods(ctx context.Context, p plan.Plan, observed plan.Observation) []plan.Note {
	if !slices.ContainsFunc(p.Notes, func(note plan.Note) bool { return note.Reason == plan.ReasonJobHasNoPod }) {
		return nil
	}
	var notes []plan.Note
	for _, answer := range observed {
		if answer.Query.Kind != kind.Job.Name {
			continue
		}
		for _, obj := range answer.Objects {
			job, err := converge.As[batchv1.Job](obj)
			if err != nil || !workload.HasNoPod(job) {
				continue
			}
			template := job.Spec.Template.DeepCopy()
			pod := &corev1.Pod{
				TypeMeta:   kind.Pod.Type(),
				ObjectMeta: metav1.ObjectMeta{Name: job.Name, Namespace: job.Namespace, Labels: template.Labels, Annotations: template.Annotations},
				Spec:       template.Spec,
			}
			if err := d.create(ctx, pod, client.DryRunAll); apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
				notes = append(notes, plan.Note{Status: plan.Blocked, Reason: plan.ReasonRefused, Message: "the Pod of Job " + job.Name + " is refused: " + err.Error()})
			}
		}
	}
	return notes
}
