package model

import (
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/internal/validate"
)

var groupName = validate.Word(15)

func (c *checker) groups(p *validate.Path, spec *Spec) {
	list := p.Child("groups")
	if len(spec.Groups) == 0 {
		return
	}
	if len(spec.Groups) > maxGroups {
		c.Forbidden(list, fmt.Sprintf("list at most %d groups", maxGroups))
		return
	}
	var names validate.NameSet
	grouped := map[int32]string{}
	for i := range spec.Groups {
		group, at := &spec.Groups[i], list.Index(i)
		c.Need(at.Child("name"), group.Name, groupName)
		if names.Repeats(group.Name) {
			c.Duplicate(at.Child("name"), group.Name, "give each group its own name")
		}
		if len(group.Members) == 0 {
			c.Required(at.Child("members"), "list the members by number, such as [2]")
		}
		for j, member := range group.Members {
			c.Between(at.Child("members").Index(j), int64(member), 0, MaxMembers-1)
			if other, taken := grouped[member]; taken {
				c.Duplicate(at.Child("members").Index(j), member, "it is in the group "+validate.Printable(other)+" already: list each member once")
			}
			grouped[member] = group.Name
		}
		c.groupPod(at.Child("pod"), &group.Pod, sizeOf(spec.Annotations)+sizeOf(spec.Pod.Annotations))
		c.groupVolumes(at.Child("volumes"), group.Volumes, spec.Volumes)
		c.config(at.Child("config"), group.Config)
		c.service(at.Child("service"), &group.Service)
		c.metadata(at.Child("service"), Metadata{group.Service.Labels, group.Service.Annotations}, sizeOf(spec.Annotations), byUser)
	}
	c.someoneLeads(p, spec)
}

func (c *checker) groupPod(p *validate.Path, pod *GroupPod, inherited int) {
	c.metadata(p, Metadata{pod.Labels, pod.Annotations}, inherited, byUser)
	c.Env(p.Child("env"), pod.Env)
	for i := range pod.Env {
		c.unreservedEnv(p.Child("env").Index(i).Child("name"), pod.Env[i].Name)
	}
	for i, arg := range pod.Args {
		c.Text(p.Child("args").Index(i), arg)
	}
	if pod.Resources != nil {
		c.Resources(p.Child("resources"), pod.Resources)
	}
	c.Scheduling(p, pod.NodeSelector, pod.Affinity, pod.Tolerations, nil)
	c.Allow(p.Child("priorityClassName"), pod.PriorityClassName, validate.ObjectName)
}

func (c *checker) groupVolumes(list *validate.Path, overrides []GroupVolume, volumes []Volume) {
	var names validate.NameSet
	for i, override := range overrides {
		at := list.Index(i)
		switch j := slices.IndexFunc(volumes, func(v Volume) bool { return v.Name == override.Name }); {
		case j < 0:
			c.Invalid(at.Child("name"), override.Name, "name one of spec.volumes")
		case names.Repeats(override.Name):
			c.Duplicate(at.Child("name"), override.Name, "list each volume once")
		default:
			c.Storage(at, ptr.Deref(override.Size, volumes[j].Size), override.StorageClassName)
		}
	}
}

func (c *checker) someoneLeads(p *validate.Path, spec *Spec) {
	if spec.Primary != nil && spec.neverPrimary(*spec.Primary) {
		c.Invalid(p.Child("primary"), *spec.Primary, "this member is in a group with neverPrimary: take it out, or name another")
	}
	for member := range min(ptr.Deref(spec.Members, defaultMembers), MaxMembers) {
		if !spec.neverPrimary(member) {
			return
		}
	}
	c.Forbidden(p.Child("groups"), "every member is in a group with neverPrimary: take one out, or raise spec.members")
}

// groupsFit checks that the engine can honour what the groups ask for.
func (c *checker) groupsFit(cluster *Cluster) {
	engine, spec := &cluster.Engine, &cluster.Spec
	for i := range spec.Groups {
		group, at := &spec.Groups[i], validate.Top("spec").Child("groups").Index(i)
		switch by := engine.Primary.By; {
		case !group.NeverPrimary:
		case by == ByNone:
			c.Forbidden(at.Child("neverPrimary"), "this engine has no primary: remove it")
		case by == ByCaller && spec.Primary == nil && slices.Contains(group.Members, 0):
			c.Forbidden(at.Child("neverPrimary"), "member 0 is the primary: name another in spec.primary")
		case by != ByCaller && !engine.Primary.Excludes:
			c.Forbidden(at.Child("neverPrimary"), "this engine's elections cannot leave a member out: remove it")
		}
		c.holdsNoCredential(at.Child("pod").Child("env"), group.Pod.Env, engine)
		if main := engine.mainIndex(); main >= 0 && len(group.Pod.Args) > 0 {
			if container := &engine.Template.Spec.Containers[main]; len(container.Command)+len(container.Args) == 0 {
				c.Forbidden(at.Child("pod").Child("args"), "these would replace the image's own arguments: give the engine's main container a command")
			}
		}
		if engine.ConfigFile != "" {
			c.configLines(at.Child("config"), group.Config)
		} else if len(group.Config) > 0 && len(engine.GroupFiles[group.Name]) == 0 {
			c.Forbidden(at.Child("config"), "this engine has no settings for a group: remove them")
		}
		if group.NeverPrimary {
			c.fileIsFree(engine, neverPrimaryFile)
		}
	}
	if len(spec.Groups) > 0 || len(engine.GroupFiles) > 0 {
		c.groupFiles(cluster)
	}
}

// groupFiles checks the files of groups, which share the ConfigMap with all others as GROUP.FILE.
func (c *checker) groupFiles(cluster *Cluster) {
	e, count := &cluster.Engine, len(c.Errs)
	size := sizeOf(e.Scripts) + sizeOf(e.Declarations) + sizeOf(e.Files) + sizeOf(e.LiveFiles)
	for group, files := range e.GroupFiles {
		size += sizeOf(files)
		for name, text := range files {
			at := validate.Top("engine").Child("groupFiles").Key(group).Key(name)
			if _, replaces := e.Files[name]; !replaces {
				c.Invalid(at, name, "name one of files")
			}
			c.Need(at, group+"."+name, validate.FileName)
			c.Text(at, text)
			c.fileIsFree(e, group+"."+name)
		}
	}
	c.SortFrom(count)
	if e.ConfigFile != "" {
		lines := func(config map[string]string) int { return sizeOf(config) + len("=\n")*len(config) }
		size += lines(cluster.Spec.Config)
		for _, group := range cluster.Spec.Groups {
			size += lines(cluster.Spec.Config) + lines(group.Config)
			c.fileIsFree(e, group.Name+"."+e.ConfigFile)
		}
	}
	if size > maxFileBytes {
		c.Forbidden(validate.Top("spec").Child("groups"), "with the groups' settings, the engine's files are more than the 1 MiB that their ConfigMap holds: shorten them")
	}
}
