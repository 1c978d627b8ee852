// Package clusterfile loads cluster files, the YAML or JSON form of a [model.Cluster].
//
// It reads files as editors and tools save them, keeps text as typed wherever text is expected, and
// reports every fault at once, each with its file, line and field. docs/cluster-file.md describes
// the format.
package clusterfile

//go:generate go run ./internal/reference -schema cluster.schema.json -markdown ../docs/cluster-file-reference.md -spec-bounds ../internal/tenant/zz_generated.bounds.go -postgres-bounds ../engine/postgres/zz_generated.bounds.go

import (
	"errors"
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/model"
)

// File is the contents of a cluster file.
type File struct {
	// Name stands for the file in faults.
	Name string
	// Data is YAML or JSON, in UTF-8 or UTF-16, and may hold several clusters.
	Data []byte
	// ReadEngine returns the file that engine.file names. It gets the path as it is written, which is relative to
	// this file and may lead out of its folder. If it is nil, engine.file is a fault.
	ReadEngine func(path string) (File, error)
}

// Fault is something wrong at one place in a file. Its fields are File, Line, which is 0 for a fault
// of the whole file, and Err, which is a [*field.Error] if the fault has a field.
type Fault = decode.Error

// Document is one cluster of a file.
type Document struct {
	// Cluster is valid, and holds the engine that its preset made for it. To change it, change the file.
	Cluster *model.Cluster

	source *decode.Document
	// where is the file and line, and engine the key under engine.
	where, engine string
	// engineFile is nil unless that key is file.
	engineFile *engineFile
}

// Locate gives an error about the cluster, such as Render's, the file and lines that it concerns.
func (d Document) Locate(err error) error {
	if d.source == nil {
		return err
	}
	if d.engineFile != nil {
		own, rest := d.engineFile.split(err)
		return decode.Join(d.source.Locate(rest), d.engineFile.source.Locate(own))
	}
	return d.source.Locate(underEngine(err, d.engine))
}

// Load returns the clusters of the files, in order, once all of them are valid.
//
// Its error prints one fault on each line. It joins a [*Fault] for each, as [errors.Join] does, so
// [errors.As] reaches the first Fault and the first [*field.Error].
//
// A file without a cluster is a fault, and so are two clusters in one namespace that have one name, or whose engines list the same object.
func Load(files ...File) ([]Document, error) {
	var all []Document
	var errs []error
	first, said := map[[2]string]string{}, map[string]bool{}
	listed := listedObjects{}
	for _, file := range files {
		engines := &engineFiles{read: file.ReadEngine, byName: map[string]*engineFile{}}
		documents, err := loadFile(file, engines)
		errs = append(errs, err)
		for _, d := range documents {
			if c := d.Cluster; c != nil && c.Name != "" {
				id := [2]string{model.Default(&model.Cluster{Namespace: c.Namespace}).Namespace, c.Name}
				if where, taken := first[id]; taken {
					d.source.Report(field.Invalid(field.NewPath("metadata", "name"), c.Name,
						fmt.Sprintf("the cluster at %s has the same name and namespace: rename or remove one", where)))
				} else {
					first[id] = d.where
					listed.add(d, id[0])
				}
			}
			errs = append(errs, d.source.Err())
		}
		for _, engine := range engines.all {
			for _, fault := range decode.Flatten(engine.faults()) {
				// Every file that shares the engine finds the same.
				if text := fault.Error(); !said[text] {
					said[text], errs = true, append(errs, fault)
				}
			}
		}
		all = append(all, documents...)
	}
	if err := decode.Join(errs...); err != nil {
		return nil, err
	}
	return all, nil
}

// loadFile leaves each document's faults in its source.
func loadFile(file File, engines *engineFiles) ([]Document, error) {
	sources, err := decode.Parse(file.Name, file.Data, fileLimits)
	if err != nil {
		return nil, err
	}
	if len(sources) == 0 {
		return nil, &Fault{File: file.Name, Err: errors.New("the file holds no cluster: write one with metadata.name, engine and spec")}
	}
	if len(sources) > maxClusters {
		return nil, &Fault{File: file.Name, Line: sources[maxClusters].Line(), Err: fmt.Errorf("the file has more than the limit of %d clusters: split it", maxClusters)}
	}
	var documents, buildable []Document
	room := maxOutput
	for _, source := range sources {
		d := Document{source: source, where: file.Name + ":" + strconv.Itoa(source.Line())}
		if d.read(engines) && room >= 0 {
			if room -= outputSize(d.Cluster); room < 0 {
				source.Report(tooMuchOutput(d.Cluster))
			}
			buildable = append(buildable, d)
		}
		if documents = append(documents, d); source.Stopped() {
			return documents, nil
		}
	}
	// Objects are built last, so that a file past a limit is refused before that work.
	if room >= 0 {
		for _, d := range buildable {
			d.checkObjects()
		}
	}
	return documents, nil
}
