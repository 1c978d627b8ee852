package model

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/validate"
)

const (
	// primaryFile is the file in which Podwright writes the primary's name.
	primaryFile = "primary"
	// maxFileBytes is a ConfigMap's limit, less room for that file.
	maxFileBytes = corev1.MaxSecretSize - 128
)

var taskNames = []TaskName{TaskSwitchover, TaskReconfigure, TaskBackup, TaskCheck, TaskRestore, TaskDiscard, TaskClone, TaskVerify, TaskTrial, TaskJoin, TaskStarted, TaskLeave,
	TaskInspect, TaskRehearsal, TaskUpgrade, TaskRole, TaskImport}

func (c *checker) engine(p *validate.Path, e *Engine) {
	c.Need(p.Child("name"), e.Name, validate.LabelValue)
	c.template(p.Child("template"), &e.Template)
	if e.Container != "" && e.mainIndex() < 0 {
		c.Invalid(p.Child("container"), e.Container, "name one of template.spec.containers")
	}
	c.ID(p.Child("user"), &e.User)
	c.enginePorts(p.Child("ports"), e.Ports)
	var volumes validate.NameSet
	for i, mount := range e.Mounts {
		at := p.Child("mounts").Index(i)
		c.Need(at.Child("volume"), mount.Volume, volumeName)
		if volumes.Repeats(mount.Volume) {
			c.Duplicate(at.Child("volume"), mount.Volume, "list each volume once")
		}
		c.mountPath(at.Child("path"), mount.Path, byEngine)
	}
	c.Allow(p.Child("dataDirectory"), e.DataDirectory, validate.InnerPath)
	c.engineFiles(p, e)
	for i := range e.Rules {
		c.Rule(p.Child("rules").Index(i), &e.Rules[i])
	}
	c.credentials(p.Child("credentials"), e.Credentials)
	c.reports(p.Child("reports"), e.Reports)
	c.primary(p.Child("primary"), &e.Primary)
	c.labeller(p.Child("primary").Child("labeller"), e)
	for i, object := range e.AgentObjects {
		at := p.Child("agentObjects").Index(i)
		validate.NeedOneOf(&c.Checker, at.Child("kind"), object.Kind, "ConfigMap", "Endpoints", "Lease")
		if object.Protect {
			c.Need(at.Child("name"), object.Name, validate.DNSLabel)
		} else {
			c.Need(at.Child("name"), object.Name, validate.ObjectName)
		}
	}
	for i := range e.Sidecars {
		c.sidecar(p.Child("sidecars").Index(i), &e.Sidecars[i], byEngine)
	}
	c.tasks(p.Child("tasks"), e.Tasks)
	c.peers(p, e)
	for i, key := range e.ReadSecrets {
		c.secretKey(p.Child("readSecrets").Index(i), &key)
	}
	if len(e.ReadSecrets) > 0 && len(e.Rules) == 0 {
		c.Required(p.Child("rules"), "members get the API token that readSecrets takes only if the engine has a rule")
	}
	c.objects(p.Child("objects"), e.Objects)
	c.placements(p.Child("placements"), e.Placements)
	c.generatedPasswords(p.Child("generatedPasswords"), e)
	c.repositoryServer(p.Child("repositoryServer"), e)
	c.connections(p.Child("connections"), e.Connections)
}

// mainIndex returns the main container's position in the template, or -1.
func (e *Engine) mainIndex() int {
	for i := range e.Template.Spec.Containers {
		if e.Container == "" || e.Template.Spec.Containers[i].Name == e.Container {
			return i
		}
	}
	return -1
}

func (c *checker) template(template *validate.Path, t *corev1.PodTemplateSpec) {
	c.metadata(template.Child("metadata"), Metadata{t.Labels, t.Annotations}, 0, byEngine)
	spec, p := &t.Spec, template.Child("spec")
	c.podVolumes(p.Child("volumes"), spec.Volumes, byEngine)
	c.initContainers(p.Child("initContainers"), spec.InitContainers, byEngine)
	if len(spec.Containers) == 0 {
		c.Required(p.Child("containers"), "list the container that runs the database, or use a preset's engine")
	}
	for i := range spec.Containers {
		c.Need(p.Child("containers").Index(i).Child("name"), spec.Containers[i].Name, validate.DNSLabel)
		c.container(p.Child("containers").Index(i), &spec.Containers[i], byEngine)
	}
	validate.OneOf(&c.Checker, p.Child("restartPolicy"), spec.RestartPolicy, corev1.RestartPolicyAlways)
	c.AtLeast(p.Child("terminationGracePeriodSeconds"), ptr.Deref(spec.TerminationGracePeriodSeconds, 0), 0)
	c.PodSecurity(p.Child("securityContext"), spec.SecurityContext)
	c.Scheduling(p, spec.NodeSelector, spec.Affinity, spec.Tolerations, spec.TopologySpreadConstraints)
}

func (c *checker) enginePorts(list *validate.Path, ports []Port) {
	if !slices.ContainsFunc(ports, func(port Port) bool { return !port.Internal }) {
		c.Required(list, "list at least one port that is not internal, for clients to connect to")
	}
	var names validate.NameSet
	renamed := slices.ContainsFunc(ports, func(port Port) bool { return port.TargetPort != "" })
	for i, port := range ports {
		p := list.Index(i)
		c.Need(p.Child("name"), port.Name, validate.PortName)
		// Where a port has one name, the check of the member's Pod reports a repeat.
		if names.Repeats(port.Name) && renamed {
			c.Duplicate(p.Child("name"), port.Name, "give each port its own name")
		}
		c.Allow(p.Child("targetPort"), port.TargetPort, validate.PortName)
		c.Port(p.Child("port"), port.Port)
		c.Allow(p.Child("appProtocol"), port.AppProtocol, validate.LabelKey)
	}
}

