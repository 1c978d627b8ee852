package model

import (
	"path"
	"regexp"

	"github.com/podwright/podwright/internal/labeller"
	"github.com/podwright/podwright/internal/validate"
)

// roleFile has no character that a shell would read.
var roleFile = regexp.MustCompile(`^/tmp(/[A-Za-z0-9_][A-Za-z0-9._-]*)+$`)

func (c *checker) labeller(p *validate.Path, e *Engine) {
	wanted := e.Primary.Labeller
	if wanted == nil {
		return
	}
	if e.Primary.By != ByLabel {
		c.Forbidden(p, "only an engine with primary.by Label has a labeller: remove it")
	}
	if e.Primary.External {
		c.Forbidden(p, "primary.external says that something else sets the label: keep one of the two")
	}
	c.Allow(p.Child("image"), wanted.Image, validate.ImageName)
	switch hasCommand := len(wanted.Command) > 0; {
	case hasCommand && wanted.File != "":
		c.Forbidden(p.Child("file"), "set either command or file")
	case hasCommand:
		c.Need(p.Child("command").Index(0), wanted.Command[0], validate.OneLine)
		c.fileIsFree(e, labeller.RoleScript)
	case wanted.File == "":
		c.Required(p.Child("command"), "say how a member learns its role: set command or file")
	case !roleFile.MatchString(wanted.File):
		c.Invalid(p.Child("file"), wanted.File, "use a plain path under /tmp, which the Pod's containers share, such as /tmp/store/role")
	case labeller.Writes(path.Base(wanted.File)):
		c.Invalid(p.Child("file"), wanted.File, "the labeller keeps a file of this name: use another, such as role")
	}
	c.fileIsFree(e, labeller.LabelScript)
	c.fileIsFree(e, labeller.Settings)
	if !e.Peers() {
		c.fileIsFree(e, membersFile)
	}
}

// addLabeller comes before all else in a member's Pod, so that a clash is reported at a field that someone wrote.
func (pod *podParts) addLabeller() {
	wanted := pod.cluster.Engine.Primary.Labeller
	if wanted == nil {
		return
	}
	pod.containers.Repeats(labeller.Container)
	pod.volumes.Repeats(labeller.TokenVolume)
	if len(wanted.Command) > 0 {
		pod.containers.Repeats(labeller.RoleContainer)
	}
}

// sharesRoleFile refuses a main container in which another volume covers the role's file. The labeller has only the Pod's /tmp.
func (pod *podParts) sharesRoleFile(main mountTable) {
	wanted := pod.cluster.Engine.Primary.Labeller
	if wanted == nil || !roleFile.MatchString(wanted.File) {
		return
	}
	for at := wanted.File; at != "/"; at = path.Dir(at) {
		content, isMounted := main[at]
		if !isMounted {
			continue
		}
		if inTmp := path.Join("/tmp", content.subPath); content.volume != tmpVolume || inTmp != at {
			pod.Invalid(validate.Top("engine").Child("primary").Child("labeller").Child("file"), wanted.File,
				"the main container mounts the volume "+validate.Printable(content.volume)+" at "+at+", which hides this file from the labeller: mount it elsewhere")
		}
		return
	}
}
