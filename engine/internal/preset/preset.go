// Package preset holds what every engine's preset starts with, in Go and in shell.
package preset

import (
	"embed"
	"errors"
	"io/fs"
	"maps"
	"path"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/plan"
)

// FilesDir is where every container finds the engine's scripts and files.
const FilesDir = "/podwright/files"

//go:embed *.sh
var shared embed.FS

// Scripts returns a preset's scripts by base name. Its callers must not change them.
type Scripts func() (map[string]string, error)

// Load returns this package's scripts and every file in own, which are read when they are first needed.
func Load(own fs.FS) Scripts {
	return sync.OnceValues(func() (map[string]string, error) {
		texts := map[string]string{}
		return texts, errors.Join(readInto(texts, shared), readInto(texts, own))
	})
}

// Begin returns a copy of the cluster with its defaults, and an engine that has its name, the
// cluster's fingerprint and its scripts.
func Begin(name string, cluster *model.Cluster, scripts Scripts) (*model.Cluster, model.Engine, error) {
	if cluster == nil {
		return nil, model.Engine{}, invalid.Error(field.ErrorList{field.Required(field.NewPath("cluster"), "pass the cluster that the engine is for")})
	}
	madeFor, err := model.Fingerprint(cluster)
	if err != nil {
		return nil, model.Engine{}, err
	}
	for i, group := range cluster.Spec.Groups {
		if len(group.Pod.Args) > 0 {
			at := field.NewPath("spec", "groups").Index(i).Child("pod", "args")
			return nil, model.Engine{}, invalid.Error(field.ErrorList{field.Forbidden(at, "this preset's members take no arguments: remove them")})
		}
	}
	texts, err := scripts()
	if err != nil {
		return nil, model.Engine{}, err
	}
	return model.Default(cluster), model.Engine{Name: name, MadeFor: madeFor, Scripts: maps.Clone(texts)}, nil
}

func readInto(texts map[string]string, files fs.FS) error {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		// A ConfigMap has no directories, so one script would silently replace the other.
		if _, taken := texts[path.Base(name)]; taken {
			return &fs.PathError{Op: "add script", Path: name, Err: fs.ErrExist}
		}
		text, err := fs.ReadFile(files, name)
		texts[path.Base(name)] = string(text)
		return err
	})
}

// Command returns the command that runs the script NAME.sh.
func Command(name string) []string { return []string{FilesDir + "/" + name + ".sh"} }

// Reports returns the conditions that the members of every preset state, for a cluster that has its defaults.
func Reports(cluster *model.Cluster) []string {
	if *cluster.Spec.Members < 2 {
		return []string{plan.ConditionSecretsApplied}
	}
	return []string{plan.ConditionSecretsApplied, plan.ConditionReplicating}
}
