package model

import (
	"slices"

	"github.com/podwright/podwright/internal/validate"
)

// The files that Podwright writes for the engines and groups that need them.
const (
	membersFile      = "members"
	foundersFile     = "founders"
	neverPrimaryFile = "never-primary"
)

const needsPeers = "needs an engine whose members are peers: set start to Together, quorum to true, or primary.by to None"

// peers checks how an engine says that its members start, join and leave.
func (c *checker) peers(p *validate.Path, e *Engine) {
	validate.OneOf(&c.Checker, p.Child("start"), e.Start, StartFirstAlone, StartTogether)
	if e.Tasks[TaskRestore].EveryMember && e.Start != StartTogether {
		c.Invalid(p.Child("tasks").Key(string(TaskRestore)).Child("everyMember"), true, "the restored members start at once: set start to Together")
	}
	if !e.Peers() {
		for _, name := range [...]TaskName{TaskJoin, TaskStarted, TaskLeave} {
			if _, has := e.Tasks[name]; has {
				c.Forbidden(p.Child("tasks").Key(string(name)), needsPeers)
			}
		}
		return
	}
	if e.Primary.By == ByCaller {
		c.Invalid(p.Child("primary").Child("by"), ByCaller, "members that start together or need a quorum choose their own primary: use Label, Endpoints or None")
	}
	if _, has := e.Tasks[TaskSwitchover]; has && e.Primary.By == ByNone {
		c.Forbidden(p.Child("tasks").Key(string(TaskSwitchover)), "this engine has no primary: remove it")
	}
	c.fileIsFree(e, membersFile)
	c.fileIsFree(e, foundersFile)
}

func (c *checker) fileIsFree(e *Engine, name string) {
	for _, set := range e.fileSets() {
		if _, taken := set.files[name]; taken {
			c.Invalid(validate.Top("engine").Child(set.name).Key(name), name, "Podwright writes a file of this name: use another")
		}
	}
	if e.ConfigFile == name {
		c.Invalid(validate.Top("engine").Child("configFile"), name, "Podwright writes a file of this name: use another")
	}
}

// peersFit refuses what has no meaning where the members are peers.
func (c *checker) peersFit(cluster *Cluster) {
	engine, spec, p := &cluster.Engine, &cluster.Spec, validate.Top("spec")
	if !engine.Peers() {
		return
	}
	if spec.Primary != nil {
		c.Forbidden(p.Child("primary"), "this engine's members settle whose data is the newest: remove it")
	}
	_, joins := engine.Tasks[TaskJoin]
	_, starts := engine.Tasks[TaskStarted]
	_, leaves := engine.Tasks[TaskLeave]
	if (engine.Quorum || joins || starts || leaves) && !slices.ContainsFunc(spec.Volumes, func(v Volume) bool { return cluster.holdsData(v.Name) }) {
		c.Required(p.Child("volumes"), "the roster of members is kept on their PVCs: add a volume that the engine keeps data in")
	}
	if engine.Tasks[TaskRestore].EveryMember && spec.Bootstrap != nil && len(spec.Bootstrap.Snapshot) > 0 {
		c.Forbidden(p.Child("bootstrap").Child("snapshot"), "this engine's restore task must fill every member: bootstrap from a backup")
	}
	if engine.Primary.By != ByNone {
		return
	}
	if spec.Rollout.HoldPrimary {
		c.Forbidden(p.Child("rollout").Child("holdPrimary"), "this engine has no primary: remove it")
	}
	for _, service := range [...]validate.Choice{validate.Given("primary", spec.Services.Primary.isSet()), validate.Given("replicas", spec.Services.Replicas.isSet())} {
		if service.Set {
			c.Forbidden(p.Child("services").Child(service.Name), "this engine has no primary and no replicas: shape spec.services.all")
		}
	}
}
