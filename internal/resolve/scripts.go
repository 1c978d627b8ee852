package resolve

import (
	"maps"

	"github.com/podwright/podwright/model"
)

// leaveOutUnusedScripts makes Engine.Scripts what the ConfigMap is to hold: the declarations, and the scripts of the
// features that are on. Only a golden test tells those two apart, so builders and plans know only scripts.
func (c *Resolved) leaveOutUnusedScripts() {
	engine := &c.Engine
	c.AllScripts = engine.Scripts
	if len(engine.Declarations)+len(engine.OptionalScripts) == 0 {
		return
	}
	shipped := make(map[string]string, len(engine.Scripts)+len(engine.Declarations))
	maps.Copy(shipped, engine.Scripts)
	for _, set := range engine.OptionalScripts {
		if !set.Used {
			for _, name := range set.Names {
				delete(shipped, name)
			}
		}
	}
	maps.Copy(shipped, engine.Declarations)
	engine.Scripts, engine.Declarations = shipped, nil
}

// ShipScripts adds the chosen sets of optional scripts to those of the ConfigMap. It needs only a shallow copy of the cluster.
func (c *Resolved) ShipScripts(chosen func(model.ScriptSet) bool) {
	shipped := map[string]string{}
	for _, set := range c.Engine.OptionalScripts {
		if !chosen(set) {
			continue
		}
		for _, name := range set.Names {
			if text, exists := c.AllScripts[name]; exists {
				shipped[name] = text
			}
		}
	}
	if len(shipped) > 0 {
		maps.Copy(shipped, c.Engine.Scripts)
		c.Engine.Scripts = shipped
	}
}

// WithLingeringScripts returns the cluster for a caller that does not see the Pods, and so cannot tell when a script may go.
func (c *Resolved) WithLingeringScripts() *Resolved {
	view := c.ShallowCopy()
	view.ShipScripts(func(set model.ScriptSet) bool { return set.Lingers })
	return view
}
