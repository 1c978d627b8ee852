package build

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podwright/podwright/hash"
	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/resolve"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// fluxSubstitution keeps Flux's postBuild from an object. It would blank the scripts' own ${variables}, or fail on them.
const fluxSubstitution = "kustomize.toolkit.fluxcd.io/substitute"

// ConfigMap returns the ConfigMap with the engine's scripts and files.
func ConfigMap(c *resolve.Resolved) (*corev1.ConfigMap, error) {
	live, start := liveFiles(c), startFiles(c)
	data := make(map[string]string, len(c.Engine.Scripts)+len(live)+len(start))
	maps.Copy(data, c.Engine.Scripts)
	maps.Copy(data, live)
	maps.Copy(data, start)
	addMemberListFiles(c, data)
	for i := range c.Spec.Groups {
		view := c.In(&c.Spec.Groups[i])
		own := startFiles(view)
		for _, name := range groupFiles(view) {
			data[groupKey(view.Group.Name, name)] = own[name]
		}
	}
	files := &corev1.ConfigMap{TypeMeta: kind.ConfigMap.Type(), ObjectMeta: c.Meta(kind.ConfigMap, naming.ConfigMap(c.Name)), Data: data}
	annotateEncrypted(c, &files.ObjectMeta)
	annotateUnusedScripts(c, files)
	if _, chosen := files.Annotations[fluxSubstitution]; !chosen && hasVariables(c.Engine.Scripts) {
		metav1.SetMetaDataAnnotation(&files.ObjectMeta, fluxSubstitution, "disabled")
	}
	if err := pin(c, files); err != nil {
		return nil, err
	}
	return resolve.Finish(c, files)
}

// annotateUnusedScripts tells a reader, and a golden test, that these files are missing on purpose.
func annotateUnusedScripts(c *resolve.Resolved, files *corev1.ConfigMap) {
	var names []string
	for _, set := range c.Engine.OptionalScripts {
		if !HasAny(files.Data, set) {
			names = append(names, set.Names...)
		}
	}
	if len(names) > 0 {
		metav1.SetMetaDataAnnotation(&files.ObjectMeta, c.Private.UnusedScripts, strings.Join(names, " "))
	}
}

// HasAny reports whether files hold a script of a set. Those of an earlier release may not hold all.
func HasAny(files map[string]string, set model.ScriptSet) bool {
	return slices.ContainsFunc(set.Names, func(name string) bool {
		_, has := files[name]
		return has
	})
}

func hasVariables(scripts map[string]string) bool {
	for _, text := range scripts {
		if strings.Contains(text, "${") || strings.Contains(text, "$$") {
			return true
		}
	}
	return false
}

func startFiles(c *resolve.Resolved) map[string]string {
	if c.Engine.ConfigFile == "" {
		return c.Engine.Files
	}
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(c.Spec.Config)) {
		lines.WriteString(name + "=" + c.Spec.Config[name] + "\n")
	}
	files := map[string]string{c.Engine.ConfigFile: lines.String()}
	maps.Copy(files, c.Engine.Files)
	return files
}

func liveFiles(c *resolve.Resolved) map[string]string {
	if c.Engine.Primary.By != model.ByCaller {
		return c.Engine.LiveFiles
	}
	files := map[string]string{PrimaryFile: naming.Member(c.Name, c.NamedPrimary())}
	maps.Copy(files, c.Engine.LiveFiles)
	return files
}

// SettingsDigest digests the files that the reconfigure task applies. It is empty if there are none.
func SettingsDigest(c *resolve.Resolved) string {
	return resolve.MemoValue(c, "settings digest", func(c *resolve.Resolved) string { return digestFiles(liveFiles(c)) })
}

// restartDigest digests what must restart the members although their spec stays the same.
// Scripts stay out, so that fixing one restarts nobody.
func restartDigest(c *resolve.Resolved) string {
	parts := []string{digestFiles(startFiles(c)), c.Spec.Rollout.RestartID}
	if !c.Has(model.TaskReconfigure) {
		// Nothing else would apply them.
		if settings := SettingsDigest(c); settings != "" {
			parts = append(parts, settings)
		}
	}
	if !slices.ContainsFunc(parts, func(part string) bool { return part != "" }) {
		return ""
	}
	return string(hash.Strings(parts...))
}

func digestFiles(files map[string]string) string {
	if len(files) == 0 {
		return ""
	}
	parts := make([]string, 0, 2*len(files))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		parts = append(parts, name, files[name])
	}
	return string(hash.Strings(parts...))
}

// KeepFiles gives a cluster's engine the settings and scripts that a ConfigMap holds, and reports whether any differed.
// It needs only a shallow copy of the cluster.
func KeepFiles(c *resolve.Resolved, live *corev1.ConfigMap) bool {
	settingsDiffered := KeepSettings(c, live)
	return keepScripts(c, live) || settingsDiffered
}

// KeepSettings is [KeepFiles] for the settings alone.
func KeepSettings(c *resolve.Resolved, live *corev1.ConfigMap) bool {
	differed := keepGroupFiles(c, live)
	c.Engine.Files, c.Engine.LiveFiles, c.Engine.ConfigFile = maps.Clone(startFiles(c)), maps.Clone(c.Engine.LiveFiles), ""
	for _, files := range []map[string]string{c.Engine.Files, c.Engine.LiveFiles} {
		for name, text := range files {
			if kept, has := live.Data[name]; has && kept != text {
				files[name], differed = kept, true
			}
		}
	}
	return differed
}

// keepScripts takes every file of a ConfigMap for a script, unless it is a group's or one that a plan writes.
// Settings are among them, and [ConfigMap] writes the same text over those.
func keepScripts(c *resolve.Resolved, live *corev1.ConfigMap) bool {
	kept := maps.Clone(live.Data)
	for _, name := range []string{PrimaryFile, NamedPrimaryFile, FromSnapshotFile, membersFile, foundersFile, neverPrimaryFile} {
		delete(kept, name)
	}
	for group, files := range c.Engine.GroupFiles {
		for name := range files {
			delete(kept, groupKey(group, name))
		}
	}
	wanted := c.Engine.Scripts
	c.Engine.Scripts = kept
	// A feature that is turned on meanwhile gets its scripts, since a restore or a backup does not wait for a rollout.
	c.ShipScripts(func(set model.ScriptSet) bool { return set.Used && !HasAny(kept, set) })
	for name, text := range wanted {
		if had, has := c.Engine.Scripts[name]; !has || had != text {
			return true
		}
	}
	return false
}

// NamedPrimaryFile is the script in which a plan asks the agent to promote a member.
const NamedPrimaryFile = "named-primary"

// FromSnapshotFile is the script in which a plan names the member that a bootstrap has filled from a snapshot.
const FromSnapshotFile = "from-snapshot"

// PrimaryFile is the file that names the primary, where the caller does.
const PrimaryFile = "primary"
