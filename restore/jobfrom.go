package restore

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/build"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/podedit"
	"github.com/podwright/podwright/internal/validate"
)

// Task describes the Job that [JobFrom] derives from a Pod template.
type Task struct {
	// Name and Namespace are the Job's.
	Name, Namespace string
	// Container is the exact name of the template's container to derive from.
	Container string
	// Image defaults to the container's.
	Image string
	// Command replaces the container's command and arguments. It can refer to variables as $(NAME), so pass a
	// user's text in Env. It must be safe to run again after being stopped at any point, and succeed only
	// if a member can start on the result. The exit status 64 says that trying again cannot help.
	Command []string
	// Env overrides and adds to the container's variables. Its values are literal text.
	Env []corev1.EnvVar
	// Claims maps volumes that the container mounts to the PVCs to mount there.
	// For clone.Volumes, which names each new member's PVCs itself, leave the values empty.
	Claims map[string]string
	// Volumes names those of the template's own volumes that the Job needs too, such as a repository.
	Volumes []string
}

// JobFrom derives a Job that fills a member's PVCs from the members' own Pod template, for [Decide] or for clone.Volumes.
//
// The Job keeps the container's variables, resources and user, and the Pod's service account, pull secrets and
// scheduling rules, so that a new PVC binds where its member can run. It has only the task's volumes, no API token,
// and none of the template's labels, annotations, other containers, ports, probes or hooks. It meets the restricted
// Pod Security Standard, unless the template says otherwise. It is tried three times, by one Pod at a time, and
// an eviction uses up no try. Change the result to set anything else, such as an owner.
func JobFrom(template *corev1.PodTemplateSpec, task Task) (*batchv1.Job, error) {
	if template == nil {
		return nil, field.Required(field.NewPath("template"), "pass the members' Pod template")
	}
	if errs := task.validate(&template.Spec); len(errs) > 0 {
		return nil, invalid.Error(errs)
	}
	spec := task.podSpec(template.Spec.DeepCopy())
	placeAsMember(spec, template.Labels)
	podedit.Restrict(spec, &spec.Containers[0])

	// The members are stopped by the time that a refused Pod would show.
	c := validate.Checker{Root: field.NewPath("job")}
	c.Need(validate.Top("image"), spec.Containers[0].Image, validate.ImageName)
	c.Container(nil, &spec.Containers[0])
	if len(c.Errs) > 0 {
		return nil, invalid.Error(c.Errs)
	}
	return &batchv1.Job{
		TypeMeta:   kind.Job.Type(),
		ObjectMeta: metav1.ObjectMeta{Name: task.Name, Namespace: task.Namespace},
		Spec:       build.JobSpec(corev1.PodTemplateSpec{Spec: *spec}, nil),
	}, nil
}

func (t Task) validate(spec *corev1.PodSpec) field.ErrorList {
	var c validate.Checker
	c.Allow(validate.Top("name"), t.Name, validate.DNSLabel)
	c.Allow(validate.Top("namespace"), t.Namespace, validate.DNSLabel)
	if len(t.Command) == 0 {
		c.Required(validate.Top("command"), "list the program and its arguments")
	}
	i := podedit.Index(spec.Containers, t.Container)
	if i < 0 {
		c.Invalid(validate.Top("container"), t.Container, "name one of the template's containers")
		return c.Errs
	}
	for _, volume := range slices.Sorted(maps.Keys(t.Claims)) {
		p := validate.Top("claims").Key(volume)
		c.Allow(p, t.Claims[volume], validate.ObjectName)
		if !uses(&spec.Containers[i], volume) {
			c.Invalid(p, volume, "name a volume that the container mounts")
		}
		if name := t.podVariableIn(&spec.Containers[i], volume); name != "" {
			c.Invalid(p, volume, "its subPathExpr would lead the Job's Pod to another folder than the member's: set "+validate.Printable(name)+" in env")
		}
	}
	for j, volume := range t.Volumes {
		p := validate.Top("volumes").Index(j)
		_, claimed := t.Claims[volume]
		switch defined := slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume }); {
		case claimed:
			c.Duplicate(p, volume, "it is in PVCs too: keep one of them")
		case !defined || !uses(&spec.Containers[i], volume):
			c.Invalid(p, volume, "name one of the template's volumes that the container mounts")
		}
	}
	return c.Errs
}

// podVariableIn returns a variable that chooses a volume's folder and differs from Pod to Pod, or nothing.
func (t Task) podVariableIn(container *corev1.Container, volume string) string {
	for _, variable := range podedit.MergeEnv(container.Env, t.Env) {
		source := variable.ValueFrom
		ofPod := source != nil && source.FieldRef != nil && source.FieldRef.FieldPath != "metadata.namespace"
		chooses := func(m corev1.VolumeMount) bool {
			return m.Name == volume && strings.Contains(m.SubPathExpr, "$("+variable.Name+")")
		}
		if ofPod && slices.ContainsFunc(container.VolumeMounts, chooses) {
			return variable.Name
		}
	}
	return ""
}

