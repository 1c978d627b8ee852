package driver

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podwright/podwright/plan"
)

// bystanders are the kinds whose objects say nothing about data or who runs. A stale one can mislead only an action on itself,
// or on an object that rests on it.
var bystanders = []string{"ServiceAccount", "Role", "RoleBinding", "Service", "EndpointSlice", "PodDisruptionBudget", "CronJob"}

// restsOn gives, for a kind, the bystanders that making one of its objects relies on: the identity that it runs as, or the address that it copies.
var restsOn = map[string]string{"Pod": "ServiceAccount", "Job": "ServiceAccount", "Endpoints": "Service", "EndpointSlice": "Service"}

// rereading is an observation that is taken again, past the cache, with no request that a plan cannot depend on.
type rereading struct {
	observer
	observed plan.Observation
	// current holds the objects that have been read live, or seen to be absent.
	current map[objectKey]bool
}

type objectKey struct {
	kind            schema.GroupKind
	namespace, name string
}

func keyIn(q plan.Query, name string) objectKey {
	return objectKey{schema.FromAPIVersionAndKind(q.APIVersion, q.Kind).GroupKind(), q.Namespace, name}
}

// replan plans from the server's own view of all but the bystanders, and of every object that the plan writes or relies on.
func (l loop[S]) replan(ctx context.Context, cached plan.Observation) (step[S], error) {
	r := rereading{observer: l.observer(l.Live), observed: slices.Clone(cached), current: map[objectKey]bool{}}
	for i, answer := range cached {
		if !slices.Contains(bystanders, answer.Query.Kind) {
			if err := r.reread(ctx, i, narrow(answer, cached)); err != nil {
				return step[S]{}, err
			}
		}
	}
	for {
		s, err := l.next(r.observed)
		if err != nil {
			return s, err
		}
		if same, err := r.confirm(ctx, r.reliedOn(s.plan.Actions)); same || err != nil {
			return s, err
		}
	}
}

// narrow leaves out the names of Jobs and of an agent's objects that the cache lacks too. A list by label finds all
// that are the cluster's, and anyone else's matters only if a plan would write it.
func narrow(answer plan.Answer, all plan.Observation) plan.Query {
	q := answer.Query
	labelled := slices.IndexFunc(all, func(other plan.Answer) bool {
		return keyIn(other.Query, "") == keyIn(q, "") && len(other.Query.Selector) > 0
	})
	if labelled < 0 || q.Kind != "Job" && len(q.Selector) > 0 {
		return q
	}
	q.Selector, q.Names = all[labelled].Query.Selector, nil
	for _, obj := range answer.Objects {
		q.Names = append(q.Names, obj.GetName())
	}
	return q
}

func (r rereading) reread(ctx context.Context, i int, q plan.Query) error {
	answers, err := r.observe(ctx, []plan.Query{q})
	if err != nil {
		return err
	}
	r.observed[i].Objects, r.observed[i].Unserved = answers[0].Objects, answers[0].Unserved
	for _, name := range q.Names {
		r.current[keyIn(q, name)] = true
	}
	for _, obj := range answers[0].Objects {
		r.current[keyIn(q, obj.GetName())] = true
	}
	return nil
}

// reliedOn returns the objects that actions would write, and the bystanders that those rest on.
func (r rereading) reliedOn(actions []plan.Action) []plan.Ref {
	var refs []plan.Ref
	beneath := map[string]bool{}
	for _, action := range actions {
		refs = append(refs, action.Ref)
		if action.Verb == plan.Create || action.Verb == plan.Apply {
			beneath[restsOn[action.Ref.Kind]] = true
		}
	}
	for _, answer := range r.observed {
		if q := answer.Query; beneath[q.Kind] {
			for _, obj := range answer.Objects {
				refs = append(refs, plan.Ref{APIVersion: q.APIVersion, Kind: q.Kind, Namespace: q.Namespace, Name: obj.GetName()})
			}
		}
	}
	return refs
}

// confirm reads objects, and reports whether all are as they were planned for.
func (r rereading) confirm(ctx context.Context, refs []plan.Ref) (bool, error) {
	same := true
	for _, ref := range refs {
		key := objectKey{ref.GroupKind(), ref.Namespace, ref.Name}
		if r.current[key] {
			continue
		}
		r.current[key] = true
		found, err := r.answer(ctx, plan.Query{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Names: []string{ref.Name}})
		if err != nil && !apierrors.IsNotFound(err) {
			return false, err
		}
		same = !r.replace(key, found) && same
	}
	return same, nil
}

// replace puts an object, or none, in every answer of its kind, and reports whether that changed any.
func (r rereading) replace(key objectKey, found []plan.Object) bool {
	changed := false
	for i, answer := range r.observed {
		if keyIn(answer.Query, key.name) != key {
			continue
		}
		at := slices.IndexFunc(answer.Objects, func(obj plan.Object) bool { return obj.GetName() == key.name })
		switch {
		case at < 0 && len(found) == 0, at >= 0 && len(found) > 0 && answer.Objects[at].GetResourceVersion() == found[0].GetResourceVersion():
			continue
		case at < 0:
			r.observed[i].Objects = slices.Concat(answer.Objects, found)
		default:
			r.observed[i].Objects = slices.Concat(answer.Objects[:at], found, answer.Objects[at+1:])
		}
		changed = true
	}
	return changed
}
