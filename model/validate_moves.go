package model

import (
	"cmp"
	"fmt"

	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/naming"
)

// moves checks a spec's upgrade, rebuild and standby.
func (c *checker) moves(p *validate.Path, spec *Spec) {
	if spec.Upgrade != nil {
		c.AtLeast(p.Child("upgrade").Child("id"), spec.Upgrade.ID, 1)
	}
	if spec.Rebuild != nil {
		c.AtLeast(p.Child("rebuild").Child("id"), spec.Rebuild.ID, 1)
		if at := p.Child("rebuild").Child("member"); spec.Rebuild.Member == nil {
			c.Required(at, "give the number of the member whose data is to be deleted and copied again")
		} else {
			c.Between(at, int64(*spec.Rebuild.Member), 0, MaxMembers-1)
		}
	}
	s, at := spec.Standby, p.Child("standby")
	if s == nil {
		return
	}
	if s.Host == "" && s.Repository == nil {
		c.Required(at, "say whom to follow: set host, repository or both")
	}
	c.Allow(at.Child("host"), s.Host, validate.HostName)
	c.optionalPort(at.Child("port"), s.Port)
	c.source(at, &Source{Repository: s.Repository, Archive: s.Archive})
	if s.Repository != nil && s.Archive == "" {
		c.Required(at.Child("archive"), "name the other cluster's archive, which by default has that cluster's name")
	}
	if spec.Adopt != nil {
		c.Forbidden(at, "adopted data starts as a primary: remove spec.adopt first, or make the standby on new PVCs")
	}
	if spec.Restore != nil && spec.Restore.Enabled && !s.TakeOver {
		c.Forbidden(p.Child("restore").Child("enabled"), "a standby has the data of the cluster that it follows: restore that one, or promote this one first")
	}
}

func (c *checker) optionalPort(p *validate.Path, port int32) {
	if port != 0 {
		c.Port(p, port)
	}
}

func (c *checker) imported(p *validate.Path, from *Import) {
	c.Need(p.Child("host"), from.Host, validate.HostName)
	c.optionalPort(p.Child("port"), from.Port)
	c.Need(p.Child("user"), from.User, validate.OneLine)
	c.secretKey(p.Child("password"), &from.Password)
	var names validate.NameSet
	for i, name := range from.Databases {
		if c.Need(p.Child("databases").Index(i), name, validate.OneLine); names.Repeats(name) {
			c.Duplicate(p.Child("databases").Index(i), name, "list each database once")
		}
	}
}

// movesFit checks an upgrade and a standby against the engine and the cluster's own archive.
func (c *checker) movesFit(p *validate.Path, cluster *Cluster) {
	spec, engine := &cluster.Spec, &cluster.Engine
	need := func(name string, tasks ...TaskName) {
		for _, task := range tasks {
			if _, ok := engine.Tasks[task]; !ok {
				c.needTask(p.Child(name), engine, task)
				return
			}
		}
		if engine.Peers() {
			c.Forbidden(p.Child(name), "this needs an engine with one primary, which starts first: remove it")
		}
	}
	if spec.Upgrade != nil {
		need("upgrade", TaskUpgrade, TaskRehearsal, TaskDiscard)
	}
	if spec.Claims.WhenNodeLost == Delete && !cluster.Environment.WatchNodes {
		c.Forbidden(p.Child("claims").Child("whenNodeLost"), "only a plan that reads Nodes can tell that one is gone: set environment.watchNodes")
	}
	s, own := spec.Standby, spec.Backup
	if s == nil {
		return
	}
	need("standby", TaskRole, TaskImport)
	if s.Repository == nil || own == nil || s.Archive != cmp.Or(own.Archive, naming.Base(cluster.Name)) {
		return
	}
	if s.Repository.isAmong(own.Repositories(), cluster.Name) {
		c.Invalid(p.Child("standby").Child("archive"), s.Archive,
			fmt.Sprintf("is the archive that this cluster would write to: set %s to another name", c.Resolve(p.Child("backup").Child("archive"))))
	}
}