func uses(container *corev1.Container, volume string) bool {
	return slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == volume }) ||
		slices.ContainsFunc(container.VolumeDevices, func(d corev1.VolumeDevice) bool { return d.Name == volume })
}

// podSpec takes what it keeps from member, which it may change. A field that a later Kubernetes adds is left out.
func (t Task) podSpec(member *corev1.PodSpec) *corev1.PodSpec {
	unasked := func(volume string) bool {
		_, claimed := t.Claims[volume]
		return !claimed && !slices.Contains(t.Volumes, volume)
	}
	volumes := slices.DeleteFunc(member.Volumes, func(v corev1.Volume) bool { return !slices.Contains(t.Volumes, v.Name) })
	for _, name := range slices.Sorted(maps.Keys(t.Claims)) {
		source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: t.Claims[name]}
		volumes = append(volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
	}
	main := &member.Containers[podedit.Index(member.Containers, t.Container)]
	env := slices.Clone(t.Env)
	for i := range env {
		env[i].Value = podedit.Literal(env[i].Value)
	}
	// These come from the Pod's own resource claims, which the Job does not have.
	main.Resources.Claims = nil
	return &corev1.PodSpec{
		Containers: []corev1.Container{{
			Name:            main.Name,
			Image:           cmp.Or(t.Image, main.Image),
			ImagePullPolicy: main.ImagePullPolicy,
			Command:         slices.Clone(t.Command),
			WorkingDir:      main.WorkingDir,
			Env:             podedit.MergeEnv(main.Env, env),
			EnvFrom:         main.EnvFrom,
			Resources:       main.Resources,
			SecurityContext: main.SecurityContext,
			VolumeMounts:    slices.DeleteFunc(main.VolumeMounts, func(m corev1.VolumeMount) bool { return unasked(m.Name) }),
			VolumeDevices:   slices.DeleteFunc(main.VolumeDevices, func(d corev1.VolumeDevice) bool { return unasked(d.Name) }),
			// The end of the log then explains a failure in the status.
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		}},
		Volumes:                      volumes,
		RestartPolicy:                corev1.RestartPolicyNever,
		AutomountServiceAccountToken: ptr.To(false),
		EnableServiceLinks:           cmp.Or(member.EnableServiceLinks, ptr.To(false)),
		ServiceAccountName:           cmp.Or(member.ServiceAccountName, member.DeprecatedServiceAccount),
		ImagePullSecrets:             member.ImagePullSecrets,
		SecurityContext:              member.SecurityContext,
		HostUsers:                    member.HostUsers,
		RuntimeClassName:             member.RuntimeClassName,
		OS:                           member.OS,
		DNSPolicy:                    member.DNSPolicy,
		DNSConfig:                    member.DNSConfig,
		HostAliases:                  member.HostAliases,
		SchedulerName:                member.SchedulerName,
		PriorityClassName:            member.PriorityClassName,
		NodeName:                     member.NodeName,
		NodeSelector:                 member.NodeSelector,
		Tolerations:                  member.Tolerations,
		Affinity:                     member.Affinity,
		TopologySpreadConstraints:    member.TopologySpreadConstraints,
	}
}

// placeAsMember adapts the members' scheduling rules to a Pod that lacks their labels, and so does not count as one of them.
func placeAsMember(spec *corev1.PodSpec, memberLabels map[string]string) {
	if spec.Affinity != nil && spec.Affinity.PodAffinity != nil {
		// The first member may go anywhere since it matches its own term. With all members stopped, the Job could go nowhere.
		terms := &spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		*terms = slices.DeleteFunc(*terms, func(term corev1.PodAffinityTerm) bool { return podedit.Selects(term, memberLabels) })
	}
	// The scheduler leaves the Job out of the skew, and so allows it a domain that would be too full for the member.
	// A preference leads it to the emptiest.
	for _, hard := range spec.TopologySpreadConstraints {
		preferred := slices.ContainsFunc(spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool {
			return c.TopologyKey == hard.TopologyKey && c.WhenUnsatisfiable == corev1.ScheduleAnyway
		})
		if !preferred {
			soft := hard.DeepCopy()
			soft.WhenUnsatisfiable, soft.MinDomains = corev1.ScheduleAnyway, nil
			spec.TopologySpreadConstraints = append(spec.TopologySpreadConstraints, *soft)
		}
	}
}
