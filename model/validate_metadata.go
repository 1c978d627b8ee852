package model

import (
	"fmt"
	"slices"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/internal/kind"
	"github.com/podwright/podwright/internal/validate"
	"github.com/podwright/podwright/naming"
)

// maxAnnotationBytes is the API server's limit for one object, less room for Podwright's own annotations.
const maxAnnotationBytes = apivalidation.TotalAnnotationSizeLimitB - 8<<10

// maxLabels is the bound that the markers give each map of labels.
const maxLabels = 1024

// author says who wrote a part of the model, since an engine may use names that a user may not.
type author bool

const (
	byUser   author = false
	byEngine author = true
)

// generatedKinds returns the names of the kinds that Podwright makes, sorted.
func generatedKinds() []string {
	var names []string
	for _, k := range slices.Concat(kind.All, kind.More) {
		names = append(names, k.Name)
	}
	slices.Sort(names)
	return names
}

// metadata checks the labels and annotations under p. Inherited is the size of the annotations that the
// same objects get from elsewhere.
func (c *checker) metadata(p *validate.Path, m Metadata, inherited int, who author) {
	count := len(c.Errs)
	for key, value := range m.Labels {
		c.Label(p.Child("labels").Key(key), key, value)
		if !c.isFreeLabel(key, who) {
			c.unreserved(p.Child("labels").Key(key), key, who)
		}
	}
	for key, value := range m.Annotations {
		entry := p.Child("annotations").Key(key)
		if !validate.LabelKey.Matches(key) && !validate.LabelKey.Matches(strings.ToLower(key)) {
			c.Invalid(entry, key, validate.LabelKey.Remedy)
		}
		c.unreserved(entry, key, who)
		c.Text(entry, value)
	}
	c.SortFrom(count)
	if size := inherited + annotationBytes(m); size > maxAnnotationBytes && inherited <= maxAnnotationBytes {
		larger := "annotations"
		if annotationBytes(Metadata{Labels: m.Labels}) > annotationBytes(Metadata{Annotations: m.Annotations}) {
			larger = "labels"
		}
		c.Forbidden(p.Child(larger), fmt.Sprintf(
			"an object would get %d bytes of annotations, one of which lists its keys: keep them within %d", size, maxAnnotationBytes))
	} else if len(m.Labels) > maxLabels {
		c.Errs = append(c.Errs, field.TooMany(c.Resolve(p.Child("labels")), len(m.Labels), maxLabels))
	}
}

// isFreeLabel reports whether a user may set a label although its key looks like one of Podwright's. Nothing selects
// on the application's name, and a domain that the caller has chosen is theirs, but for the keys that Podwright uses.
func (c *checker) isFreeLabel(key string, who author) bool {
	if who != byUser || key == c.roleLabel {
		return false
	}
	inOwnDomain := c.domain != naming.DefaultDomain && strings.HasPrefix(key, c.domain+"/")
	unused := inOwnDomain && !naming.KeysFor(c.domain).Has(key)
	return unused || key == naming.AppName
}

func (c *checker) unreserved(p *validate.Path, key string, who author) {
	prefix, _, prefixed := strings.Cut(key, "/")
	switch {
	case key == naming.AppName || key == naming.AppInstance || key == naming.AppManagedBy:
		c.Invalid(p, key, "this key is reserved, as Podwright sets it: use another")
	case key == c.roleLabel && key != "":
		c.Invalid(p, key, "this is names.roleLabel, which differs between members: use another key")
	case prefixed && prefix == c.domain && (who == byUser || naming.KeysFor(c.domain).Has(key)):
		c.Invalid(p, key, "keys under "+c.domain+"/ are reserved for Podwright: use another prefix")
	}
}

// specMetadata checks every label and annotation of a spec.
func (c *checker) specMetadata(p *validate.Path, spec *Spec) {
	c.metadata(p, Metadata{spec.Labels, spec.Annotations}, 0, byUser)
	common := annotationBytes(Metadata{spec.Labels, spec.Annotations})
	count := len(c.Errs)
	for name, m := range spec.Kinds {
		validate.NeedOneOf(&c.Checker, p.Child("kinds").Key(name), name, generatedKinds()...)
		c.metadata(p.Child("kinds").Key(name), m, common, byUser)
	}
	c.SortFrom(count)

	if _, set := spec.Kinds[kind.PVC.Name].Labels[naming.AppName]; set {
		c.Forbidden(p.Child("kinds").Key(kind.PVC.Name).Child("labels").Key(naming.AppName), "on a PVC, this label says which engine wrote the data: remove it")
	}

	of := func(k *kind.Kind) int { return common + annotationBytes(spec.Kinds[k.Name]) }
	primary, replicas := &spec.Services.Primary, &spec.Services.Replicas
	c.metadata(p.Child("pod"), Metadata{spec.Pod.Labels, spec.Pod.Annotations}, of(kind.Pod), byUser)
	c.metadata(p.Child("jobs"), Metadata{spec.Jobs.Labels, spec.Jobs.Annotations}, max(of(kind.Job), of(kind.CronJob), of(kind.Pod)), byUser)
	c.metadata(p.Child("services").Child("primary"), Metadata{primary.Labels, primary.Annotations}, of(kind.Service), byUser)
	c.metadata(p.Child("services").Child("replicas"), Metadata{replicas.Labels, replicas.Annotations}, of(kind.Service), byUser)
}

// annotationBytes counts the annotations, and the one in which Podwright lists the keys that it has set.
func annotationBytes(m Metadata) int {
	size := sizeOf(m.Annotations)
	for _, entries := range [...]map[string]string{m.Labels, m.Annotations} {
		for key := range entries {
			size += len(key) + len(",")
		}
	}
	return size
}

func sizeOf(entries map[string]string) int {
	size := 0
	for key, value := range entries {
		size += len(key) + len(value)
	}
	return size
}
