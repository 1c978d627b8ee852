package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/podwright/podwright/internal/manifest"
)

// Folder fails the test unless dir holds one file for each object, such as pod_shop-0.yaml, and none for
// an object that is no longer made. An update removes those. Any other file is left alone, so a test's input
// can stand in the same folder. The order of the objects is not recorded.
func Folder[O any](t T, dir string, objects []O, omit Omit) {
	t.Helper()
	stream, err := manifest.YAML(objects)
	if err == nil {
		err = compareOrUpdateFolder(dir, string(stream), omit)
	}
	if err != nil {
		t.Errorf("golden folder %s: %v", dir, err)
	}
}

// file is what one file holds, or should.
type file struct {
	text string
	// object is nil if the text cannot be read. Stamped is the object before anything was left out.
	object, hashed object
}

// folder holds files by name.
type folder map[string]file

func compareOrUpdateFolder(dir, stream string, omit Omit) error {
	update, err := updateRequested()
	if err != nil {
		return err
	}
	got, err := makeFolder(stream, omit)
	if err != nil {
		return err
	}
	want, err := readFolder(dir, got)
	switch {
	case err != nil:
		return err
	case maps.EqualFunc(want, got, func(a, b file) bool { return a.text == b.text }):
		return nil
	case update:
		return updateFolder(dir, want, got)
	case len(want) == 0:
		return errMissing
	}
	return differs(explainFolder(want, got))
}

func makeFolder(stream string, omit Omit) (folder, error) {
	objects, err := parseStream(stream)
	if err != nil {
		return nil, err
	}
	files, firstPod, namesakes := folder{}, "", map[identity][]identity{}
	for _, o := range objects {
		id := o.identity()
		namesakes[id.short()] = append(namesakes[id.short()], id)
	}
	for i, whole := range objects {
		id := whole.identity()
		name := fileName(id, namesakes[id.short()])
		if whole.kind() == "" || whole.name() == "" {
			return nil, fmt.Errorf("object %d has no kind or no name: set them, or use golden.Objects", i)
		}
		if _, taken := files[name]; taken {
			return nil, fmt.Errorf("object %d is a second %s %s", i, whole.kind(), whole.name())
		}
		o := omit.from(whole)
		written := o
		if repeats := omit.Repeats && o.kind() == "Pod"; repeats && firstPod == "" {
			firstPod = name
		} else if repeats {
			written = fold(o, files[firstPod].object, firstPod)
		}
		text, err := manifest.Document(written)
		if err != nil {
			return nil, err
		}
		files[name] = file{string(text), o, whole}
	}
	return files, nil
}

// fileName has the namespace and the group only where they are needed to tell objects apart.
func fileName(id identity, namesakes []identity) string {
	var namespace, group string
	if slices.ContainsFunc(namesakes, func(other identity) bool { return other.namespace != id.namespace }) {
		namespace = id.namespace
	}
	if slices.ContainsFunc(namesakes, func(other identity) bool { return other.group != id.group }) {
		group = id.group
	}
	return manifest.FileName(namespace, group, strings.ToLower(id.kind), id.name)
}

// named reports whether fileName can give an object this name.
func (o object) named(file string) bool {
	id := o.identity()
	for _, prefix := range [][2]string{{}, {id.namespace}, {"", id.group}, {id.namespace, id.group}} {
		if id.kind != "" && id.name != "" && file == manifest.FileName(prefix[0], prefix[1], strings.ToLower(id.kind), id.name) {
			return true
		}
	}
	return false
}

// readFolder returns the files that are made now, or that were made once.
func readFolder(dir string, made folder) (folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	files := folder{}
	for _, entry := range entries {
		if entry.IsDir() || filepath.Ext(entry.Name()) != ".yaml" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		f := file{text: withoutCR(string(content))}
		if o, err := parse(f.text); err == nil {
			f.object = o
		}
		if _, isMade := made[entry.Name()]; isMade || f.object.named(entry.Name()) || f.object.like() != "" {
			files[entry.Name()] = f
		}
	}
	for name, f := range files {
		if first := files[f.object.like()].object; first.kind() != "" {
			files[name] = file{text: f.text, object: unfold(f.object, first)}
		}
	}
	return files, nil
}

func updateFolder(dir string, want, got folder) error {
	var errs []error
	for name, f := range got {
		if want[name].text != f.text {
			errs = append(errs, write(filepath.Join(dir, name), f.text))
		}
	}
	for name := range want {
		if _, made := got[name]; !made {
			errs = append(errs, os.Remove(filepath.Join(dir, name)))
		}
	}
	return errors.Join(errs...)
}

func explainFolder(want, got folder) string {
	all := maps.Clone(want)
	maps.Copy(all, got)
	var revisions []revision
	var unreadable, respelt []string
	for _, name := range slices.Sorted(maps.Keys(all)) {
		was, exists := want[name]
		if exists && was.object.kind() == "" {
			unreadable = append(unreadable, name)
			continue
		}
		if was.text != got[name].text {
			respelt = append(respelt, name)
		}
		revisions = append(revisions, revision{was: was.object, now: got[name].object, hashed: got[name].hashed})
	}
	if unreadable != nil {
		return list(unreadable) + ": cannot be read as an object\n"
	}
	if text := explain(revisions); text != "" {
		return text
	}
	return list(respelt) + ": the same fields, written in another way\n"
}
