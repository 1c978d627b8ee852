package golden

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/podwright/podwright/internal/annotation"
	"github.com/podwright/podwright/internal/labeller"
)

// Omit says what [Folder] leaves out. The zero value leaves out nothing. With all three, an upgrade
// of Podwright that only mends a script changes no file.
type Omit struct {
	// Scripts are left out of every ConfigMap that holds them unchanged. Pass the engine's Scripts,
	// which hold nothing that a cluster's spec decides. Unless that is nil, the labeller's scripts are left out too.
	Scripts map[string]string
	// Stamps leaves out the annotations digest, parts and owned, which repeat what the object says.
	// A Pod keeps restart and settings, which change only when it would restart or reload.
	Stamps bool
	// Repeats writes each Pod after the first as the fields in which it differs from that one.
	Repeats bool
}

// from returns a copy of an object without the scripts and the stamps.
func (omit Omit) from(whole object) object {
	o := object(runtime.DeepCopyJSON(whole))
	if omit.Stamps {
		hashes := o.hashes()
		remove(o.mapping("metadata"), "annotations", func(key string, _ any) bool { return slices.Contains(hashes, key) })
	}
	if o.kind() == "ConfigMap" {
		omit.scriptsFrom(o)
	}
	return o
}

// scriptsFrom takes the unchanged scripts out of a ConfigMap. If it has most of them, one that it lacks
// and does not list as unused is written as missing, since it would otherwise look like one that was left out.
func (omit Omit) scriptsFrom(files object) {
	data := files.mapping("data")
	var unused []string
	remove(files.mapping("metadata"), "annotations", func(key string, value any) bool {
		domain, _, _ := strings.Cut(key, "/")
		names, _ := value.(string)
		listsUnused := omit.Scripts != nil && key == annotation.Under(domain).UnusedScripts
		if listsUnused {
			unused = strings.Fields(names)
		}
		return listsUnused
	})
	lacking := slices.DeleteFunc(slices.Collect(maps.Keys(omit.Scripts)), func(name string) bool { return data[name] != nil || slices.Contains(unused, name) })
	if data != nil && 2*len(lacking) < len(omit.Scripts) {
		for _, name := range lacking {
			data[name] = "(this script is missing)"
		}
	}
	remove(files, "data", func(name string, text any) bool {
		script, is := omit.Scripts[name]
		isLabellers := omit.Scripts != nil && text != "" && text == labeller.Script(name)
		return is && text == script || isLabellers
	})
}

// remove takes entries out of a mapping, and the mapping out of its parent if that leaves none.
func remove(parent map[string]any, key string, unwanted func(string, any) bool) {
	if entries, _ := parent[key].(map[string]any); len(entries) > 0 {
		if maps.DeleteFunc(entries, unwanted); len(entries) == 0 {
			delete(parent, key)
		}
	}
}

// fold returns o as its differences from the object in another file, or o itself if they differ in more than values.
func fold(o, first object, file string) object {
	with := map[string]any{}
	for _, c := range diff("", map[string]any(first), map[string]any(o)) {
		with[c.path] = c.now
	}
	if folded := (object{"like": file, "with": with}); reflect.DeepEqual(unfold(folded, first), o) {
		return folded
	}
	return o
}

// like returns the file that a folded object refers to.
func (o object) like() string {
	if o.kind() != "" {
		return ""
	}
	return o.text("like")
}

func unfold(folded, first object) object {
	o, _ := replaced("", map[string]any(first), folded.mapping("with")).(map[string]any)
	return o
}
