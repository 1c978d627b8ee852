package clusterfile

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/clusterfile/internal/format"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/internal/invalid"
	"github.com/podwright/podwright/model"
)

// read fills in the cluster as far as it can, and reports whether its model is valid.
func (d *Document) read(engines *engineFiles) bool {
	if !d.isCluster() {
		return false
	}
	var file format.Cluster
	decode.Decode(d.source, &file)
	d.typeOverlays(file.Spec.Overlays)
	if d.source.Stopped() {
		return false
	}
	d.Cluster = &model.Cluster{Name: file.Metadata.Name, Namespace: file.Metadata.Namespace, Names: file.Names, Environment: file.Environment, Spec: file.Spec}

	err := d.setEngine(file.Engine, engines)
	if !errors.Is(err, errInEngineFile) {
		d.report(err)
	}
	fieldErrs := model.Validate(d.Cluster, nil)
	if err != nil {
		// Without an engine, what is said about it and about the spec's fit to it is noise.
		fieldErrs = slices.DeleteFunc(fieldErrs, func(fieldErr *field.Error) bool { return under(fieldErr, "engine") || under(fieldErr, "spec") })
		fieldErrs = append(fieldErrs, model.ValidateSpec(&file.Spec, nil)...)
	}
	d.report(invalid.Error(fieldErrs))
	return err == nil && len(fieldErrs) == 0 && d.source.Err() == nil
}

// isCluster stops at another kind of object, whose every field would be a fault.
func (d *Document) isCluster() bool {
	if kind := d.source.Text("kind"); kind != "" && kind != format.Kind {
		d.source.Refuse("kind", "use "+format.Kind+", and keep other objects in a file of their own")
		return false
	}
	if version := d.source.Text("apiVersion"); version != "" && version != format.APIVersion {
		d.source.Refuse("apiVersion", "use "+format.APIVersion)
		return false
	}
	if d.source.Child("template") != nil && d.source.Child("engine") == nil && d.source.Child("spec") == nil {
		d.source.Report(errors.New("this is an engine, and no cluster: name it in engine.file of a cluster file, and pass that file or its folder"))
		return false
	}
	return true
}

// typeOverlays reads each overlay's value again as the type that its path leads to, so that a label's
// 1.10 stays text and a port's "8080" becomes a number.
func (d *Document) typeOverlays(overlays []model.Overlay) {
	for i, overlay := range overlays {
		for j, operation := range overlay.Operations {
			if t := decode.TypeAt(overlay.Target.Kind, operation.Path); t != nil && operation.Value != nil && !d.source.Stopped() {
				path := field.NewPath("spec", "overlays").Index(i).Child("operations").Index(j).Child("value")
				overlay.Operations[j].Value = d.source.Retype(path, t)
			}
		}
	}
}

// checkObjects reports the faults that show only once objects are built.
func (d *Document) checkObjects() {
	d.report(podwright.Validate(d.Cluster))
}
