package testcluster

import (
	"encoding/json"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podwright/podwright"
	"github.com/podwright/podwright/internal/decode"
	"github.com/podwright/podwright/model"
)

// Input is what a user writes for a preset whose options have the type O.
type Input[O any] struct {
	Environment model.Environment `json:"environment"`
	Spec        model.Spec        `json:"spec"`
	Options     O                 `json:"options"`

	Preset func(*model.Cluster, O) (model.Engine, error) `json:"-"`
}

// Cluster returns the cluster store/shop, or why it is not valid.
func (in Input[O]) Cluster() (c *model.Cluster, err error) {
	c = &model.Cluster{Name: "shop", Namespace: "store", Environment: in.Environment, Spec: *in.Spec.DeepCopy()}
	if c.Engine, err = in.Preset(c, in.Options); err != nil {
		return nil, err
	}
	return c, podwright.Validate(c)
}

// Variants yields a valid input that differs in one field, and that field's path, for each field that it can
// change. The seed picks the order and the values. It finds the fields by reflection, so that it knows new ones.
func (in Input[O]) Variants(seed uint64) iter.Seq2[string, Input[O]] {
	text := Must(json.Marshal(in))
	fresh := func() (*Input[O], []spot) {
		copied := &Input[O]{Preset: in.Preset}
		Must(copied, json.Unmarshal(text, copied))
		return copied, spotsIn("", reflect.ValueOf(copied).Elem())[1:]
	}
	return func(yield func(string, Input[O]) bool) {
		d := roll(seed)
		_, all := fresh()
		for _, i := range d.Perm(len(all)) {
			variant, spots := fresh()
			values := otherValues(spots[i].value)
			for _, j := range d.Perm(len(values)) {
				spots[i].set(values[j])
				if _, err := variant.Cluster(); err != nil {
					continue
				}
				if !yield(strings.TrimPrefix(spots[i].path, "."), *variant) {
					return
				}
				break
			}
		}
	}
}

// spot is a field, an item of a list or an entry of a map.
type spot struct {
	path  string
	value reflect.Value
	set   func(reflect.Value)
}

// spotsIn lists a value and what is in it. Of Kubernetes' own types, it takes only the fields that are set.
func spotsIn(path string, v reflect.Value) []spot {
	spots := []spot{{path, v, v.Set}}
	if v = reflect.Indirect(v); !v.IsValid() || v.Type() == reflect.TypeFor[resource.Quantity]() {
		return spots
	}
	switch v.Kind() {
	case reflect.Struct:
		own := strings.Contains(v.Type().PkgPath(), "podwright")
		for _, f := range decode.Fields(v.Type()) {
			if field := v.FieldByName(f.Go.Name); own || !field.IsZero() {
				spots = append(spots, spotsIn(path+"."+f.Name, field)...)
			}
		}
	case reflect.Slice:
		for i := range v.Len() {
			spots = append(spots, spotsIn(fmt.Sprintf("%s[%d]", path, i), v.Index(i))...)
		}
	case reflect.Map:
		byName := func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) }
		for _, key := range slices.SortedFunc(slices.Values(v.MapKeys()), byName) {
			spots = append(spots, spot{path + "[" + key.String() + "]", v.MapIndex(key), func(value reflect.Value) { v.SetMapIndex(key, value) }})
		}
	}
	return spots
}

// otherValues returns what might take a value's place: nothing, and whichever of some JSON values fit its type.
func otherValues(v reflect.Value) []reflect.Value {
	texts := []string{
		`null`, `true`, `1`, `2`, `4`, `30`, `5433`, `{}`, `{"team": "other"}`, `["other"]`, `["superuser"]`, `["ReadWriteOncePod"]`,
		`"other"`, `"/other"`, `"150"`, `"3Gi"`, `"64MB"`, `"0 4 * * *"`, `"Europe/Paris"`,
		`"Delete"`, `"Required"`, `"Session"`, `"Text"`, `"zstd"`, `"NodePort"`, `"Always"`, `"superuser"`,
	}
	var values []reflect.Value
	for _, text := range texts {
		value := reflect.New(v.Type())
		if json.Unmarshal([]byte(text), value.Interface()) == nil && !reflect.DeepEqual(value.Elem().Interface(), v.Interface()) {
			values = append(values, value.Elem())
		}
	}
	return values
}
