package build

import (
	"cmp"
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

const (
	defaultRetries = 2
	// exitFinal is the status by which a task says that trying again cannot help.
	exitFinal = 64
)

// JobRequest asks for one run of a task.
type JobRequest struct {
	Task model.TaskName
	// Name is the Job's name, from package naming.
	Name string
	// ID says what is asked, and is kept in the annotation Keys.Request. A Job's template is never
	// patched or compared: a step replaces a Job when its ID is no longer the wanted one.
	ID string
	// Member is the member whose PVCs are mounted, for a task that works on one.
	Member int32
	// Node is where an inspection must run, if anywhere.
	Node string
	// Source is a repository to read, and SourceArchive a part of it.
	Source        *model.Location
	SourceArchive string
	// Env and Args are literal text. Args follow those of the task's container.
	Env  []corev1.EnvVar
	Args []string
	// Image, if set, stands for spec.image. OldImage adds a sidecar that runs the same task on that image.
	Image, OldImage string
}

// Job returns the Job for a request, with the spec's overlays applied.
func Job(c *resolve.Resolved, request JobRequest) (*batchv1.Job, error) {
	task, ok := c.Engine.Tasks[request.Task]
	if !ok {
		return nil, field.Required(field.NewPath("engine", "tasks").Key(string(request.Task)), "the engine does not offer this task")
	}
	if request.Task.OnMember() {
		c = c.For(request.Member)
	}
	if request.Image != "" {
		c = c.WithImage(request.Image)
	}
	spec, err := jobPodSpec(c, &task, request)
	if err != nil {
		return nil, err
	}
	job := &batchv1.Job{
		TypeMeta:   kind.Job.Type(),
		ObjectMeta: c.Meta(kind.Job, request.Name),
		Spec:       JobSpec(corev1.PodTemplateSpec{ObjectMeta: jobPodMeta(c, request), Spec: *spec}, task.Retries),
	}
	if task.DeadlineSeconds != nil {
		job.Spec.ActiveDeadlineSeconds = ptr.To(*task.DeadlineSeconds)
	}
	labelJob(c, &job.ObjectMeta, request)
	if request.ID != "" {
		metav1.SetMetaDataAnnotation(&job.ObjectMeta, c.Private.Request, request.ID)
	}
	if job, err = resolve.Overlay(c, job); err != nil {
		return nil, err
	}
	mountLiveSecrets(c, &job.Spec.Template.Spec, cmp.Or(task.Container.Name, c.Engine.Container))
	return job, nil
}

// JobSpec returns the spec that runs a template's first container to its end. Nil retries means the default.
func JobSpec(template corev1.PodTemplateSpec, retries *int32) batchv1.JobSpec {
	return batchv1.JobSpec{
		BackoffLimit: ptr.To(ptr.Deref(retries, defaultRetries)),
		// Two Pods of one Job must never write to a PVC at once.
		PodReplacementPolicy: ptr.To(batchv1.Failed),
		PodFailurePolicy:     failurePolicy(template.Spec.Containers[0].Name),
		Template:             template,
	}
}

func jobPodMeta(c *resolve.Resolved, request JobRequest) metav1.ObjectMeta {
	meta := c.TemplateMeta(kind.Job)
	labelJob(c, &meta, request)
	askForIdentity(c, &meta, !slices.Contains(withoutRepository, request.Task), request.Source)
	for key := range c.Names.Selector {
		// A Service would send clients to the Job.
		delete(meta.Labels, key)
	}
	return meta
}

func labelJob(c *resolve.Resolved, meta *metav1.ObjectMeta, request JobRequest) {
	resolve.Add(meta, c.Spec.Jobs.Labels, c.Spec.Jobs.Annotations)
	meta.Labels[c.Keys.Component] = naming.ComponentJob
	meta.Labels[c.Keys.Task] = string(request.Task)
	if request.Task.OnMember() {
		meta.Labels[c.Keys.Member] = strconv.Itoa(int(request.Member))
	}
}

func failurePolicy(container string) *batchv1.PodFailurePolicy {
	return &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{
		{
			// An eviction says nothing about the task, so it uses up no retry.
			Action:          batchv1.PodFailurePolicyActionIgnore,
			OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue}},
		},
		{
			Action: batchv1.PodFailurePolicyActionFailJob,
			OnExitCodes: &batchv1.PodFailurePolicyOnExitCodesRequirement{
				ContainerName: &container, Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: []int32{exitFinal},
			},
		},
	}}
}