type fileSet struct {
	name  string
	files map[string]string
}

func (e *Engine) fileSets() [4]fileSet {
	return [...]fileSet{{"scripts", e.Scripts}, {"declarations", e.Declarations}, {"files", e.Files}, {"liveFiles", e.LiveFiles}}
}

// engineFiles checks the sets of files, which share one ConfigMap.
func (c *checker) engineFiles(p *validate.Path, e *Engine) {
	c.optionalScripts(p.Child("optionalScripts"), e)
	sets, size := e.fileSets(), 0
	for i, set := range sets {
		count := len(c.Errs)
		for name, content := range set.files {
			at := p.Child(set.name).Key(name)
			c.Need(at, name, validate.FileName)
			c.Text(at, content)
			if name == primaryFile {
				c.Invalid(at, name, "this name is reserved for the file that names the primary: use another")
			}
			for _, earlier := range sets[:i] {
				if _, ok := earlier.files[name]; ok {
					c.Duplicate(at, name, "is in "+earlier.name+" too: give each file its own name")
				}
			}
		}
		c.SortFrom(count)
		before := size
		if size += sizeOf(set.files); size > maxFileBytes && before <= maxFileBytes {
			c.Forbidden(p.Child(set.name),
				fmt.Sprintf("the engine's files reach %d bytes, and their ConfigMap holds 1 MiB: move large ones into the image or a volume", size))
		}
	}
}

func (c *checker) optionalScripts(list *validate.Path, e *Engine) {
	var seen validate.NameSet
	for i, set := range e.OptionalScripts {
		names := list.Index(i).Child("names")
		for j, name := range set.Names {
			c.Need(names.Index(j), name, validate.FileName)
			if seen.Repeats(name) {
				c.Duplicate(names.Index(j), name, "list each script once")
			}
		}
	}
}

func (c *checker) credentials(list *validate.Path, credentials []Credential) {
	var variables validate.NameSet
	for i, credential := range credentials {
		p := list.Index(i)
		c.Need(p.Child("key"), credential.Key, validate.FileName)
		c.Need(p.Child("env"), credential.Env, validate.EnvName)
		if variables.Repeats(credential.Env) || isDownwardEnv(credential.Env) {
			c.Duplicate(p.Child("env"), credential.Env, "give each credential its own variable")
		}
	}
}

// ownConditions are those that the planner and the driver set.
var ownConditions = []string{"Settled", "Progressing", "Blocked", "Available", "DataInitialized", "Restored", "Cloned", "BackedUp"}

func (c *checker) reports(list *validate.Path, types []string) {
	var seen validate.NameSet
	for i, name := range types {
		c.Need(list.Index(i), name, validate.LabelKey)
		if seen.Repeats(name) || slices.Contains(ownConditions, name) {
			c.Duplicate(list.Index(i), name, "list each condition once, and none that Podwright itself sets")
		}
	}
}

func (c *checker) primary(p *validate.Path, primary *Primary) {
	validate.NeedOneOf(&c.Checker, p.Child("by"), primary.By, ByLabel, ByEndpoints, ByCaller, ByNone)
	c.Allow(p.Child("primaryRole"), primary.PrimaryRole, validate.LabelValue)
	c.Allow(p.Child("replicaRole"), primary.ReplicaRole, validate.LabelValue)
	if role := cmp.Or(primary.ReplicaRole, "replica"); role == cmp.Or(primary.PrimaryRole, "primary") {
		c.Invalid(p.Child("replicaRole"), role, "use a value other than primaryRole, or writes would reach the replicas")
	}
}

func (c *checker) tasks(p *validate.Path, tasks map[TaskName]Task) {
	count := len(c.Errs)
	for name, task := range tasks {
		at := p.Key(string(name))
		validate.NeedOneOf(&c.Checker, at, name, taskNames...)
		c.Allow(at.Child("container").Child("name"), task.Container.Name, validate.DNSLabel)
		c.container(at.Child("container"), &task.Container, byEngine)
		c.podVolumes(at.Child("volumes"), task.Volumes, byEngine)
		c.AtLeast(at.Child("retries"), int64(ptr.Deref(task.Retries, 0)), 0)
		c.AtLeast(at.Child("deadlineSeconds"), ptr.Deref(task.DeadlineSeconds, 1), 1)
		if task.FromPeer && name != TaskClone {
			c.Invalid(at.Child("fromPeer"), true, "remove it: only a clone task copies from a member")
		}
		if task.SecondRepository && name != TaskBackup {
			c.Invalid(at.Child("secondRepository"), true, "remove it: the backup task says this for the whole engine")
		}
		if task.Resumes && name != TaskRestore {
			c.Invalid(at.Child("resumes"), true, "remove it: only a restore task resumes an archive")
		}
		if task.EveryMember && name != TaskRestore {
			c.Invalid(at.Child("everyMember"), true, "remove it: only a restore task fills every member")
		}
	}
	c.SortFrom(count)
}
