package clusterfile

import (
	"errors"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/model"
	"github.com/podwright/podwright/naming"
)

// clusterVariable stands for the stem of the cluster's names, as it does in a container's command.
const clusterVariable = "$(PODWRIGHT_CLUSTER)"

// engineFile is the engine that engine.file names. Its faults are kept in its own source.
type engineFile struct {
	source *decode.Document
	engine model.Engine
	// err is set if the engine could not be read whole.
	err error
}

// engineFiles reads each engine once for a cluster file.
type engineFiles struct {
	read   func(name string) (File, error)
	byName map[string]*engineFile
	all    []*engineFile
}

// errInEngineFile stands for faults that are reported at the engine's file.
var errInEngineFile = errors.New("the engine's file has faults")

func (files *engineFiles) get(name string) (*engineFile, error) {
	at := enginePath.Child("file")
	switch {
	case name == "":
		return nil, field.Required(at, "name the engine's file, relative to this one")
	case path.IsAbs(name) || !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(path.Ext(name))):
		return nil, field.Invalid(at, name, "use a path that is relative to this file, and ends in .yaml, .yml or .json")
	case files.read == nil:
		return nil, field.Forbidden(at, "this program reads no other file: write the engine under engine.custom, or set ReadEngine in clusterfile.File")
	}
	if files.byName[name] == nil {
		file, err := files.read(name)
		if err != nil {
			return nil, field.Invalid(at, name, err.Error())
		}
		files.byName[name] = parseEngine(file)
		files.all = append(files.all, files.byName[name])
	}
	if files.byName[name].err != nil {
		return nil, errInEngineFile
	}
	return files.byName[name], nil
}

func parseEngine(file File) *engineFile {
	parsed := &engineFile{}
	sources, err := decode.Parse(file.Name, file.Data, fileLimits)
	switch {
	case err != nil:
		parsed.err = err
	case len(sources) != 1 || sources[0].Child("engine") != nil:
		parsed.err = &Fault{File: file.Name, Err: errors.New("an engine's file holds one engine, with the fields of engine.custom at its top: name, template, ports and so on")}
	default:
		parsed.source = sources[0]
		decode.Decode(parsed.source, &parsed.engine)
		parsed.err = parsed.source.Err()
	}
	return parsed
}

// faults returns what is wrong with the file, for any of the clusters that name it.
func (f *engineFile) faults() error {
	if f.source == nil {
		return f.err
	}
	return f.source.Err()
}

// sharedLocks refuses an agent's object that every cluster on this engine would have.
func sharedLocks(engine *model.Engine) error {
	var errs []error
	for i, object := range engine.AgentObjects {
		if !strings.Contains(object.Name, clusterVariable) {
			errs = append(errs, field.Invalid(enginePath.Child("agentObjects").Index(i).Child("name"), object.Name,
				"two clusters in a namespace would share this object: put "+clusterVariable+" in its name"))
		}
	}
	return errors.Join(errs...)
}

// nameAfterCluster fills the cluster's name in where no kubelet would.
func nameAfterCluster(engine *model.Engine, cluster string) {
	fill := func(name *string) { *name = strings.ReplaceAll(*name, clusterVariable, naming.Base(cluster)) }
	for i := range engine.AgentObjects {
		fill(&engine.AgentObjects[i].Name)
	}
	for _, rule := range engine.Rules {
		for i := range rule.ResourceNames {
			fill(&rule.ResourceNames[i])
		}
	}
}

// split parts the errors about an engine's fields, with the paths that they have in its file, from the rest.
func (f *engineFile) split(err error) (own, rest error) {
	var owned, others []error
	for _, err := range decode.Flatten(err) {
		fieldErr, ok := err.(*field.Error) //nolint:errorlint // A wrapper has already printed the path.
		if ok && strings.HasPrefix(fieldErr.Field, "engine.") {
			moved := *fieldErr
			moved.Field = strings.TrimPrefix(fieldErr.Field, "engine.")
			owned = append(owned, &moved)
		} else {
			others = append(others, err)
		}
	}
	return errors.Join(owned...), errors.Join(others...)
}
