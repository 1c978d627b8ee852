package fill_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podwright/podwright/internal/testcluster"
	"github.com/podwright/podwright/plan"
)

// server is an API server in memory, with UIDs, resource versions and deletions that take time.
// A stored object is never changed, so a copy of a map is a consistent cache of that kind.
type server struct {
	kinds    map[string]objects
	revision int
}

// objects maps names to the objects of one kind.
type objects map[string]plan.Object

var errConflict = errors.New("the object is not as it was observed")

// all returns the objects of a map, sorted by name.
func all[P plan.Object](from objects) []P {
	var list []P
	for _, name := range slices.Sorted(maps.Keys(from)) {
		list = append(list, from[name].(P))
	}
	return list
}

// items returns them as a client's list has them.
func items[T any, P interface {
	*T
	plan.Object
}](from objects) []T {
	var list []T
	for _, obj := range all[P](from) {
		list = append(list, *obj)
	}
	return list
}

func (s *server) store(obj plan.Object) {
	kind := plan.RefOf(obj).Kind
	if s.kinds[kind] == nil {
		s.kinds[kind] = objects{}
	}
	s.revision++
	if obj.GetUID() == "" {
		obj.SetUID(types.UID("uid-" + strconv.Itoa(s.revision)))
	}
	obj.SetResourceVersion(strconv.Itoa(s.revision))
	s.kinds[kind][obj.GetName()] = obj
}

// edit stores a changed copy of an object, unless the change leaves it as it was.
func edit[P plan.Object](s *server, obj P, change func(P)) {
	changed := obj.DeepCopyObject().(P)
	if change(changed); !reflect.DeepEqual(obj, changed) {
		s.store(changed)
	}
}

func (s *server) beginDeleting(obj plan.Object) {
	edit(s, obj, func(obj plan.Object) { obj.SetDeletionTimestamp(&metav1.Time{Time: metav1.Unix(1, 0).Time}) })
}

func (s *server) remove(obj plan.Object) {
	s.revision++
	delete(s.kinds[plan.RefOf(obj).Kind], obj.GetName())
}

func (s *server) run(action plan.Action) error {
	ref := action.Ref
	live := s.kinds[ref.Kind][ref.Name]
	if action.Verb == plan.Create {
		if live != nil {
			return errConflict
		}
		s.store(action.Object)
		return nil
	}
	if live == nil || ref.UID != live.GetUID() {
		return errConflict
	}
	if ref.ResourceVersion != "" && ref.ResourceVersion != live.GetResourceVersion() {
		return errConflict
	}
	switch action.Verb {
	case plan.Delete:
		s.beginDeleting(live)
	case plan.Patch:
		s.patch(live, action.Patch)
	default:
		panic(fmt.Sprint("the server does not know the verb ", action.Verb))
	}
	return nil
}

func (s *server) patch(live plan.Object, patch []byte) {
	before := testcluster.Must(json.Marshal(live))
	fields := decode[map[string]any](before)
	merge(fields, decode[map[string]any](patch))
	if reflect.DeepEqual(fields, decode[map[string]any](before)) {
		return
	}
	patched := reflect.New(reflect.TypeOf(live).Elem()).Interface().(plan.Object)
	testcluster.Must(patched, json.Unmarshal(testcluster.Must(json.Marshal(fields)), patched))
	if !reflect.DeepEqual(fields["spec"], decode[map[string]any](before)["spec"]) {
		patched.SetGeneration(live.GetGeneration() + 1)
	}
	s.store(patched)
}

func decode[T any](data []byte) T {
	var value T
	return *testcluster.Must(&value, json.Unmarshal(data, &value))
}

// merge applies a JSON merge patch.
func merge(into, patch map[string]any) {
	for key, value := range patch {
		switch value := value.(type) {
		case nil:
			delete(into, key)
		case map[string]any:
			inner, ok := into[key].(map[string]any)
			if !ok {
				inner = map[string]any{}
			}
			merge(inner, value)
			into[key] = inner
		default:
			into[key] = value
		}
	}
}
