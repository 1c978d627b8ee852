package build

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

const noSuchFile = "the engine has no such file: add it to scripts"

var (
	enginePath  = field.NewPath("engine")
	probeFields = [...]string{"startupProbe", "livenessProbe", "readinessProbe"}
	hookFields  = [...]string{"postStart", "preStop"}
	interpreter = regexp.MustCompile(`^(sh|ash|bash|dash|node|perl|python[0-9.]*|ruby)$`)
	plainScript = regexp.MustCompile(`^` + filesPath + `/[A-Za-z0-9._-]+$`)
)

// Unworkable returns why an engine's objects, although the API server would take them, could never make a working cluster.
// A plan does not ask, so that a cluster which runs is looked after whatever its engine lacks.
func Unworkable(c *resolve.Resolved) field.ErrorList {
	return append(cannotLabel(c), cannotRun(c)...)
}

func cannotLabel(c *resolve.Resolved) field.ErrorList {
	const remedy = ": set primary.labeller, which brings its own rights, or primary.external if something else sets the label"
	engine := &c.Engine
	setsItself := engine.Primary.By == model.ByLabel || engine.Primary.By == model.ByEndpoints
	if !setsItself || engine.Primary.Labeller != nil || engine.Primary.External {
		return nil
	}
	if c.Spec.Pod.ServiceAccountName != "" && len(engine.Rules) == 0 {
		// The user's own account has rights that cannot be seen from here.
		return nil
	}
	for member := range c.Members {
		pod := naming.Member(c.Name, member)
		if !slices.ContainsFunc(engine.Rules, func(rule rbacv1.PolicyRule) bool { return mayChangePod(&rule, pod) }) {
			return field.ErrorList{field.Required(enginePath.Child("rules"), "no rule lets "+pod+" patch its Pod, so it could not set its role label"+remedy)}
		}
	}
	if pod := &engine.Template.Spec; !ptr.Deref(pod.AutomountServiceAccountToken, true) && !slices.ContainsFunc(pod.Volumes, holdsToken) {
		return field.ErrorList{field.Invalid(enginePath.Child("template", "spec", "automountServiceAccountToken"), false,
			"no container has a token, so no member could set its role label"+remedy)}
	}
	return nil
}

func mayChangePod(rule *rbacv1.PolicyRule, pod string) bool {
	allows := func(list []string, value string) bool {
		return slices.Contains(list, value) || slices.Contains(list, "*")
	}
	mayWrite := allows(rule.Verbs, "patch") || allows(rule.Verbs, "update")
	isNamed := len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, pod)
	return allows(rule.APIGroups, "") && allows(rule.Resources, "pods") && mayWrite && isNamed
}

func holdsToken(volume corev1.Volume) bool {
	return volume.Projected != nil && slices.ContainsFunc(volume.Projected.Sources, func(source corev1.VolumeProjection) bool { return source.ServiceAccountToken != nil })
}

// cannotRun finds the commands that begin with a file which the ConfigMap lacks, or which the kernel cannot run.
// It also finds a missing script that is given to an interpreter. A task's would show only when it is needed, as in a restore.
func cannotRun(c *resolve.Resolved) field.ErrorList {
	var errs field.ErrorList
	engine := &c.Engine
	check := func(at *field.Path, command []string, args ...string) {
		if len(command) == 0 {
			return
		}
		if why := whyNotRunnable(c, command[0]); why != "" {
			errs = append(errs, field.Invalid(at.Child("command").Index(0), command[0], why))
		}
		words := slices.Concat(command, args)
		switch i := missingScript(c, words); {
		case i >= len(command):
			errs = append(errs, field.Invalid(at.Child("args").Index(i-len(command)), words[i], noSuchFile))
		case i > 0:
			errs = append(errs, field.Invalid(at.Child("command").Index(i), words[i], noSuchFile))
		}
	}
	checkContainer := func(at *field.Path, container *corev1.Container) {
		check(at, container.Command, container.Args...)
		for i, probe := range [...]*corev1.Probe{container.StartupProbe, container.LivenessProbe, container.ReadinessProbe} {
			if probe != nil && probe.Exec != nil {
				check(at.Child(probeFields[i], "exec"), probe.Exec.Command)
			}
		}
		hooks := ptr.Deref(container.Lifecycle, corev1.Lifecycle{})
		for i, hook := range [...]*corev1.LifecycleHandler{hooks.PostStart, hooks.PreStop} {
			if hook != nil && hook.Exec != nil {
				check(at.Child("lifecycle", hookFields[i], "exec"), hook.Exec.Command)
			}
		}
	}
	pod, at := &engine.Template.Spec, enginePath.Child("template", "spec")
	initContainers := pod.InitContainers
	if labeller := engine.Primary.Labeller; labeller != nil {
		check(enginePath.Child("primary", "labeller"), labeller.Command)
		// The first is not the author's.
		initContainers = initContainers[1:]
	}
	for i := range initContainers {
		checkContainer(at.Child("initContainers").Index(i), &initContainers[i])
	}
	for i := range pod.Containers {
		checkContainer(at.Child("containers").Index(i), &pod.Containers[i])
	}
	for i := range engine.Sidecars {
		checkContainer(enginePath.Child("sidecars").Index(i).Child("container"), &engine.Sidecars[i].Container)
	}
	for _, name := range slices.Sorted(maps.Keys(engine.Tasks)) {
		task := engine.Tasks[name]
		check(enginePath.Child("tasks").Key(string(name)).Child("container"), task.Container.Command, task.Container.Args...)
	}
	return errs
}

func whyNotRunnable(c *resolve.Resolved, program string) string {
	name, isOurs := strings.CutPrefix(program, filesPath+"/")
	if !isOurs || strings.Contains(name, "$(") {
		return ""
	}
	text, has := engineFile(c, name)
	if !has {
		return noSuchFile
	}
	if first, _, _ := strings.Cut(text, "\n"); !strings.HasPrefix(first, "#!") || strings.HasSuffix(first, "\r") {
		return "this file cannot be run: begin it with a line such as #!/bin/sh, with no carriage return"
	}
	return ""
}

// missingScript returns the index of the word that gives an interpreter a script which the engine lacks, or -1.
// Other arguments are left alone, since a program may allow for a file that is absent.
func missingScript(c *resolve.Resolved, words []string) int {
	if !interpreter.MatchString(path.Base(words[0])) {
		return -1
	}
	i := 1 + slices.IndexFunc(words[1:], func(word string) bool { return !strings.HasPrefix(word, "-") })
	if i == 0 || !plainScript.MatchString(words[i]) {
		return -1
	}
	if _, has := engineFile(c, path.Base(words[i])); has {
		return -1
	}
	return i
}

func engineFile(c *resolve.Resolved, name string) (text string, has bool) {
	for _, files := range []map[string]string{c.AllScripts, c.Engine.Scripts, c.Engine.Files, c.Engine.LiveFiles} {
		if text, has = files[name]; has {
			break
		}
	}
	return text, has
}
