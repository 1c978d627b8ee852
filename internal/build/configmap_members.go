package build

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/naming"
)

const (
	membersFile      = "members"
	foundersFile     = "founders"
	neverPrimaryFile = "never-primary"
)

// addMemberListFiles adds the lists of members, with a Pod's name on each line. Like scripts, they restart nobody.
func addMemberListFiles(c *resolve.Resolved, data map[string]string) {
	lines := func(members []int32) string {
		var text strings.Builder
		for _, name := range memberNames(c, members) {
			text.WriteString(name + "\n")
		}
		return text.String()
	}
	if c.Engine.Peers() {
		data[membersFile], data[foundersFile] = lines(c.MemberLists.Members), lines(c.MemberLists.Founders)
	}
	if c.Engine.Primary.Labeller != nil {
		data[membersFile] = lines(c.MemberLists.Members)
	}
	if c.SomeNeverPrimary() {
		data[neverPrimaryFile] = lines(c.MemberLists.NeverPrimary)
	}
}

// memberNames returns the names of members' Pods.
func memberNames(c *resolve.Resolved, members []int32) []string {
	names := make([]string, len(members))
	for i, member := range members {
		names[i] = naming.Member(c.Name, member)
	}
	return names
}

// groupFiles returns the names of the files that a group has its own versions of.
func groupFiles(view *resolve.Resolved) []string {
	if view.Group == nil {
		return nil
	}
	names := slices.Sorted(maps.Keys(view.Engine.GroupFiles[view.Group.Name]))
	if view.Engine.ConfigFile != "" && len(view.Group.Config) > 0 {
		names = append(names, view.Engine.ConfigFile)
	}
	return names
}

func groupKey(group, file string) string { return group + "." + file }

// filesSource mounts the ConfigMap. A group's own files take the others' places, so that an engine need not know of groups.
func filesSource(c *resolve.Resolved) corev1.VolumeSource {
	ref, mode := corev1.LocalObjectReference{Name: naming.ConfigMap(c.Name)}, int32(0o555)
	own := &corev1.ConfigMapProjection{LocalObjectReference: ref}
	for _, name := range groupFiles(c) {
		own.Items = append(own.Items, corev1.KeyToPath{Key: groupKey(c.Group.Name, name), Path: name})
	}
	if len(own.Items) == 0 {
		return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: ref, DefaultMode: &mode}}
	}
	// The kubelet lets a later source win. A key that goes before its Pod does must not stop the other files' updates.
	optional := true
	own.Optional = &optional
	sources := []corev1.VolumeProjection{{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: ref}}, {ConfigMap: own}}
	return corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources, DefaultMode: &mode}}
}

// keepGroupFiles is [KeepFiles] for the groups. It leaves all their files in GroupFiles.
func keepGroupFiles(c *resolve.Resolved, live *corev1.ConfigMap) bool {
	kept, differed := map[string]map[string]string{}, false
	for i := range c.Spec.Groups {
		view := c.In(&c.Spec.Groups[i])
		files, owned := map[string]string{}, groupFiles(view)
		for name, text := range startFiles(view) {
			had, has := live.Data[groupKey(view.Group.Name, name)]
			if has {
				files[name] = had
			}
			differed = differed || has && had != text || !has && slices.Contains(owned, name)
		}
		kept[view.Group.Name] = files
	}
	c.Engine.GroupFiles = kept
	return differed
}
