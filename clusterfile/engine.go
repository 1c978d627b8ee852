package clusterfile

import (
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podwright/podwright/clusterfile/internal/format"
	"github.com/podwright/podwright/engine/postgres"
	"github.com/podwright/podwright/engine/valkey"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/model"
)

var enginePath = field.NewPath("engine")

// setEngine gives the cluster the one engine that the file names. A key without a value, as in
// "postgres:", names it too.
func (d *Document) setEngine(choice format.Engine, files *engineFiles) (err error) {
	var named []string
	for _, key := range []string{"postgres", "valkey", "custom", "file"} {
		if d.source.Has(enginePath.Child(key)) {
			named = append(named, key)
		}
	}
	if len(named) == 0 {
		return field.Required(enginePath, "set one of postgres, valkey, custom and file, as in engine: {postgres: {}}")
	}
	if len(named) > 1 {
		return field.Forbidden(enginePath, "keep only one of "+strings.Join(named, " and "))
	}
	switch d.engine = named[0]; d.engine {
	case "postgres":
		d.Cluster.Engine, err = postgres.Engine(d.Cluster, ptr.Deref(choice.Postgres, postgres.Options{}))
	case "valkey":
		d.Cluster.Engine, err = valkey.Engine(d.Cluster, ptr.Deref(choice.Valkey, valkey.Options{}))
	case "custom":
		d.Cluster.Engine = ptr.Deref(choice.Custom, model.Engine{})
		nameAfterCluster(&d.Cluster.Engine, d.Cluster.Name)
	case "file":
		if d.engineFile, err = files.get(choice.File); err == nil {
			d.Cluster.Engine = *d.engineFile.engine.DeepCopy()
			d.report(sharedLocks(&d.Cluster.Engine))
			nameAfterCluster(&d.Cluster.Engine, d.Cluster.Name)
		}
	}
	return err
}

// report keeps each fault with the file that has its field.
func (d *Document) report(err error) {
	if d.engineFile != nil {
		var own error
		own, err = d.engineFile.split(err)
		d.engineFile.source.Report(own)
	}
	d.source.Report(underEngine(err, d.engine))
}

// under reports whether a fault is about the field at path, or about one inside it.
func under(fieldErr *field.Error, path string) bool {
	return strings.HasPrefix(fieldErr.Field+".", path+".")
}

// underEngine moves the paths of a model's engine to where the file has it, under engine.<key>.
func underEngine(err error, key string) error {
	errs := decode.Flatten(err)
	prefix := enginePath.Child(key).String()
	for i, err := range errs {
		fieldErr, ok := err.(*field.Error) //nolint:errorlint // A wrapper has already printed the path.
		if ok && key != "" && under(fieldErr, "engine") && !under(fieldErr, prefix) {
			moved := *fieldErr
			moved.Field = prefix + strings.TrimPrefix(fieldErr.Field, "engine")
			errs[i] = &moved
		}
	}
	return errors.Join(errs...)
}
