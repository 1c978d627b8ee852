package model

import (
	"strings"

	"github.com/podwright/podwright/internal/validate"
)

// configFits checks that spec.config can be written as the lines of the engine's ConfigFile.
func (c *checker) configFits(cluster *Cluster) {
	e := &cluster.Engine
	if e.ConfigFile == "" {
		// A preset has read the settings already.
		if len(cluster.Spec.Config) > 0 && e.MadeFor == "" {
			c.Forbidden(validate.Top("spec").Child("config"), "nothing would read these settings: remove them, or give the engine a configFile")
		}
		return
	}
	at := validate.Top("engine").Child("configFile")
	c.Need(at, e.ConfigFile, validate.FileName)
	config := validate.Top("spec").Child("config")
	taken, size := e.ConfigFile == primaryFile, sizeOf(cluster.Spec.Config)+len("=\n")*len(cluster.Spec.Config)
	for _, set := range e.fileSets() {
		_, has := set.files[e.ConfigFile]
		taken, size = taken || has, size+sizeOf(set.files)
	}
	if taken {
		c.Duplicate(at, e.ConfigFile, "another file has this name: give each file its own")
	}
	if size > maxFileBytes && len(cluster.Spec.Config) > 0 {
		c.Forbidden(config, "with the engine's files, the settings are more than the 1 MiB that their ConfigMap holds: shorten them")
	}
	c.configLines(config, cluster.Spec.Config)
}

func (c *checker) configLines(config *validate.Path, settings map[string]string) {
	count := len(c.Errs)
	for name, value := range settings {
		if strings.Contains(name, "=") {
			c.Invalid(config.Key(name), name, "use a name without =, since the engine reads lines of name=value")
		} else if strings.ContainsAny(value, "\r\n") {
			c.Invalid(config.Key(name), value, "use one line, since the engine reads lines of name=value")
		}
	}
	c.SortFrom(count)
}
