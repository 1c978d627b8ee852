package overlay

import (
	"cmp"
	"fmt"
	"sort"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podwright/podwright/plan"
)

// draft is an object on its way through the layers. Converting it costs far more than an operation,
// so it stays a document from layer to layer, until one needs the object.
type draft struct {
	// base is never changed in place.
	base plan.Object
	// doc is base with the pending layers applied, or nil if that has yet to be worked out.
	doc     map[string]any
	pending []*layer
}

// matches gives an object that does not state its kind the benefit of the
// doubt, so that add can refuse it. Passing it by would lose a change silently.
func (d *draft) matches(l *layer) bool {
	if l.name != "" && l.name != d.base.GetName() {
		return false
	}
	if gvk := d.base.GetObjectKind().GroupVersionKind(); gvk.Kind != "" {
		if l.kind != "" && l.kind != gvk.Kind || l.group != "" && l.group != cmp.Or(gvk.Group, "core") {
			return false
		}
	}
	switch {
	case l.selector == nil:
		return true
	case d.doc == nil:
		return l.selector.Matches(labels.Set(d.base.GetLabels()))
	}
	return l.selector.Matches(labelsIn(d.doc))
}

func (d *draft) add(l *layer) error {
	if (l.kind != "" || l.group != "") && identify(d.base).gvk.Kind == "" {
		return field.Invalid(l.path.Child("target"), field.OmitValueType{},
			fmt.Sprintf("cannot tell whether it matches the %T %q: set the object's apiVersion and kind", d.base, d.base.GetName()))
	}
	if l.change != nil {
		if err := d.settle(); err != nil {
			return err
		}
		changed, err := l.call(d.base)
		if err == nil {
			d.base = changed
		}
		return err
	}
	err := d.edit(l)
	if err == nil || len(d.pending) == 0 {
		return err
	}
	// The type may supply what was missing, such as the resources of a container that an earlier layer added.
	if err := d.settle(); err != nil {
		return err
	}
	return d.edit(l)
}

func (d *draft) edit(l *layer) (err error) {
	if d.doc == nil {
		if d.doc, err = toDocument(d.base); err != nil {
			return err
		}
	}
	for _, op := range l.operations {
		if err := op.apply(d.doc); err != nil {
			d.doc = nil
			return op.fieldErr(d.base, err)
		}
	}
	d.pending = append(d.pending, l)
	return nil
}

// settle makes the pending layers part of base.
func (d *draft) settle() (err error) {
	if len(d.pending) == 0 {
		return nil
	}
	var changed plan.Object
	if d.doc == nil {
		changed, err = d.replay(d.pending, nil)
	} else {
		changed, err = rebuild(d.base, d.doc)
	}
	if err != nil {
		return d.blame()
	}
	*d = draft{base: changed}
	return nil
}

// replay returns base after some layers, and then some more operations.
func (d *draft) replay(layers []*layer, more []operation) (plan.Object, error) {
	again := draft{base: d.base}
	for _, l := range layers {
		if err := again.edit(l); err != nil {
			return nil, err
		}
	}
	if err := again.edit(&layer{operations: more}); err != nil {
		return nil, err
	}
	return rebuild(d.base, again.doc)
}

// blame names the operation that keeps the pending layers from giving an object.
// Within a layer, a later operation may mend what an earlier one breaks, so there it looks for the layer's own fault.
func (d *draft) blame() error {
	if _, err := clone(d.base); err != nil {
		return err
	}
	at := sort.Search(len(d.pending)-1, func(i int) bool {
		_, err := d.replay(d.pending[:i+1], nil)
		return err != nil
	})
	before, operations := d.pending[:at], d.pending[at].operations
	_, cause := d.replay(before, operations)
	return operations[sort.Search(len(operations)-1, func(i int) bool {
		_, err := d.replay(before, operations[:i+1])
		return err != nil && err.Error() == cause.Error()
	})].fieldErr(d.base, cause)
}

// documentLabels lets a selector read a document's labels without copying them.
type documentLabels map[string]any

func labelsIn(doc map[string]any) documentLabels {
	metadata, _ := doc["metadata"].(map[string]any)
	found, _ := metadata["labels"].(map[string]any)
	return found
}

func (l documentLabels) Lookup(key string) (string, bool) {
	value, exists := l[key]
	text, _ := value.(string)
	return text, exists
}

func (l documentLabels) Has(key string) bool {
	_, exists := l[key]
	return exists
}

func (l documentLabels) Get(key string) string {
	text, _ := l.Lookup(key)
	return text
}
