package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/podwright/podwright/clusterfile"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/internal/zone"
)

// objectLimits apply to files of whole objects, which are far longer than cluster files.
// Only aliases can reach the limit on values, so any other file that is too long is refused before it is parsed.
var objectLimits = decode.Limits{Bytes: 64 << 20, Marks: 2_000_000, Values: 4_000_001, Remedy: "fetch only the objects of this cluster"}

// input reads the files that the arguments name.
type input struct {
	stdin    io.Reader
	terminal bool
	consumed bool
	// stdout is for output that is too large to return.
	stdout io.Writer
}

func (in *input) isEmpty() bool {
	buffered := bufio.NewReader(in.stdin)
	in.stdin = buffered
	_, err := buffered.Peek(1)
	return err != nil
}

// read returns at most one byte more than limit, which is enough to refuse the file.
func (in *input) read(name string, limit int) (clusterfile.File, error) {
	source := in.stdin
	if name == "-" {
		if in.consumed {
			return clusterfile.File{}, usageError("standard input can be read only once")
		}
		name, in.consumed = shownName(name), true
	} else {
		file, err := os.Open(name)
		if err != nil {
			return clusterfile.File{}, unreadable(name, err)
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(source, int64(limit)+1))
	if err != nil {
		return clusterfile.File{}, unreadable(name, err)
	}
	return clusterfile.File{Name: name, Data: data}, nil
}

// isNull reports whether an operand stands for no clusters, which is spelt /dev/null on Windows too.
func isNull(operand string) bool { return operand == os.DevNull || operand == "/dev/null" }

// shownName returns what messages call a file.
func shownName(name string) string {
	if name == "-" {
		return "<stdin>"
	}
	return name
}

func unreadable(name string, err error) error {
	if pathErr := new(fs.PathError); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return &clusterfile.Fault{File: name, Err: fmt.Errorf("cannot be read: %w", err)}
}

// clusters loads cluster files, and reports the faults of all of them.
func (in *input) clusters(names []string) ([]clusterfile.Document, error) {
	if len(names) == 0 {
		return nil, usageError("name a cluster file, a folder of them, or - for standard input")
	}
	files, readErr := in.clusterFiles(names)
	documents, err := clusterfile.Load(files...)
	errs := []error{readErr, err}
	for _, document := range documents {
		if err := zone.Check(document.Cluster); err != nil {
			errs = append(errs, document.Locate(err))
		}
	}
	return documents, errors.Join(errs...)
}

// expand puts the cluster files of each folder in its place.
func (in *input) expand(operands []string) ([]string, error) {
	var names []string
	var errs []error
	for _, operand := range operands {
		if !isFolder(operand) {
			names = append(names, operand)
			continue
		}
		found, err := in.clusterFilesIn(operand)
		if err == nil && len(found) == 0 {
			err = &clusterfile.Fault{File: operand, Err: errEmptyFolder}
		}
		names, errs = append(names, found...), append(errs, err)
	}
	return names, errors.Join(errs...)
}

var errEmptyFolder = errors.New("the folder holds no cluster file whose name ends in .yaml, .yml or .json")

// clusterFiles returns the files that could be read, even with an error.
func (in *input) clusterFiles(operands []string) ([]clusterfile.File, error) {
	var files []clusterfile.File
	names, err := in.expand(operands)
	errs := []error{err}
	for _, name := range names {
		if file, err := in.read(name, clusterfile.MaxBytes); err != nil {
			errs = append(errs, err)
		} else {
			if file.ReadEngine = in.enginesIn(filepath.Dir(name)); name == "-" {
				file.ReadEngine = noEngines
			}
			files = append(files, file)
		}
	}
	return files, errors.Join(errs...)
}

// enginesIn reads what engine.file names, relative to a folder.
func (in *input) enginesIn(folder string) func(string) (clusterfile.File, error) {
	return func(relative string) (clusterfile.File, error) {
		return in.read(filepath.Join(folder, filepath.FromSlash(relative)), clusterfile.MaxBytes)
	}
}

// noEngines keeps an old revision of a cluster file from being read with today's engine, which would hide a change to that.
func noEngines(string) (clusterfile.File, error) {
	return clusterfile.File{}, errors.New("standard input has no folder: name the cluster file, in a checkout of its revision")
}

// documents parses a file of objects.
func (in *input) documents(name string) ([]*decode.Document, clusterfile.File, error) {
	file, err := in.read(name, objectLimits.Bytes)
	if err != nil {
		return nil, file, err
	}
	documents, err := parseObjects(file)
	return documents, file, err
}

func parseObjects(file clusterfile.File) ([]*decode.Document, error) {
	// A small file of nested aliases must not cost what the largest one does.
	limits := objectLimits
	limits.Values = min(limits.Values, clusterfile.MaxValues+10*len(file.Data))
	return decode.Parse(file.Name, file.Data, limits)
}