var withoutRepository = []model.TaskName{model.TaskSwitchover, model.TaskReconfigure, model.TaskDiscard, model.TaskTrial, model.TaskJoin, model.TaskStarted, model.TaskLeave,
	model.TaskInspect, model.TaskRehearsal, model.TaskUpgrade, model.TaskRole}

func jobPodSpec(c *resolve.Resolved, task *model.Task, request JobRequest) (*corev1.PodSpec, error) {
	engine := &c.Engine.Template.Spec
	spec := (&corev1.PodSpec{
		// A new Pod for each try keeps the failed one, and so its reason, readable.
		RestartPolicy:                corev1.RestartPolicyNever,
		AutomountServiceAccountToken: ptr.To(false),
		SecurityContext:              engine.SecurityContext,
		NodeSelector:                 engine.NodeSelector,
		Tolerations:                  engine.Tolerations,
		ImagePullSecrets:             engine.ImagePullSecrets,
		Volumes:                      task.Volumes,
		Containers:                   []corev1.Container{task.Container},
	}).DeepCopy()
	container := &spec.Containers[0]
	container.Name = cmp.Or(container.Name, c.Engine.Container)
	for _, arg := range request.Args {
		container.Args = append(container.Args, podedit.Literal(arg))
	}
	onMember, onScratch := request.Task.OnMember(), request.Task == model.TaskVerify
	container.Resources = jobResources(c, container.Resources, onMember && request.Task != model.TaskInspect || onScratch)

	b := newPodBuilder(c, spec)
	env := []corev1.EnvVar{{Name: "PODWRIGHT_TASK", Value: string(request.Task)}}
	if onMember {
		member := naming.Member(c.Name, request.Member)
		env = append(env, corev1.EnvVar{Name: "PODWRIGHT_MEMBER", Value: member})
		b.pvcs(member)
		// The Job is the first to use new PVCs, and so decides where the member will live.
		spec.TopologySpreadConstraints = spread(c, true)
		requireOwnNode(c, spec, true)
		preferOwnNode(c, spec, true)
	} else {
		placeBesideMembers(c, spec)
	}
	preferServingNode(c, spec, request.Source)
	if onScratch {
		b.scratchPVCs()
	}
	b.main(container, mainOptions{
		Data:          onMember || onScratch,
		Repository:    !slices.Contains(withoutRepository, request.Task),
		Source:        request.Source,
		SourceArchive: request.SourceArchive,
		Env:           append(env, request.Env...),
	})
	if slices.Contains(withServer, request.Task) {
		b.serverMounts(container)
	}
	if request.OldImage != "" {
		spec.InitContainers = append(spec.InitContainers, oldImageSidecar(c, task, container, request.OldImage))
	}
	if err := b.sidecars(container.Name, request.Task); err != nil {
		return nil, err
	}
	if request.Task == model.TaskInspect {
		leavePVCsAlone(c, spec, request.Node)
	}
	return spec, nil
}

func jobResources(c *resolve.Resolved, task corev1.ResourceRequirements, onMember bool) corev1.ResourceRequirements {
	choices := []corev1.ResourceRequirements{c.Spec.Jobs.Resources, task}
	if onMember {
		// Such a task may run the database itself.
		choices = append(choices, c.Spec.Pod.Resources)
	}
	for _, choice := range choices {
		if len(choice.Requests)+len(choice.Limits) > 0 {
			return *choice.DeepCopy()
		}
	}
	return corev1.ResourceRequirements{}
}
